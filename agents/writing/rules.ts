import { splitAtCode } from "../../src/base/markdown.ts";
import { clip } from "../../src/base/text.ts";
import { readMessages } from "../../src/history/evidence.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { styleOf } from "./style.ts";
import type { Form, WriterJob } from "./types.ts";

const LONGEST_ADVICE = 600;
const NUMBERS = String.raw`(?:[\w.-]+/[\w.-]+)?#\d+(?:(?:,| and|,? &)? #\d+)*`;
const CLOSING = "(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|PR):? ";
const REFERENCE = new RegExp(String.raw`\s*[([](?:${CLOSING})?${NUMBERS}[)\]]|[,.;]\s+${CLOSING}${NUMBERS}\.?$`, "gi");
// The footer runs to the end of its paragraph, or to the next trailer.
const ADVICE = /^BREAKING[ -]CHANGES?:\s*(.+?)(?=\n\s*\n|\n[A-Z][\w-]*(?: CHANGE)?(?:: | #)|(?!.))/gms;

/** One line for each change, from its title. `fallback` says why the model did not write them. */
export async function writeByRules(job: WriterJob, form: Form, changes: Change[], fallback?: string): Promise<Entry[]> {
  const breaking = form.quotesAdvice ? changes.filter((change) => change.breaking).map(({ id }) => id) : [];
  const advice = breaking.length > 0 ? await job.step("advice", () => readAdvice(job, breaking)) : {};
  const { lowerCase, fullStop } = styleOf(job.survey.recentEntries);
  return changes.map((change) => {
    const title = withoutReferences(change.title).replace(/(?<=.)[,;]$/, "");
    // Only a plain word is capitalised: `npm-shrinkwrap` and `useState` are names.
    const capitalised = lowerCase ? title : title.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
    const line = change.scope && change.scope !== change.category ? `${change.scope}: ${title}` : capitalised;
    const todo = advice[change.id];
    const ended = (todo || fullStop) && /[a-z\d`)]$/i.test(line) ? `${line}.` : line;
    return {
      section: form.sectionOf(change),
      text: todo ? `${ended} ${todo}` : ended,
      changes: [change.id],
      breaking: change.breaking,
      by: "rules",
      fallback,
    };
  });
}

/** An entry cites its own changes alone. A number that the sentence needs stays, as code, which GitHub does not link. */
export function withoutReferences(text: string): string {
  const parts = splitAtCode(` ${text}`).map((part, place) =>
    place % 2 ? part : part.replace(REFERENCE, "").replace(/(?<=[\s(,]|#\d+\/)#\d+(?![\w`])/g, "`$&`"),
  );
  return parts.join("").trim() || text;
}

async function readAdvice({ dir, release }: WriterJob, ids: string[]): Promise<Record<string, string>> {
  const messages = await readMessages(await dir(), release, ids);
  return Object.fromEntries(
    [...messages].map(([id, message]) => {
      const footers = [...message.replaceAll("\r", "").matchAll(ADVICE)].map(([, text = ""]) => text.trim());
      return [id, clip([...new Set(footers.map((text) => text.replace(/\s+/g, " ")))].join(" "), LONGEST_ADVICE)];
    }),
  );
}
