// What code can check of a sentence about a change. Whether the sentence is true is for the reviewer to say.

import { splitAtCode } from "../../src/base/markdown.ts";
import type { Guide } from "../../src/record/proposal.ts";
import { allIn, type Dossiers, saidIn } from "./dossier.ts";
import { unsupported } from "./names.ts";
import { unfounded } from "./weighty.ts";

export interface Statement {
  text: string;
  changes: string[];
  /** Its category, or its section of the notes. */
  section?: string;
  guide?: Guide;
}

export interface Grounds {
  dossiers: Dossiers;
  /** The numbers that any sentence may use: this release's version and the last one's. */
  versions: string;
  /** Of the names in `toLookUp`: those that the repository has at either end of the range, and at its start. */
  existing: Set<string>;
  released: Set<string>;
}

const NAME = /^(?:--)?[\p{L}_][\p{L}\d_-]*$/u;
const WORD = /--[a-z][\w-]*|[\p{L}_][\p{L}\d_]*/giu;
// In a piece of code, what is called or reached belongs to the product. A variable's name is the writer's own.
const USED = /(?<![\w-])--[a-z][\w-]*|(?<=\w[.:]{1,2}|\)\.)[a-z_]\w*|\b[a-z_]\w*(?=\()/gi;
const LEADS_TO_EXAMPLE = /\b(?:like|such as|as in|e\.g\.,?|for (?:example|instance),?) $/i;
const JOINS_LIST = /^,? (?:and |or )?$/;
const JOINS_REWRITE = /^,? (?:to|with|becomes|instead of|→|->) $/;
const LEADS_TO_REMOVED = /\b(?:remove[sd]?|drop(?:s|ped)?|delete[sd]?) (?:the )?(?:deprecated )?$/i;
const FOLLOWS_REMOVED = /^ (?:\w+ )?(?:is|are|was|were|ha(?:s|ve) been) (?:now )?(?:removed|dropped|deleted|gone)\b/i;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

/** Each completes a sentence that begins with the statement. */
export function claimFaults(statement: Statement, grounds: Grounds): string[] {
  const { text, changes, section } = statement;
  const dossiers = changes.flatMap((id) => grounds.dossiers.get(id) ?? []);
  const lacking = beyondEvidence(statement, grounds);
  // Other names may give the setting, but what a change adds is in its own lines.
  const spoken = namesIn(text);
  const isAstray = (section === "added" || section === "features") && spoken.every((name) => lacking.includes(name));
  const missing = lacking.filter((name) => !grounds.existing.has(name) || (isAstray && spoken.includes(name)));
  const unreleased = removedIn(text).filter((name) => !grounds.released.has(name) && !missing.includes(name));
  const transient = maybeGone(statement, grounds).filter(
    (name) => !grounds.existing.has(name) && !unreleased.includes(name),
  );
  const ids = changes.join(", ");
  return [
    ...(missing.length > 0
      ? [`says ${missing.join(", ")}, which the messages and changed lines of ${ids} do not`]
      : []),
    ...unreleased.map((name) => `says that ${name} is removed, but the last release did not have it`),
    ...transient.map((name) => `says ${name}, which came and went within this release`),
    ...unfounded(statement, dossiers.map(saidIn).join("\n"), dossiers.map(allIn).join("\n")).map(
      (what) => `claims ${what}, and nothing in ${ids} speaks of that`,
    ),
  ];
}

/** The names that only a search of the repository can settle. */
export const toLookUp = (statement: Statement, grounds: Grounds): string[] =>
  [...beyondEvidence(statement, grounds), ...removedIn(statement.text), ...maybeGone(statement, grounds)].filter(
    (name) => NAME.test(name),
  );

const namesIn = (text: string): string[] =>
  splitAtCode(text).flatMap((part, place) => (place % 2 ? wordsIn(part) : []));

/** Those of its names that stand in lines which a later change took out again. */
function maybeGone({ text, changes }: Statement, { dossiers }: Grounds): string[] {
  const gone = new Set(changes.flatMap((id) => dossiers.get(id)?.gone ?? []).flatMap(wordsIn));
  return [...new Set(namesIn(withoutExamples(text)))].filter((name) => gone.has(name));
}

function beyondEvidence({ text, changes, guide }: Statement, { dossiers, versions }: Grounds): string[] {
  const evidence = changes.flatMap((id) => dossiers.get(id) ?? []).map(allIn);
  const used = guide ? differing(guide.before, guide.after, USED) : [];
  return unsupported([withoutExamples(text), ...used.map((name) => `\`${name}\``)].join(" "), [...evidence, versions]);
}

/** What is the same before and after is only the example's setting. */
function differing(before: string, after: string, kind: RegExp): string[] {
  const onlyIn = (one: string, other: string): string[] =>
    (one.match(kind) ?? []).filter((name) => !wordsIn(other).includes(name));
  return [...onlyIn(before, after), ...onlyIn(after, before)];
}

/** An example of the writer's own asserts none of its words, unless it calls something or cites a number. */
function withoutExamples(text: string): string {
  const parts = splitAtCode(text);
  const isExample = (place: number): boolean => {
    const lead = parts[place - 1] ?? "";
    return LEADS_TO_EXAMPLE.test(lead) || (place > 1 && JOINS_LIST.test(lead) && isExample(place - 2));
  };
  return parts
    .map((part, place) => {
      if (place % 2 === 0) return part;
      if (isExample(place) && !/\(|^`#\d+`$/.test(part)) return "";
      const twin = [-1, 1].flatMap(
        (way) => (JOINS_REWRITE.test(parts[place + way] ?? "") && parts[place + 2 * way]) || [],
      );
      const shared = twin.flatMap(wordsIn);
      return part.replace(WORD, (word) => (shared.includes(word) ? " " : word));
    })
    .join("");
}

/** The last word of each code span that the text calls removed: `close` of `Client.close()`. */
function removedIn(text: string): string[] {
  const parts = splitAtCode(text);
  return parts.flatMap((part, place) => {
    const isRemoved = LEADS_TO_REMOVED.test(parts[place - 1] ?? "") || FOLLOWS_REMOVED.test(parts[place + 1] ?? "");
    return (place % 2 === 1 && isRemoved && wordsIn(part.replace(/[(<=\s].*/, "")).at(-1)) || [];
  });
}
