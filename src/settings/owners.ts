import type { Owners, RepoConfig } from "./types.ts";

interface Released {
  packages: { name: string | null; path: string }[];
}

/** The repository's own, and those that every package of the release has. */
export function ownersOf(config: RepoConfig, release?: Released): Owners {
  const listed = Object.entries(config.packages ?? {});
  const ofEach = (release?.packages ?? []).map(({ name, path }) =>
    listed.flatMap(([key, owners]) => (key === name || key.replace(/^\.\/?|\/$/g, "") === path ? owners : [])),
  );
  function shared(role: keyof Owners): string[] {
    const [first = [], ...rest] = ofEach.map((entries) => entries.flatMap((owners) => owners[role]));
    return [...new Set([...first.filter((id) => rest.every((ids) => ids.includes(id))), ...config[role]])];
  }
  return { channels: shared("channels"), approvers: shared("approvers"), githubApprovers: shared("githubApprovers") };
}

/** Everyone that the repository or any of its packages names in a role. */
export const allOwners = (config: RepoConfig, role: keyof Owners): string[] => [
  ...new Set([config, ...Object.values(config.packages ?? {})].flatMap((owners) => owners[role])),
];

/** The packages that a channel is for. It is empty for one of the whole repository. */
export const packagesOfChannel = ({ channels, packages = {} }: RepoConfig, channel: string): string[] =>
  channels.includes(channel) ? [] : Object.keys(packages).filter((key) => packages[key]?.channels.includes(channel));

export const isTeam = (githubApprover: string): boolean => githubApprover.includes("/");
