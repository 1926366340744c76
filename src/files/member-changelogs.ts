// Packages in lockstep have no writer of their own. Where they keep changelogs, each gets its share of the release's entries.
import { readSoon } from "../base/batch.ts";
import { git } from "../base/git.ts";
import { addTo } from "../base/groups.ts";
import { homesAmong } from "../history/split.ts";
import { say } from "../messages/say.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { Change } from "../record/release.ts";
import { type ChangelogFile, changelogsIn } from "./changelog/home.ts";
import { type Outline, readOutline } from "./changelog/outline.ts";
import { readFor } from "./changelog/reading.ts";
import { contentOf, nearestTo, sectionOf } from "./changelog/sections.ts";
import { spliceRelease } from "./changelog/splice.ts";
import { isWriting } from "./changelog/unreleased.ts";
import type { ChangelogEntry, ChangelogPlan } from "./types.ts";

const SEARCHED_FOR_NOTES = 20;
const NOTHING_CHANGED = /\bversion bump\b|\bbump(ed)? (the )?version\b|\bno (\w+[ -]){0,2}changes?\b/i;

export type SharedEntry = ChangelogEntry & { changes: Change[] };

type Kept = ChangelogFile & { member: PackageRelease };

/** `taken` are the changelogs that other packages of the release write. */
export async function planMemberChangelogs(
  dir: string,
  members: PackageRelease[],
  entries: SharedEntry[],
  taken: string[],
  date: string,
): Promise<ChangelogPlan[]> {
  const kept = await changelogsOf(dir, members, taken);
  const current = kept.filter((each) => lists(each, "previous"));
  if (current.length === 0) return [];
  const entriesIn = await byMember(dir, members, entries);
  const idle = noteAmong(current);
  const skipsReleases = !idle && current.some(hasGap);
  const isInStep = current.length === kept.length && !skipsReleases;

  const plans = kept.map(async (file): Promise<ChangelogPlan[]> => {
    const { member, bytes, outline, sections } = file;
    const reading = await readFor(member, bytes, outline, () => atPreviousTag(dir, file), sections);
    const own = entriesIn.get(member.path) ?? [];
    if (reading.written.some(isWriting)) return [spliceRelease(reading, member, [], date)];
    if (!lists(file, "previous") && !skipsReleases) {
      const why = say("untouched.behind", { version: member.previous?.version ?? "" });
      const warnings = [say("untouched.file", { path: outline.path, why })];
      return own.length > 0 ? [{ path: outline.path, section: "", edit: null, warnings }] : [];
    }
    // A gap is no news where members are only written about when they change.
    const quiet = skipsReleases && !reading.leaveAlone ? { ...reading, warnings: [] } : reading;
    if (own.length > 0) return [spliceRelease(quiet, member, own, date)];
    if (!idle && !isInStep) return [];
    const body = idle?.(member) ?? ["", say("changelog.bump_only").en];
    return [spliceRelease(quiet, member, [], date, [], { body })];
  });
  return (await Promise.all(plans)).flat();
}

async function changelogsOf(dir: string, members: PackageRelease[], taken: string[]): Promise<Kept[]> {
  const found = await Promise.all(
    members.map(async (member) => {
      const files = await changelogsIn(dir, member.commit, member.path, undefined, member.version);
      const own = files.map((file): Kept => ({ ...file, member }));
      return own.find((file) => lists(file, "previous")) ?? own[0] ?? [];
    }),
  );
  // A link may lead to the root's changelog, or to a sibling's.
  const paths = new Set(taken);
  return found.flat().filter(({ outline: { path }, sections }) => {
    return sections.length > 0 && !paths.has(path) && paths.add(path);
  });
}

async function atPreviousTag(dir: string, { member: { previous }, outline: { path } }: Kept): Promise<Outline | null> {
  const bytes = previous && (await readSoon(dir, previous.commit, path));
  return bytes && readOutline(path, bytes);
}

const lists = ({ sections, member }: Kept, release: "previous" | "beforePrevious"): boolean =>
  sectionOf(sections, member[release]?.version ?? null) !== undefined;

/** It is older than the release before the last, and says nothing of that one. */
const hasGap = (file: Kept): boolean =>
  !!file.member.beforePrevious &&
  !lists(file, "beforePrevious") &&
  nearestTo(file.sections, file.member.version).length > 1;

/** The entries whose commits touch each member, by its folder. */
async function byMember(
  dir: string,
  members: PackageRelease[],
  entries: SharedEntry[],
): Promise<Map<string, SharedEntry[]>> {
  const commitsOf = ({ changes }: SharedEntry): string[] => changes.flatMap(({ commits }) => commits);
  const commits = new Set(entries.flatMap(commitsOf));
  const input = [...commits].map((sha) => `${sha}\n`).join("");
  const listing = input && (await git(dir, ["diff-tree", "--stdin", "--root", "-r", "-z", "--name-only"], { input }));
  const homeOf = homesAmong(members.map(({ path }) => path));
  const homes = new Map<string, string[]>();
  let commit = "";
  for (const word of listing.split("\0")) {
    if (commits.has(word)) commit = word;
    else addTo(homes, commit, homeOf(word));
  }
  const shares = new Map<string, SharedEntry[]>();
  for (const entry of entries)
    for (const home of new Set(commitsOf(entry).flatMap((sha) => homes.get(sha) ?? []))) addTo(shares, home, entry);
  return shares;
}

/** Gives the lines with which an earlier release said that a member only took the new version, put for another. */
function noteAmong(files: Kept[]): ((member: PackageRelease) => string[]) | null {
  for (const { outline, sections, member: model } of files) {
    for (const section of nearestTo(sections, model.version).slice(0, SEARCHED_FOR_NOTES)) {
      const [note, ...more] = contentOf(outline, section);
      if (!note || more.length > 0 || note.end - note.start > 1 || !NOTHING_CHANGED.test(note.text)) continue;
      const words = outline.lines
        .slice(section.body, note.end)
        .join("\n")
        .split(/([\s`*]+|\.$)/);
      const name = model.name ? words.lastIndexOf(model.name) : -1;
      // One with a number speaks of that release alone.
      if (words.some((word, at) => at !== name && /\d/.test(word))) continue;
      return (member) => (name < 0 ? words : words.with(name, member.name ?? member.path)).join("").split("\n");
    }
  }
  return null;
}
