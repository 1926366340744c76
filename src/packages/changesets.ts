// Changesets' own planner, fed from memory. The library is that of version 2, so version 3's rules are put to it in 2's terms.
import { messageOf, ReleaseError } from "../base/errors.ts";
import { listSome } from "../base/text.ts";
import type { Fragment } from "../record/release.ts";
import { loadAdmits } from "./admits.ts";
import type { Dependency, Member } from "./types.ts";

type Assemble = typeof import("@changesets/assemble-release-plan").default;
type Packages = Parameters<Assemble>[1];
type Config = Parameters<Assemble>[2];
type Level = Fragment["bumps"][string];

export type Changeset = Pick<Fragment, "path" | "text" | "bumps">;

export interface Changesets {
  major: 2 | 3;
  /** What config.json holds. */
  config: Record<string, unknown>;
  pre: { mode: "pre" | "exit"; tag: string } | null;
  /** In pre mode, only those that no prerelease has used. */
  waiting: Changeset[];
}

export interface Step {
  member: Member;
  version: string;
  level: Exclude<Level, "none">;
  /** A package of its `fixed` or `linked` group that has the same version. */
  sharesWith: string | null;
  updates: { name: string; version: string }[];
  /** Whether changesets would tag it. */
  isTagged: boolean;
}

export const LEVELS: Level[] = ["none", "patch", "minor", "major"];
const PLANNING = [
  "fixed",
  "linked",
  "ignore",
  "updateInternalDependencies",
  "bumpVersionsWithWorkspaceProtocolOnly",
  "___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH",
];

/** The packages that change, and the changesets that this uses up. `named` gives versions that win over the computed ones. */
export async function planChangesets(
  setup: Changesets,
  members: Member[],
  named: Map<Member, string>,
): Promise<{ steps: Step[]; used: Changeset[] }> {
  const [planner, { parse }, { default: semver }, admits] = await Promise.all([
    import("@changesets/assemble-release-plan"),
    import("@changesets/config"),
    import("semver"),
    loadAdmits(),
  ]);
  const byName = new Map(members.map((member) => [member.name ?? "", member]));
  const packages = packagesOf(members, setup.major);
  const config = quietly(".changeset/config.json", () => parse(settingsOf(setup), packages));
  const ignored = new Set(config.ignore);
  const isSkipped = (name: string): boolean => {
    const member = byName.get(name);
    return !member?.version || ignored.has(name) || (member.manifest.isPrivate && !config.privatePackages.version);
  };
  const used = setup.waiting.filter((changeset) => isUsable(changeset, byName, isSkipped));

  // The planner takes only bumps, so a named version becomes the bump that leads to it.
  const levels = new Map(
    [...named].map(([{ name, version: now }, version]): [string, Level] => {
      const step = semver.valid(now) && semver.valid(version) ? semver.diff(now ?? "", version) : null;
      return [name ?? "", LEVELS.find((level) => step?.endsWith(level)) ?? "patch"];
    }),
  );
  const stated = [...used.map(({ bumps }) => Object.entries(bumps)), ...[...levels].map((entry) => [entry])];
  const changesets = stated.map((bumps, index) => ({
    id: String(index),
    summary: "",
    releases: bumps.map(([name, type]) => ({ name, type: levels.get(name) ?? type })),
  }));
  const pre = setup.pre ? { ...setup.pre, initialVersions: {}, changesets: [] } : undefined;
  const { releases } = quietly(".changeset", () => defaultOf(planner.default)(changesets, packages, config, pre));

  const groupOf = new Map([...config.fixed, ...config.linked].flatMap((group) => group.map((name) => [name, group])));
  const asked = new Map([...named].map(([{ name }, version]) => [name ?? "", version]));
  for (const group of config.fixed) {
    const version = group.map((name) => asked.get(name)).find(Boolean);
    if (version) for (const name of group) asked.set(name, asked.get(name) ?? version);
  }
  // After a release commit only the tags are missing, and its dependents have had their bump.
  const isVersioned =
    used.length === 0 && named.size > 0 && [...named].every(([{ version }, next]) => version === next);
  const steps = new Map<string, Step>();
  for (const { name, type, newVersion } of releases) {
    const member = byName.get(name);
    if (!member || type === "none" || isSkipped(name)) continue;
    if (isVersioned && asked.get(name) !== member.version) continue;
    const isTagged = !member.manifest.isPrivate || config.privatePackages.tag;
    steps.set(name, {
      member,
      version: asked.get(name) ?? newVersion,
      level: type,
      sharesWith: null,
      updates: [],
      isTagged,
    });
  }
  for (const [name, step] of steps) {
    step.sharesWith =
      groupOf.get(name)?.find((other) => other !== name && steps.get(other)?.version === step.version) ?? null;
    const updated = step.member.manifest.dependencies.filter((dependency) => {
      const [required, range] = [steps.get(dependency.name), dependency.requirement?.value];
      if (!required || !range) return false;
      const isWorkspace = range.startsWith("workspace:");
      if (!isWorkspace && (!semver.validRange(range) || config.bumpVersionsWithWorkspaceProtocolOnly)) return false;
      return isListed(dependency, required, !isWorkspace && admits(required.member, range, required.version), config);
    });
    step.updates = [...new Set(updated.map((each) => each.name))].map((each) => ({
      name: each,
      version: steps.get(each)?.version ?? "",
    }));
  }
  return { steps: [...steps.values()], used };
}

