import { entriesAt, foundAt, isTrue, textAt, textsAt, type Value } from "../document.ts";
import type { Facts, Workspace } from "../types.ts";

const KINDS = {
  dependencies: "runtime",
  devDependencies: "dev",
  peerDependencies: "peer",
  optionalDependencies: "optional",
} as const;

const workspaceOf = (members: string[]): Workspace | null => (members.length > 0 ? { members, version: null } : null);

export const packageJson = (root: Value): Facts => ({
  name: textAt(root, "name"),
  versions: foundAt(root, "version"),
  isPrivate: isTrue(root, "private"),
  isPublishable: !isTrue(root, "private"),
  dependencies: Object.entries(KINDS).flatMap(([field, kind]) =>
    entriesAt(root, field).map(([name, range]) => ({
      name,
      kind,
      requirement: range.found ?? null,
      isLocal: /^(file|link):/.test(textAt(range) ?? ""),
    })),
  ),
  scripts: Object.fromEntries(entriesAt(root, "scripts").map(([name, body]) => [name, textAt(body) ?? ""])),
  // Yarn also takes an object.
  workspace: workspaceOf([...textsAt(root, "workspaces"), ...textsAt(root, "workspaces", "packages")]),
  packageManager: textAt(root, "packageManager"),
});

export const pnpmWorkspace = (root: Value): Facts => ({ workspace: workspaceOf(textsAt(root, "packages")) });
