// Workspaces whose root is a folder of the repository, such as `js/` beside `rust/`.
import { posix } from "node:path";
import type { Member } from "./types.ts";
import { type ReadTexts, readWorkspace } from "./workspace.ts";

// Go is not among them, since its modules are found at any depth.
const ROOT_FILE = /^((?:[^/]+\/){1,2})(package\.json|pnpm-workspace\.yaml|Cargo\.toml|pyproject\.toml|pom\.xml)$/;
const NOT_OURS = /(^|\/)(node_modules|vendor(ed)?|third[-_]?party|external|deps|templates?|\.[^/]+)\//i;

const isInside = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

export const isNestedRoot = ({ path, home }: Member): boolean => path === home;

/** The packages of the workspaces one or two folders down, other than those in `known` members and in folders that `isAside`. */
export async function readNestedWorkspaces(
  paths: string[],
  read: ReadTexts,
  known: Member[],
  isAside: (folder: string) => boolean,
): Promise<Member[]> {
  const declared = new Set(known.map(({ ecosystem }) => ecosystem));
  const taken = new Set(known.map(({ path }) => path));
  const manifests = paths.filter((path) => /\/(package\.json|Cargo\.toml|pyproject\.toml|pom\.xml)$/.test(path));
  // Only a folder with a manifest further down can be a root, which rules out nearly all with no reading.
  const withPackages = new Set(
    manifests.flatMap((path) => {
      const steps = path.split("/").slice(0, -2);
      return [steps.slice(0, 1).join("/"), steps.slice(0, 2).join("/")];
    }),
  );
  const folders = new Set(paths.flatMap((path) => ROOT_FILE.exec(path)?.[1]?.slice(0, -1) ?? []));
  const likely = [...folders].filter(
    (folder) =>
      withPackages.has(folder) &&
      !taken.has(folder) &&
      !taken.has(posix.dirname(folder)) &&
      !NOT_OURS.test(`${folder}/`) &&
      !isAside(folder) &&
      // Its changesets would be passed over, and only they say what is due.
      !paths.includes(`${folder}/.changeset/config.json`),
  );
  const found = await Promise.all(
    likely.map(async (folder) => {
      const members = await readWorkspace(paths, read, folder);
      return { folder, members: members.filter(({ ecosystem }) => ecosystem !== "go" && !declared.has(ecosystem)) };
    }),
  );
  return found
    .filter(({ folder }) => !found.some((outer) => outer.members.length > 0 && isInside(folder, outer.folder)))
    .flatMap(({ folder, members }) => members.map((member) => atHome(member, folder)));
}

/** Cargo's root may hold nothing but the version that its members inherit. */
const atHome = (member: Member, home: string): Member => ({
  ...member,
  version: member.version ?? member.manifest.workspace?.version?.value ?? null,
  home,
});
