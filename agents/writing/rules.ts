import { readAdvice } from "../../src/history/advice.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { cited } from "./changes.ts";
import { inOwnWords } from "./own-words.ts";
import { withoutReferences } from "./references.ts";
import { styleOf } from "./style.ts";
import type { Form, WriterJob } from "./types.ts";

/** One line for each change, in the maintainers' words or from its title. `fallback` says why the model did not write them. */
export async function writeByRules(job: WriterJob, form: Form, changes: Change[], fallback?: string): Promise<Entry[]> {
  const breaking = form.quotesAdvice ? changes.filter((change) => change.breaking).map(({ id }) => id) : [];
  const advice =
    breaking.length > 0 ? await job.step("advice", async () => readAdvice(await job.dir(), job.release, breaking)) : {};
  const { lowerCase, fullStop } = styleOf(job.survey.recentEntries);
  const theirs = inOwnWords(job, form, changes);
  const worded = cited(theirs);
  const fromTitle = (change: Change): Entry => {
    const title = withoutReferences(change.title).replace(/(?<=.)[,;]$/, "");
    // Only a plain word is capitalised: `npm-shrinkwrap` and `useState` are names.
    const capitalised = lowerCase ? title : title.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
    const line = change.scope && change.scope !== change.category ? `${change.scope}: ${title}` : capitalised;
    const text = fullStop ? ended(line) : line;
    return { section: form.sectionOf(change), text, changes: [change.id], breaking: change.breaking, by: "rules" };
  };
  return [...theirs, ...changes.filter(({ id }) => !worded.has(id)).map(fromTitle)].map((entry) => {
    const todo = entry.changes.map((id) => advice[id]).find((text) => text && !entry.text.includes(text));
    return { ...entry, text: todo ? `${ended(entry.text)} ${todo}` : entry.text, fallback };
  });
}

const ended = (line: string): string => (/[a-z\d`)]$/i.test(line) ? `${line}.` : line);
