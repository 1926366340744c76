// One package's groups of commits, as changes.
import type { Said } from "../base/said.ts";
import { shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { Change } from "../record/release.ts";
import type { RepoSettings } from "../settings/types.ts";
import { authorsOf, type People } from "./authors.ts";
import { isAutomation } from "./bots.ts";
import { interpret, type Stated } from "./classify.ts";
import type { Commit } from "./commits.ts";
import { readOwnEntries } from "./entries.ts";
import { type Group, isMerge } from "./group.ts";
import type { Sample } from "./habits/precedents.ts";
import { readDescription } from "./message/description.ts";
import { touchesNoCode } from "./paths.ts";
import type { Range } from "./range.ts";
import { releaseAsIn } from "./release-as.ts";
import type { readReleaseConfig } from "./release-config.ts";
import { findCancelled } from "./reverts.ts";
import { findShipped } from "./shipped.ts";
import { parseTitle } from "./title.ts";

interface Evidence {
  theirs: Commit[];
  people: People;
  earlier: Set<string> | null;
  choices: RepoSettings["changes"];
  config: Awaited<ReturnType<typeof readReleaseConfig>>;
  /** Whether a file is the package's. */
  inside(file: string): boolean;
  /** Whether it is that of another package below the root. */
  beside(file: string): boolean;
}

export async function judge(
  dir: string,
  { start, path, scheme }: Range,
  groups: Group[],
  evidence: Evidence,
): Promise<Sample<Change>[]> {
  const [shipped, { entries, samples }] = await Promise.all([
    findShipped(dir, groups, evidence.theirs, scheme.tags, start?.tag ?? shortSha(start?.commit ?? "")),
    readOwnEntries(dir, groups, path).then((entries) => ({
      entries,
      samples: groups.map((group) => sampleOf(group, path, entries.get(group), evidence)),
    })),
  ]);
  const cancelled = findCancelled(groups, shipped);
  for (const [index, group] of groups.entries()) {
    const [sample, gone] = [samples[index], shipped.get(group) ?? cancelled.get(group)];
    if (sample && gone) makeVoid(sample, gone);
  }
  const changes = samples.map(({ meaning }) => meaning);
  for (const change of findUnwritten(changes, groups, entries)) change.skipped = say("skip.no_entry");
  return samples;
}

function sampleOf(group: Group, folder: string, entry: Stated | undefined, evidence: Evidence): Sample<Change> {
  const { people, earlier, choices, config, inside, beside } = evidence;
  const { id, pr, commits, title, pull } = group;
  const authors = authorsOf(group, people, earlier);
  // A merged branch may break one package and only mend another.
  const messages = commits.filter(
    (commit) => isMerge(commit) || commit.paths.length === 0 || commit.paths.some(inside),
  );
  const own = group.paths.filter(inside);
  const paths = folder ? own.map((file) => file.slice(folder.length + 1)) : own;
  const author = pull?.author ?? authors[0]?.name ?? null;
  const [body, labels] = [pull?.body ?? "", pull?.labels ?? []];
  const stated = (pull && config?.(pull)) ?? entry;
  const { meaning, noise, type, isOpen } = interpret({ title, body, messages, labels, paths, author, choices, stated });
  const change: Change = Object.assign({ id, pr, commits: commits.map(({ sha }) => sha), authors }, meaning);
  const releaseAs = releaseAsIn(body ? [...messages, readDescription(body, title)] : messages);
  if (releaseAs) change.releaseAs = releaseAs;
  const sample = { meaning: change, noise, type, isOpen, paths, author };
  // Work on one package often brushes the manifests of the others. An update of dependencies is meant for all.
  const others = group.paths.filter(beside);
  const isOthers = meaning.scope !== "deps" && others.length > 0 && !touchesNoCode(others) && touchesNoCode(paths);
  if (commits.every(isMerge)) makeVoid(sample, say("skip.merge"));
  else if (isOthers) makeVoid(sample, say("skip.other_package"));
  return sample;
}

/** It brings this release nothing, whatever it says. */
function makeVoid(sample: Sample<Change>, why: Said): void {
  sample.isOpen = false;
  Object.assign(sample.meaning, { skipped: why, breaking: false });
  delete sample.meaning.releaseAs;
}

/**
 * Where nearly every change brings its own changelog entry, one without is taken for internal, unless a person marked
 * it with a prefix or a label, or it adds, fixes or takes away something.
 */
function findUnwritten(changes: Change[], groups: Group[], entries: Map<Group, unknown>): Change[] {
  const written = new Set([...entries.keys()].map(({ id }) => id));
  const isByBot = ({ authors }: Change): boolean => isAutomation(authors[0]?.name ?? "");
  const listed = changes.filter((change) => !change.skipped && !isByBot(change));
  const withEntry = listed.filter(({ id }) => written.has(id)).length;
  if (withEntry < 5 || withEntry < 0.7 * listed.length) return [];
  return changes.filter((change, index) => {
    const { id, skipped, breaking, category, wanted } = change;
    if (skipped || breaking || wanted || category === "security" || written.has(id)) return false;
    const marked = parseTitle(groups[index]?.title ?? "").kind || groups[index]?.pull?.labels.length;
    return isByBot(change) || (!marked && category === "changed");
  });
}
