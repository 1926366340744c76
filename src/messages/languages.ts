export const LANGUAGES = {
  "api.cargo_workspace": ({ folder }: { folder: string }) =>
    `${folder ? `${folder}/` : ""}Cargo.toml is a workspace with no crate of its own, so only its members have an API.`,
};
