// The changes of earlier releases, each with the changelog entry that it got, if any.
import { posix } from "node:path";
import { readSoon } from "../../base/batch.ts";
import { decodeText } from "../../base/decode.ts";
import { addTo } from "../../base/groups.ts";
import { listFiles } from "../../base/tree.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { type Interpretation, interpret, type Meaning } from "../classify.ts";
import { readLatest } from "../commits.ts";
import { type Group, groupCommits, isMerge } from "../group.ts";
import { shareIn, stemsOf } from "../parts.ts";
import { isChangelog } from "../paths.ts";
import type { Range } from "../range.ts";
import { releasesOf } from "../shipped.ts";
import { isStable } from "../version.ts";
import { entriesByRelease, type PastEntry } from "./sections.ts";

export interface Sample<M extends Meaning = Meaning> extends Interpretation {
  meaning: M;
  paths: string[];
  author: string | null;
}

export interface Precedent extends Sample {
  pr: number | null;
  commits: string[];
  entry: PastEntry | undefined;
  /** One of its further parts got an entry too. */
  hasPartListed: boolean;
}

export interface Precedents {
  changes: Precedent[];
  /** The entries that no change could be found for. */
  unclaimed: PastEntry[];
}

const COMMITS_READ = 150;
const PACKAGES_READ = 2;
/** Of a title's words, the share that an entry must have to be about it. */
const ALIKE = 0.7;
const CITED = /(?<=[#!]|\/pull\/|:pr:`|\bGH-)\d+\b|\b[0-9a-f]{7}(?=[0-9a-f]{0,33}\b)/g;

/** A habit is the whole project's, so the first few of `ranges` that have a changelog show it. */
export async function readPrecedents(
  dir: string,
  ranges: Range[],
  homeOf: (file: string) => string,
  { changelog }: RepoSettings,
): Promise<Precedents> {
  const [first] = ranges;
  const { paths } = first ? await listFiles(dir, first.to.commit) : { paths: [] };
  const logs = paths.filter(isChangelog);
  const fileOf = ({ path }: Range): string | undefined =>
    changelog && homeOf(changelog) === path
      ? changelog
      : ["", "docs", "doc"].flatMap((folder) =>
          logs.filter((log) => posix.dirname(log) === posix.join(path, folder)),
        )[0];
  const found: Precedents = { changes: [], unclaimed: [] };
  const teachers = ranges.slice(0, 10 * PACKAGES_READ).filter((range) => range.start && fileOf(range));
  for (const range of teachers.slice(0, PACKAGES_READ)) {
    for (const { groups, entries } of await readReleases(dir, range, fileOf(range) ?? "")) {
      const own = groups.flatMap((group) => sampleIn(group, range.path, homeOf));
      const { changes, unclaimed } = pair(own, entries);
      found.changes.push(...changes);
      found.unclaimed.push(...unclaimed);
    }
  }
  return found;
}

/** The latest releases that have a section, newest first. */
async function readReleases(
  dir: string,
  { start, to, scheme }: Range,
  file: string,
): Promise<{ groups: Group[]; entries: PastEntry[] }[]> {
  if (!start) return [];
  const [commits, bytes] = await Promise.all([
    readLatest(dir, start.commit, COMMITS_READ),
    readSoon(dir, to.commit, file),
  ]);
  const shas = new Set(commits.map(({ sha }) => sha));
  const tags = scheme.tags.filter(({ commit }) => shas.has(commit));
  const sections = entriesByRelease(bytes ? decodeText(bytes) : "", new Set(tags.map(({ version }) => version.text)));
  // A prerelease without a section is told of in the release that it led to.
  const releases = releasesOf(
    commits,
    tags.filter(({ version }) => isStable(version) || sections.has(version.text)),
  );
  const byRelease = new Map<string | undefined, Group[]>();
  for (const group of groupCommits(commits, start.commit, new Map()))
    addTo(byRelease, releases.get(group.commits.at(-1)?.sha ?? ""), group);
  return tags.flatMap(({ version: { text } }) => {
    const [groups, entries] = [byRelease.get(text), sections.get(text)];
    return groups && entries?.length ? { groups, entries } : [];
  });
}

type Past = Omit<Precedent, "entry" | "hasPartListed">;

function sampleIn(group: Group, folder: string, homeOf: (file: string) => string): Past[] {
  const paths = group.paths
    .filter((file) => homeOf(file) === folder)
    .map((file) => (folder ? file.slice(folder.length + 1) : file));
  if (paths.length === 0) return [];
  const author = group.commits.find((commit) => !isMerge(commit))?.name ?? null;
  const read = interpret({ title: group.title, body: "", messages: group.commits, labels: [], paths, author });
  return [Object.assign(read, { paths, author, pr: group.pr, commits: group.commits.map(({ sha }) => sha) })];
}

/** By what an entry cites, and else by its words. News goes first, or a feature's entry would pass for that of its tests. */
function pair(past: Past[], entries: PastEntry[]): Precedents {
  const citing = new Map(
    entries.toReversed().flatMap((entry) => (entry.text.match(CITED) ?? []).map((id) => [id, entry])),
  );
  const found = new Map(
    past.map((sample) => [
      sample,
      citing.get(String(sample.pr)) ?? sample.commits.map((sha) => citing.get(sha.slice(0, 7))).find(Boolean),
    ]),
  );
  const claimed = new Set(found.values());
  const free = new Map(entries.flatMap((entry) => (claimed.has(entry) ? [] : [[entry, stemsOf(entry.text)] as const])));
  const claim = (title: string): PastEntry | undefined => {
    const stems = free.size > 0 ? stemsOf(title) : new Set<string>();
    const isAbout = (others: Set<string>): boolean =>
      shareIn(stems, others) >= ALIKE && (stems.size > 1 || others.size <= 3);
    const [entry] = [...free].find(([, others]) => isAbout(others)) ?? [];
    if (entry) free.delete(entry);
    return entry;
  };
  const changes = [...found]
    .sort(([a], [b]) => Number(a.isOpen) - Number(b.isOpen))
    .map(([sample, cited]): Precedent => {
      const { title, parts = [] } = sample.meaning;
      const entry = cited ?? claim(title);
      return Object.assign(sample, {
        entry,
        hasPartListed: parts.some((part) => part.title !== title && claim(part.title)),
      });
    });
  return { changes, unclaimed: [...free.keys()] };
}
