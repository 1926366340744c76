import { asAdvice, readAdvice } from "../../src/history/advice.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change, ChangePart } from "../../src/record/release.ts";
import { inWords } from "../reviewing/doubts.ts";
import { cited } from "./changes.ts";
import { inOwnWords } from "./own-words.ts";
import { withoutReferences } from "./references.ts";
import { capitalised, styleOf } from "./style.ts";
import type { Form, WriterJob } from "./types.ts";

/** One line for each change, in the maintainers' words or from its title. `fallback` says why the model did not write them. */
export async function writeByRules(job: WriterJob, form: Form, changes: Change[], fallback?: string): Promise<Entry[]> {
  const breaking = form.quotesAdvice ? changes.filter((change) => change.breaking).map(({ id }) => id) : [];
  const advice =
    breaking.length > 0 ? await job.step("advice", async () => readAdvice(await job.dir(), job.release, breaking)) : {};
  const { lowerCase, fullStop } = styleOf(job.survey.recentEntries);
  const theirs = inOwnWords(job, form, changes);
  const worded = cited(theirs);
  const entryOf = (id: string, part: ChangePart): Entry => {
    const title = withoutReferences(part.title).replace(/(?<=.)[,;]$/, "");
    const line =
      part.scope && part.scope !== part.category ? `${part.scope}: ${title}` : lowerCase ? title : capitalised(title);
    const text = withAdvice(fullStop ? ended(line) : line, form.quotesAdvice ? asAdvice(part.advice) : "");
    return { section: form.sectionOf(part), text, changes: [id], breaking: part.breaking, by: "rules" };
  };
  const titled = changes
    .filter(({ id }) => !worded.has(id))
    .flatMap((change) => linesOf(change, advice[change.id] ?? "").map((part) => entryOf(change.id, part)));
  const advised = theirs.map((entry) => ({
    ...entry,
    text: entry.changes.reduce((text, id) => withAdvice(text, advice[id]), entry.text),
  }));
  return [...advised, ...withoutRepeats(titled)].map((entry) => {
    const doubt = job.doubts.find(({ item }) => item.changes.some((id) => entry.changes.includes(id)));
    return Object.assign(entry, { fallback: doubt ? inWords(doubt) : fallback });
  });
}

/** A change that is breaking for a reason that none of its parts gives, such as a label, is so as a whole. */
function linesOf(change: Change, advice: string): ChangePart[] {
  const { parts = [], title, scope, category, breaking } = change;
  return parts.length > 0 && parts.some((part) => part.breaking) === breaking
    ? parts
    : [{ title, scope, category, breaking, advice }, ...parts.filter((part) => part.title !== title)];
}

/** Changes that read the same share one line. */
function withoutRepeats(entries: Entry[]): Entry[] {
  const lines = new Map<string, Entry>();
  for (const entry of entries) {
    // Case counts in code and after a dash: `-h` and `-H` are two flags.
    const words = entry.text.replace(/`[^`]*`|-\w|([^`-]+)/g, (kept, prose?: string) => prose?.toLowerCase() ?? kept);
    const key = `${entry.section} ${entry.breaking} ${words.replace(/\.$/, "")}`;
    const first = lines.get(key);
    if (first) first.changes.push(...entry.changes);
    else lines.set(key, entry);
  }
  return [...lines.values()];
}

const withAdvice = (text: string, advice = ""): string => (text.includes(advice) ? text : `${ended(text)} ${advice}`);

const ended = (line: string): string => (/[a-z\d`)]$/i.test(line) ? `${line}.` : line);