/** Whether a changelog names this under "Updated dependencies". */
function isListed({ kind }: Dependency, { level }: Step, staysInRange: boolean, config: Config): boolean {
  if (kind !== "runtime" && kind !== "peer") return false;
  if (!staysInRange) return true;
  if (
    kind === "peer" &&
    config.___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH.onlyUpdatePeerDependentsWhenOutOfRange
  )
    return false;
  return LEVELS.indexOf(level) >= LEVELS.indexOf(config.updateInternalDependencies);
}

/** One for skipped packages alone stays where it is. */
function isUsable(
  { path, bumps }: Changeset,
  byName: Map<string, Member>,
  isSkipped: (name: string) => boolean,
): boolean {
  const names = Object.keys(bumps);
  const unknown = names.find((name) => !byName.has(name));
  if (unknown !== undefined) {
    throw new ReleaseError("unknown_package", {
      problem: `${path} names the package "${unknown}", which is not in this workspace.`,
      fix: `Correct the name, or delete the changeset. The packages are ${listSome([...byName.keys()], 8)}.`,
    });
  }
  const skipped = names.filter(isSkipped);
  if (skipped.length === 0 || skipped.length === names.length) return skipped.length === 0;
  throw new ReleaseError("bad_changeset", {
    problem: `${path} names both packages that are released and ${listSome(skipped, 8)}, which changesets is set to skip.`,
    fix: "Split it into two changesets.",
  });
}

/** Only what decides versions is checked, since the other settings differ between versions of changesets. */
function settingsOf({ config, major }: Changesets): Record<string, unknown> {
  const { privatePackages = major === 2 } = config;
  const own = typeof privatePackages === "object" ? { version: major === 2, ...privatePackages } : privatePackages;
  const planning = Object.fromEntries(PLANNING.map((key) => [key, config[key]]));
  return { ...planning, privatePackages: own === true ? { version: true, tag: config.privatePackages === true } : own };
}

function packagesOf(members: Member[], major: Changesets["major"]): Packages {
  const packages = members.map(({ path, name, version, manifest }) => {
    const ranges = (...kinds: Dependency["kind"][]): Record<string, string> =>
      Object.fromEntries(
        manifest.dependencies.flatMap((each) =>
          kinds.includes(each.kind) && each.requirement ? [[each.name, each.requirement.value]] : [],
        ),
      );
    const packageJson = {
      name: name ?? "",
      version: version ?? "",
      private: manifest.isPrivate,
      dependencies: ranges("runtime"),
      devDependencies: ranges("dev"),
      // In version 3 a peer bumps its dependent as any other dependency does.
      peerDependencies: major === 2 ? ranges("peer") : {},
      optionalDependencies: major === 2 ? ranges("optional") : ranges("optional", "peer"),
    };
    return { dir: `/${path}`, packageJson };
  });
  return { tool: "pnpm", root: { dir: "/", packageJson: { name: "", version: "" } }, packages };
}

/** The libraries remark on odd ranges through the console. They never wait, so nobody else's output is lost. */
function quietly<T>(path: string, work: () => T): T {
  const { error, warn } = console;
  console.error = console.warn = () => {};
  try {
    return work();
  } catch (cause) {
    throw new ReleaseError("bad_changesets", {
      problem: `Changesets cannot plan a release from ${path}: ${messageOf(cause)
        .replace(/^Some errors.*\n/, "")
        .replaceAll("\n", " ")}`,
      fix: "Mend it until `changeset status` passes.",
    });
  } finally {
    Object.assign(console, { error, warn });
  }
}

/** The default export of a CommonJS library, which some loaders wrap once more. */
export const defaultOf = <T extends object>(loaded: T | { default: T }): T =>
  "default" in loaded ? loaded.default : loaded;
