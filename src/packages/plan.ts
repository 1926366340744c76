// Which packages must be released together. It knows nothing of git.

import { ReleaseError } from "../base/errors.ts";
import { addTo } from "../base/groups.ts";
import type { Dependency, Member } from "./types.ts";
import { keyOf } from "./workspace.ts";

/** What is released under one tag. */
export interface Candidate {
  /** Its own manifest, and those that keep step with it. */
  members: Member[];
  /** The version that it gets if it is released. */
  version: string;
  /** Candidates of one group are only ever released together. */
  group: string | null;
}

export interface Planned<T> {
  /** The release that brought this one about; null for one that was chosen. */
  cause: T | null;
  /** The packages whose new versions it is to require. */
  updates: { name: string; version: string }[];
}

/** Whether a requirement on `member` holds for `version` too. */
export type Admits = (member: Member, requirement: string, version: string) => boolean;

interface Need<T> {
  candidate: T;
  dependent: Member;
  kind: Dependency["kind"];
  requirement: string;
}

/**
 * The chosen candidates, and after them all that must follow: their groups, and dependents whose range they leave.
 * `roots` may hold requirements that members inherit. In the ecosystems of `eager`, dependents follow within their range too.
 */
export function planReleases<T extends Candidate>(
  candidates: T[],
  chosen: T[],
  admits: Admits,
  roots: Member[] = [],
  eager: Member["ecosystem"][] = [],
): Map<T, Planned<T>> {
  const needs = needsAmong(candidates, roots);
  const plan = new Map(chosen.map((candidate): [T, Planned<T>] => [candidate, { cause: null, updates: [] }]));
  const groups = new Set<string | null>([null]);
  const waitsFor = new Map<Member, Member[]>();
  const add = (candidate: T, cause: T): Planned<T> => {
    const planned = plan.get(candidate) ?? { cause, updates: [] };
    plan.set(candidate, planned);
    return planned;
  };
  // A Map also visits what is added on the way.
  for (const released of plan.keys()) {
    const { members, version, group } = released;
    if (!groups.has(group)) for (const other of candidates) if (other.group === group) add(other, released);
    groups.add(group);
    for (const member of members) {
      const name = member.name ?? "";
      for (const { candidate, dependent, kind, requirement } of needs.get(keyOf(member.ecosystem, name)) ?? []) {
        const isAdmitted = admits(member, requirement, version);
        if (candidate === released || (isAdmitted && (kind === "peer" || !eager.includes(member.ecosystem)))) continue;
        // It takes an older line from the registry, and not its sibling.
        if (member.version && !admits(member, requirement, member.version) && member.version !== version) continue;
        const { updates } = add(candidate, released);
        if (!updates.some((update) => update.name === name)) updates.push({ name, version });
        if (!isAdmitted && (kind === "runtime" || kind === "build")) addTo(waitsFor, dependent, member);
      }
    }
  }
  refuseCycle(waitsFor);
  return plan;
}

/** Who requires each package. What is needed only for development is no concern of a package's users. */
function needsAmong<T extends Candidate>(candidates: T[], roots: Member[]): Map<string, Need<T>[]> {
  const shared = new Map(
    roots.flatMap(({ ecosystem, manifest }) =>
      manifest.dependencies
        .filter(({ kind }) => kind === "shared")
        .map(({ name, requirement }) => [keyOf(ecosystem, name), requirement]),
    ),
  );
  const needs = new Map<string, Need<T>[]>();
  for (const candidate of candidates) {
    for (const dependent of candidate.members) {
      for (const { name, kind, requirement: own, isLocal } of dependent.manifest.dependencies) {
        const key = keyOf(dependent.ecosystem, name);
        const requirement = own ?? (isLocal ? null : shared.get(key));
        if (kind === "dev" || kind === "shared" || !requirement) continue;
        if (!needs.has(key)) needs.set(key, []);
        needs.get(key)?.push({ candidate, dependent, kind, requirement: requirement.value });
      }
    }
  }
  return needs;
}

/** Packages that each require the other's new version cannot be published in any order. */
function refuseCycle(waitsFor: Map<Member, Member[]>): void {
  const cleared = new Set<Member>();
  const trail = new Set<Member>();
  const visit = (member: Member): void => {
    if (cleared.has(member)) return;
    if (trail.has(member)) throw cycleError([...trail].slice([...trail].indexOf(member)));
    trail.add(member);
    for (const next of waitsFor.get(member) ?? []) visit(next);
    trail.delete(member);
    cleared.add(member);
  };
  for (const member of waitsFor.keys()) visit(member);
}

const cycleError = (cycle: Member[]): ReleaseError =>
  new ReleaseError("dependency_cycle", {
    problem: `A cycle of dependencies leaves no package to publish first: ${[...cycle, cycle[0]].map((member) => member?.name).join(" → ")}. Each would require the next one's new version.`,
    fix: `In ${cycle.map(({ manifest }) => manifest.path).join(" or ")}, widen that requirement, or make it a development dependency.`,
  });
