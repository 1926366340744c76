import { failureOf } from "../../base/errors.ts";
import { remembering } from "../../base/remember.ts";
import type { Said } from "../../base/said.ts";
import { together } from "../../base/step.ts";
import { dayOf } from "../../base/text.ts";
import { wantsNoChangelog } from "../../files/fragments.ts";
import type { FindPullRequests } from "../../history/changes.ts";
import type { Insight } from "../../history/insight.ts";
import { type Known, readRelease } from "../../history/release.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { leadOf, partOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Change, Cut, Release } from "../../record/release.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { asCut, numbered, planCut, throughPicks } from "../cuts/read.ts";
import type { Run } from "../run.ts";
import { whatTurned } from "./evidence.ts";
import type { Merged } from "./merged.ts";
import { findMerged, isAbove } from "./merged.ts";
import { withVersion } from "./renumber.ts";

/** All that code knows before any agent starts. */
export interface Facts {
  request: ReleaseRequest;
  release: Release;
  /** Its first package. */
  lead: PackageRelease;
  settings: RepoSettings;
  /** YYYY-MM-DD. Once the release commit has landed, it stays the day that is written there. */
  today: string;
  /** What people asked Slipway to remember. */
  rules: string[];
  merged?: Merged;
  /** What could not be found out. */
  warnings: Said[];
  /** The repository's git directory, for use inside a step. */
  dir(): Promise<string>;
}

// A release may be read twice for one input, and its changes must get the same ids both times.
const lookups = new WeakMap<Run["input"], FindPullRequests>();

function lookupFor({ input }: Run, find: FindPullRequests): FindPullRequests {
  const ask = remembering((commits) => find(commits.split(" ").filter(Boolean)));
  const lookup = lookups.get(input) ?? ((commits: string[]) => ask(commits.join(" ")));
  lookups.set(input, lookup);
  return lookup;
}

/** Reads the release from git, with its pull requests where GitHub has them. Call it inside a step. */
export async function findRelease(
  run: Run,
  { repo, version, tags, overrides, from, to, path }: ReleaseRequest,
  { cut, ...known }: Known & { cut?: Cut } = {},
): Promise<Release> {
  const { config, dir, github } = run.world.repository(repo);
  const query = { version, tags, overrides, from, path, to: to ?? config.branch ?? undefined };
  const find = github ? throughPicks(lookupFor(run, github.findPullRequests), cut) : undefined;
  const release = await readRelease(await dir(), cut ? numbered(query, cut) : query, find, {
    ...known,
    promotes: cut?.kind === "promotion",
  });
  return cut ? asCut(release, cut) : release;
}

export async function loadRelease(run: Run, request: ReleaseRequest): Promise<Release> {
  const recorded = run.world.recorded?.(run.number)?.release;
  const { commit: to = request.to, ...known } = (!recorded && (await planCut(run, request))) || {};
  return run.step("release", () => recorded ?? findRelease(run, { ...request, to }, known));
}

/** The release that a request means now. A merged release pull request may have settled its version. */
export async function loadAsMerged(run: Run, request: ReleaseRequest): Promise<[ReleaseRequest, Release]> {
  const release = await loadRelease(run, request);
  const { merged } = await findMerged(run, request.repo, release);
  if (!merged || merged.known) return [request, release];
  const isOpen = !request.version && !request.tags;
  const version = merged.chosen ?? (isOpen && isAbove(merged.offered, leadOf(release).version) && merged.offered);
  if (!version) return [request, release];
  const settled = withVersion(request, release, version);
  return [settled, await run.step("release-as-merged", () => readAgain(run, settled, release))];
}

export function readAgain(run: Run, request: ReleaseRequest, release: Release, insight?: Insight): Promise<Release> {
  const { commit, branch, cut } = release;
  // A commit's id would not say which of its tags is being drafted.
  const to = (leadOf(release).tagged && !branch && request.to) || commit;
  return findRelease(run, { ...request, to }, { insight, branch, cut });
}

/** Whether the checks are now worse than the proposal showed. If they cannot be read, it cannot vouch for them. */
export const hasTurned = (run: Run, proposal: Proposal): Promise<boolean> =>
  run.step("evidence", () => whatTurned(run, proposal).then(Boolean, (error: unknown) => !!failureOf(error)));

/** A change by its id, its pull request number or any of its commits. */
export const findChange = ({ changes }: Release, name: string): Change | undefined =>
  changes.find(
    ({ id, commits }) =>
      id === name || id === `#${name}` || (name.length >= 7 && commits.some((sha) => sha.startsWith(name))),
  );

async function settingsFor(dir: string, release: Release): Promise<RepoSettings> {
  const [settings, none] = await Promise.all([readRepoSettings(dir, release.commit), wantsNoChangelog(dir, release)]);
  return none ? { ...settings, changelog: settings.changelog ?? false } : settings;
}

export async function gatherFacts(run: Run, request: ReleaseRequest, release: Release): Promise<Facts> {
  const { step, world, before } = run;
  const dir = (): Promise<string> => world.repository(request.repo).dir();
  const recorded = world.recorded?.(run.number);
  const remembered = async (): Promise<string[]> =>
    ((await world.store?.rules(request.repo)) ?? []).map(({ text }) => text);
  const [settings, today, rules, { merged, warning }] = await together([
    step("settings", async () => settingsFor(await dir(), release)),
    step("today", () => recorded?.date ?? ((before.publication?.landed && before.proposal?.date) || dayOf(Date.now()))),
    step("rules", () => recorded?.rules ?? remembered()),
    findMerged(run, request.repo, release),
  ]);
  if (rules.length > 0) await run.log.append(`${step.path}/rules/pinned`, "pinned", { kind: "rules", value: rules });
  return {
    request,
    release,
    lead: partOf(release),
    settings,
    today,
    rules,
    merged,
    warnings: warning ? [warning] : [],
    dir,
  };
}
