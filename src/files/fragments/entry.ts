import { addTo, commonest } from "../../base/groups.ts";
import { BULLET } from "../changelog/outline.ts";
import { ANY_SLOT, type Cited, fill, findReferences, isFilled, type Spellings } from "./references.ts";
import { widthOf, wrapped } from "./wrapping.ts";

/** What a changelog puts around a fragment's words. `before` and `after` are templates with slots. */
export interface EntryForm {
  before: string;
  after: string;
  spellings: Spellings;
  /** The words lose their last full stop to what follows them. */
  dropsStop?: boolean;
  /** The column at which lines are broken. */
  width?: number;
}

const CREDIT_WORDS = /\b(thanks|thank you|to|submitted|contributed|by|see|via|in|pr|closes|refs?|issues?)\b/gi;
// Fewer entries than this may share their words by chance.
const ENOUGH = 3;

/** The form that most of `entries` have. Where they show none, it is `usual`. */
export function learnForm(entries: string[], usual: EntryForm): EntryForm {
  if (entries.length === 0) return usual;
  const { templates, spellings } = findReferences(entries.map(unbulleted));
  const [before = "", after = ""] = [openingsOf, endingsOf].map((ends) => sharedByMost(templates.map(ends)));
  const stopped = templates.filter((text) => text.endsWith(`.${after}`) || /\.\s\W{0,40}[\ue000-\ue002]/.test(text));
  const dropsStop = after !== "" && templates.length > ENOUGH && stopped.length * 8 < templates.length;
  const width = usual.width ?? widthOf(entries);
  return { ...usual, before, after, dropsStop, width, spellings: { ...usual.spellings, ...spellings } };
}

/** An entry without its bullet, and without the indentation that the bullet calls for. */
export function unbulleted(entry: string): string {
  const width = BULLET.exec(entry)?.[0].length ?? 0;
  return entry
    .slice(width)
    .replace(new RegExp(`\n {1,${width || 1}}`, "g"), "\n")
    .trimEnd();
}

/** Nothing but references, punctuation and the words that introduce them. */
const isCitation = (text: string): boolean => !/[\p{L}\d`]/u.test(text.replace(CREDIT_WORDS, ""));

function openingsOf(template: string): string[] {
  const openings = [...template.slice(0, 60).matchAll(/ +/g)].map(({ 0: gap, index }) =>
    template.slice(0, index + gap.length),
  );
  return openings.filter((opening) => ANY_SLOT.test(opening) && isCitation(opening) && !opening.includes("\n"));
}

/** An ending is a citation, or starts a line of its own, as a label above the references does. */
function endingsOf(template: string, _index: number, all: string[]): string[] {
  const tail = template.slice(-120);
  const endings = [...tail.matchAll(/\s+/g)].map(({ index }) => tail.slice(index));
  const mayHaveWords = (ending: string): boolean => all.length >= ENOUGH && /^ *\n/.test(ending);
  return endings.filter((ending) => ANY_SLOT.test(ending) && (isCitation(ending) || mayHaveWords(ending)));
}

/** The longest text that at least half of the lists hold, however its lines are broken. */
function sharedByMost(lists: string[][]): string | undefined {
  const alike = new Map<string, string[]>();
  for (const text of lists.flat()) {
    const key = text.replace(/\s+/g, " ");
    addTo(alike, key, text);
  }
  const shared = [...alike].filter(([, texts]) => texts.length * 2 >= lists.length + Number(lists.length > 2));
  return commonest(shared.sort(([a], [b]) => b.length - a.length)[0]?.[1] ?? []);
}

/** The lines of one entry. */
export function writeEntry(words: string, cited: Partial<Cited>, form: EntryForm, bullet: string): string[] {
  const [before = "", after = ""] = [form.before, form.after].map((template) =>
    isFilled(template, cited) ? fill(template, cited, form.spellings) : "",
  );
  const text = form.dropsStop && after ? words.replace(/(?<!\.)\.$/, "") : words;
  // On the last line of a block of code, a reference would be code too.
  const ending = endsInCode(text) && after ? `\n\n${after.trimStart()}` : after;
  return bulleted(before.trimStart() + text + ending, bullet, form.width);
}

/** Its last line closes a fence, or is indented below a `::`. */
function endsInCode(text: string): boolean {
  const lines = text.split("\n");
  const last = lines.pop() ?? "";
  if (lines.length > 0 && ["```", "~~~"].includes(last.trimStart())) return true;
  const block = lines.slice(
    Math.max(
      0,
      lines.findLastIndex((line) => /^[^ \t]/.test(line)),
    ),
  );
  return /^[ \t]/.test(last) && block.some((line) => line.includes("::"));
}

export function bulleted(text: string, bullet: string, width?: number): string[] {
  const lines = (width ? wrapped(text, width - bullet.length) : text).split("\n");
  return lines.map((line, i) => ((i === 0 ? bullet : " ".repeat(bullet.length)) + line).trimEnd());
}
