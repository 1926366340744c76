import pLimit from "p-limit";
import { inTurn } from "../base/batch.ts";
import { failureOf } from "../base/errors.ts";
import { addTo } from "../base/groups.ts";
import { remembering } from "../base/remember.ts";
import { english, type Said } from "../base/said.ts";
import { listBlobs } from "../base/tree.ts";
import { homesAmong } from "../history/split.ts";
import { say } from "../messages/say.ts";
import type { Api } from "../record/api.ts";
import type { Release } from "../record/release.ts";
import { LANGUAGES } from "./languages.ts";
import { comparePackage, type Outcome, onlyUnseen, type Subject } from "./package.ts";
import { type Blobs, blobReader, snapshotsOf } from "./snapshots.ts";

export interface Comparison {
  to: string;
  /** `from` is null for a first release. */
  packages: { path: string; from: string | null }[];
  /** The id of each commit's change. It is asked only when there is a break to trace. */
  changesSince(from: string): Promise<Map<string, string>>;
}

// Enough to share git processes, and few enough that a large workspace is never in memory at once.
const PACKAGES_AT_ONCE = 50;
const MOST_UNSEEN = 6;

/** How a release's public names differ from the previous one's. Null when none of its packages has an API. */
export async function compareApi(dir: string, release: Release): Promise<Api | null> {
  const { api } = await comparePackages(dir, {
    to: release.commit,
    packages: release.packages.map(({ path, previous }) => ({ path, from: previous?.commit ?? null })),
    changesSince: async () =>
      new Map(release.changes.flatMap(({ id, commits }) => commits.map((commit) => [commit, id] as const))),
  });
  return api;
}

/** `off` says why the packages that were not compared have no API. */
export async function comparePackages(dir: string, comparison: Comparison): Promise<{ api: Api | null; off: Said[] }> {
  const { to, packages } = comparison;
  const [blobsAt, readBlob] = [listings(dir, comparison), blobReader(dir)];
  const changesSince = remembering(comparison.changesSince);
  const starts = new Map(packages.map(({ path, from }) => [path, from]));
  const compare = async (folder: string, from: string | null): Promise<Outcome[]> => {
    if (!from) return [{ off: say("api.first_release") }];
    return inEachLanguage({
      ...{ dir, folder, from, to },
      blobsAt: (commit) => blobsAt(commit, folder),
      snapshot: snapshotsOf(dir, folder, readBlob),
      changes: () => changesSince(from),
    });
  };
  const limit = pLimit(PACKAGES_AT_ONCE);
  const outcomes = (await Promise.all([...starts].map(([folder, from]) => limit(compare, folder, from)))).flat();
  const apis = outcomes.flatMap((outcome) => ("off" in outcome ? [] : outcome));
  const api = {
    removed: apis.flatMap(({ removed }) => removed),
    changed: apis.flatMap(({ changed }) => changed),
    added: apis.flatMap(({ added }) => added),
    unseen: inBrief(apis.flatMap(({ unseen }) => unseen)),
  };
  const off = inBrief(outcomes.flatMap((outcome) => ("off" in outcome ? outcome.off : [])));
  return { api: apis.length > 0 ? api : null, off };
}

async function inEachLanguage(subject: Subject): Promise<Outcome[]> {
  const { folder } = subject;
  const failed = (error: unknown): Api => onlyUnseen(say("api.failed", { folder, problem: failureOf(error).problem }));
  const outcomes = await Promise.all(LANGUAGES.map((language) => comparePackage(subject, language).catch(failed)));
  const found = outcomes.filter((outcome) => outcome !== null);
  return found.length > 0 ? found : [{ off: say("api.unsupported", { folder }) }];
}

/** Gives a package's files, without those of packages inside it. One listing serves all that start or end at a commit. */
function listings(dir: string, { to, packages }: Comparison): (commit: string, folder: string) => Promise<Blobs> {
  const homeOf = homesAmong(packages.map(({ path }) => path));
  const list = async (commit: string, folders: string[]): Promise<Map<string, Blobs>> => {
    const homes = new Map<string, Blobs>(folders.map((folder) => [folder, new Map()]));
    for (const [path, id] of await inTurn(() => listBlobs(dir, commit, folders)))
      homes.get(homeOf(path))?.set(path, id);
    return homes;
  };
  const ends = new Map<string, string[]>();
  for (const { path, from } of packages) for (const commit of from ? [from, to] : []) addTo(ends, commit, path);
  const atEnd = remembering((commit) => list(commit, ends.get(commit) ?? []));
  return async (commit, folder) => {
    const homes = await (ends.get(commit)?.includes(folder) ? atEnd(commit) : list(commit, [folder]));
    return homes.get(folder) ?? new Map();
  };
}

/** Without repeats, and with one of each kind before the second of any. */
function inBrief(all: Said[]): Said[] {
  const kinds = new Map<string, Said[]>();
  for (const said of new Map(all.map((each) => [english(each), each])).values())
    addTo(kinds, typeof said === "string" ? "" : said.id, said);
  const ranked = [...kinds.values()].flatMap((kind) => kind.map((said, rank) => ({ said, rank })));
  const lines = ranked.sort((a, b) => a.rank - b.rank).map(({ said }) => said);
  if (lines.length <= MOST_UNSEEN) return lines;
  return [...lines.slice(0, MOST_UNSEEN - 1), say("api.more_unseen", { more: lines.length - MOST_UNSEEN + 1 })];
}
