// Some projects raise a range on a sibling with each release, and others only when they need what is new.
import { addTo } from "../../../base/groups.ts";
import { textsAt } from "../../../history/workspace/members.ts";
import { readManifest } from "../../../packages/manifest.ts";
import type { Dependency, Manifest } from "../../../packages/types.ts";
import type { Bumped } from "../../../record/release.ts";
import type { Replacement } from "../../types.ts";
import type { Bumping, Move } from "./bumping.ts";
import { admits, followRange, type ToSemver, versionNamedBy } from "./ranges.ts";

/** A manifest's range on a sibling that moves. */
export interface Link {
  path: string;
  dependency: Dependency;
  move: Move;
}

/** The new ranges. One that would still hold stays, if the sibling's last two releases left it or its like alone. */
export async function followLinks(
  bumping: Bumping,
  links: Link[],
  toSemver: ToSemver,
): Promise<Map<Dependency, Replacement>> {
  const raised = new Map<Dependency, Replacement>();
  const bySibling = new Map<Move, Link[]>();
  for (const link of links) {
    const { path, dependency, move } = link;
    addTo(bySibling, move, link);
    for (const replacement of followRange(bumping, path, dependency, move, toSemver))
      raised.set(dependency, replacement);
  }
  const released = new Map(bumping.release.packages.map((bumped) => [bumped.path, bumped]));
  const bumpedAt = (path: string): Bumped | undefined => released.get(path.replace(/\/?[^/]+$/, ""));
  const holds = ({ requirement }: Dependency, version: string): boolean =>
    requirement !== null && admits(toSemver(requirement.value), version);
  const manifestAt = pastReader(bumping.dir);

  /** The links whose ranges admitted the sibling's version at a release, but named an older one. */
  const leftBy = async (past: Bumped["previous"], sibling: Manifest, all: Link[]): Promise<Map<Link, string>> => {
    if (!past?.commit || !past.version) return new Map();
    const paths = [sibling, ...all].map(({ path }) => path);
    const [own, ...dependents] = await Promise.all(paths.map((path) => manifestAt(past.commit, path)));
    const version = own?.versions[0]?.value ?? past.version;
    const left = all.flatMap((link, at): [Link, string][] => {
      const { name, kind } = link.dependency;
      const range = dependents[at]?.dependencies.find((each) => each.name === name && each.kind === kind);
      const named = range && kind !== "peer" && holds(range, version) && versionNamedBy(range);
      return named && named !== version ? [[link, named]] : [];
    });
    return new Map(left);
  };

  const checks = [...bySibling].map(async ([{ manifest, to }, all]) => {
    const { previous = null, beforePrevious = null } = bumpedAt(manifest.path) ?? {};
    const optional = all.filter(({ dependency }) => raised.has(dependency) && holds(dependency, to));
    if (optional.length === 0) return;
    const [last, before] = await Promise.all([leftBy(previous, manifest, all), leftBy(beforePrevious, manifest, all)]);
    const passedOneOver = [...last.values()].some((named) => named === beforePrevious?.version);
    for (const link of optional) {
      // Packages that are released together are raised together, whatever becomes of the others.
      if (last.has(link) || before.has(link) || (passedOneOver && !bumpedAt(link.path))) raised.delete(link.dependency);
    }
  });
  await Promise.all(checks);
  return raised;
}

/** Gives a manifest as an earlier commit had it, parsed once. */
function pastReader(dir: string): (commit: string, path: string) => Promise<Manifest | undefined> {
  const manifests = new Map<string, Promise<Manifest | undefined>>();
  return (commit, path) => {
    const key = `${commit} ${path}`;
    const manifest =
      manifests.get(key) ?? textsAt(dir, commit)([path]).then(([file]) => file && readManifest(path, file.text));
    manifests.set(key, manifest);
    return manifest;
  };
}
