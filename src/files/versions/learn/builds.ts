// Build numbers, which rise with each release and do not follow from its version.
import { git } from "../../../base/git.ts";
import { say } from "../../../messages/say.ts";
import type { Learned } from "./apply.ts";
import type { FileHistory } from "./files.ts";
import { LONGEST_LINE, linesIn, type Sighting, trailOf } from "./follow.ts";
import { BUILD_NAME } from "./slots.ts";

const LAST_NUMBER = /(?<![\w.])[1-9]\d*(?=(<\/\w+>|[^\w.])*$)/;

interface Counter {
  file: FileHistory;
  now: Sighting;
  /** At the previous release, and at those before it. */
  values: number[];
}

/** A build number goes up by one, or counts the commits, if it did so before. Any other is left with a warning. */
export async function buildNumbers(dir: string, head: string, files: FileHistory[]): Promise<Learned> {
  const counts = new Map<string, number>();
  const commitsUpTo = async (commit: string): Promise<number> => {
    const count = counts.get(commit) ?? Number(await git(dir, ["rev-list", "--count", commit, "--"]));
    counts.set(commit, count);
    return count;
  };
  const nextOf = async ({ file, values }: Counter): Promise<number | null> => {
    const [last = 0] = values;
    if (values.every((value, index) => value === last - index)) return last + 1;
    // The count was taken just before the release commit, or with it.
    const ownCommit = last - (await commitsUpTo(file.lesson.tag.commit)) + 1;
    return ownCommit === 0 || ownCommit === 1 ? (await commitsUpTo(head)) + ownCommit : null;
  };
  const learned: Learned = { found: [], missed: [] };
  for (const counter of files.flatMap(countersIn)) {
    const [{ at, value }, { path }, tag] = [counter.now, counter.file.now, counter.file.lesson.tag.name];
    const next = await nextOf(counter);
    if (next !== null && next > Number(value))
      learned.found.push({ path, at, value, text: String(next), why: say("learn.as_in", { tag }) });
    else learned.missed.push({ path, at, warning: say("learn.build_number", { path, tag, value }) });
  }
  return learned;
}

/** Those that rose with the previous release, and that nobody has raised since. */
function countersIn(file: FileHistory): Counter[] {
  const { lesson, path, text, atTags } = file;
  const { folder } = lesson.pupil;
  if (lesson.newer.length > 0 || (folder !== null && !path.startsWith(`${folder}/`))) return [];
  const afterVersion = `${lesson.tag.version.numbers.join(".")}+`;
  if (!BUILD_NAME.test(text) && !text.includes(afterVersion)) return [];
  const [lines, today] = [linesIn(text), linesIn(file.now.text)];
  const earlier = lesson.older.slice(0, 2).map((tag) => linesIn(atTags.get(tag) ?? ""));
  return lines.flatMap((line, row) => {
    if (line.text.length > LONGEST_LINE.code) return [];
    // A property list has the name on the line above.
    const name = line.text.startsWith("<string>") ? (lines[row - 1]?.text ?? "") : line.text;
    const number = (BUILD_NAME.test(name) || line.text.includes(afterVersion)) && LAST_NUMBER.exec(line.text);
    if (!number) return [];
    const trail = trailOf(lines, row, { at: number.index, value: number[0], pattern: /\d+/ });
    const values = [number[0], ...earlier.flatMap((other) => trail.find(other)?.value ?? [])].map(Number);
    const [[last = 0, before = last], now] = [values, trail.find(today)];
    return before < last && now?.value === number[0] ? { file, now, values } : [];
  });
}
