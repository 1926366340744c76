import { posix } from "node:path";
import { remembering } from "../base/remember.ts";
import type { Stated } from "./classify.ts";
import { readPatches } from "./evidence.ts";
import type { Group } from "./group.ts";
import { asCategory, type Kind, kindOf, kindOfHeading } from "./kinds.ts";
import { backstageOf, isChangelog, isFragment } from "./paths.ts";

// Enough to reach the heading above a new entry.
const CONTEXT_LINES = 120;
const MOST_EDITS = 400;

/** What each change that wrote its own changelog entry says of itself there. */
export async function readOwnEntries(dir: string, groups: Group[], folder: string): Promise<Map<Group, Stated>> {
  const entries = new Map<Group, Stated>();
  const isMain = (path: string): boolean =>
    isChangelog(path) && [folder, posix.join(folder, "docs")].includes(posix.dirname(path).replace(/^\.$/, ""));
  const isLog = remembering((path) => isChangelog(path) || isFragment(path));
  const editors = new Map<string, Group>();
  const files = new Set<string>();
  for (const group of groups) {
    const logs = group.paths.filter(isLog);
    // A change to nothing else is about other changes, and one to many changelogs prepares a release.
    if (logs.length === 0 || logs.length > 3 || logs.length === group.paths.length) continue;
    const main = logs.filter(isMain);
    for (const path of main) files.add(path);
    if (main.length === 0) {
      if (!backstageOf(group.paths)) entries.set(group, statement(kindInName(logs[0] ?? "")));
    } else for (const { sha, paths } of group.commits) if (paths.some(isMain)) editors.set(sha, group);
  }
  const pathspec = [...files].map((path) => `:(top,literal)${path}`);
  for await (const [sha, patch] of readPatches(
    dir,
    [...editors.keys()].slice(-MOST_EDITS),
    CONTEXT_LINES,
    pathspec,
    MOST_EDITS,
  )) {
    const group = editors.get(sha);
    const stated = group && statedIn(patch, group);
    if (stated) entries.set(group, stated);
  }
  return entries;
}

/** The kind in a fragment's name, as in `12.bugfix.md` or `fix_crash.md`. */
function kindInName(path: string): Kind | null {
  const word = /\.([a-z]+)\.\w+$|\/(fix|new|change)_[^/]*$/.exec(path)?.slice(1).find(Boolean) ?? "";
  return word === "change" ? "changed" : kindOf(word);
}

/** Whatever its heading, an entry was thought worth writing. */
const statement = (kind: Kind | null): Stated =>
  kind === "breaking" || kind === "chore" ? kind : (asCategory(kind) ?? "listed");

/** The heading above the entry that a patch adds. An entry that cites the change wins over its others. */
function statedIn(patch: string, { pr, paths }: Group): Stated | undefined {
  const added: { line: string; heading: string }[] = [];
  let heading = "";
  let removed = 0;
  for (const line of patch.split("\n")) {
    if (line.startsWith("@@")) heading = "";
    else if (/^[ +](#+ |\*\*.*\*\*:?\s*$)/.test(line)) heading = line;
    else if (/^\+ ?[-*+] /.test(line)) added.push({ line, heading });
    else if (/^- ?[-*+] (?!nothing|none)/i.test(line)) removed++;
  }
  const own = added.find(({ line }) => new RegExp(`[#/]${pr}\\b`).test(line));
  const entry = own ?? (added.length > removed && added.length <= 4 && !backstageOf(paths) ? added[0] : undefined);
  if (!entry || /^\W*(other|misc|internal)/i.test(entry.heading)) return undefined;
  const marked = /^\W+(?:\[(\w+)\]|(\w+)\**:)/.exec(entry.line);
  const isRelease = /\d\.\d|unreleased/i.test(entry.heading);
  const kind = (isRelease ? null : kindOfHeading(entry.heading)) ?? kindOf(marked?.[1] ?? marked?.[2] ?? "");
  return statement(kind);
}
