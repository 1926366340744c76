export const HISTORY = {
  "bump.lock": ({ path }: { path: string }) =>
    `${path} is in version.files, but the package's own entry was not found there. Update it with version.command.`,
  "history.go_major": ({ path, module, wanted, version }: Record<"path" | "module" | "wanted" | "version", string>) =>
    `Go cannot fetch ${version} while ${path} names the module ${module}. Change that and its imports to ${wanted} first, or keep the major version.`,
};
