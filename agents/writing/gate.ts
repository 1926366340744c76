import { splitAtCode } from "../../src/base/markdown.ts";
import { english } from "../../src/base/said.ts";
import { clip } from "../../src/base/text.ts";
import { isCancelled } from "../../src/history/insight.ts";
import type { Change } from "../../src/record/release.ts";
import { claimFaults, type Grounds, type Statement } from "../evidence/claims.ts";
import { cited, gravityOf, mustBeDescribed } from "./changes.ts";
import { withoutReferences } from "./references.ts";
import type { Content, Submission, Wording } from "./types.ts";

const LONGEST_ENTRY = 1200;
const BROKEN_OFF = /(?:[,;:(，、…]|\.\.\.|\s(?:an|the|and|or|but|because|such as))$/;
const MARKDOWN_LINK = /\[((?:`[^`]*`|[^\]`])+)\]\((https?:[^\s)]+)\)/g;
const ONE_LINE_BLOCK = /```\w*\n([^\n`]+)\n```/g;
// The stars of a glob are not bold.
const CODE_OR_BOLD = /(`+).+?\1|\*\*(?![\s/*.])(.+?)(?<![\s/*])\*\*/g;

/** What a submission is held to. */
export interface Facts {
  /** The changes that it may cite. */
  changes: Map<string, Change>;
  /** Those that it must describe or skip. */
  due: string[];
  /** Where the readings put the changes. Those that are here cannot be moved or skipped. */
  sections: Map<string, string[]>;
  /** People have written entries of their own, so a change may be skipped as said already. */
  mayRepeat: boolean;
  grounds: Grounds;
}

/** Every problem with a submission. None accepts it. */
export function checkSubmission({ intro, entries, skipped }: Submission, facts: Facts): string[] {
  const described = cited(entries);
  const accounted = cited([...entries, ...skipped]);
  const skips = skipped.flatMap(({ changes, reason }) => changes.map((id) => ({ id, reason })));
  return [
    ...introFaults(intro, facts).map((fault) => `The introduction ${fault}.`),
    ...entries.flatMap((entry, at) =>
      [...entryFaults(entry, entries, facts), ...(repeats(entries, at) ? ["repeats an earlier entry"] : [])].map(
        (fault) => `The entry "${clip(entry.text, 60)}" ${fault}.`,
      ),
    ),
    ...skips.flatMap(({ id, reason }, at) => {
      const twice = skips.findIndex((other) => other.id === id) < at;
      const fault = twice ? "is skipped twice" : skipFault(id, reason, described, facts);
      return fault ? [`${id} ${fault}.`] : [];
    }),
    ...unwarned(entries, facts).map((id) => `${id} is a breaking change, and no entry for it is marked as breaking.`),
    ...facts.due.filter((id) => !accounted.has(id)).map((id) => `${id} is neither described nor skipped.`),
  ];
}

/** What can be kept of a rejected submission: it passes the gate, but for the changes that it no longer covers. */
export function soundPart({ intro, entries, skipped }: Submission, facts: Facts): Submission {
  const faultless = entries
    .filter((entry) => entryFaults(entry, entries, facts).length === 0)
    .filter((_, at, all) => !repeats(all, at));
  const hidden = unwarned(faultless, facts);
  const taken = cited(entries);
  return {
    intro: introFaults(intro, facts).length === 0 ? intro : undefined,
    entries: faultless.filter(({ changes }) => !changes.some((id) => hidden.includes(id))),
    skipped: skipped
      .map(({ changes, reason }) => ({
        changes: changes.filter((id) => !skipFault(id, reason, taken, facts) && taken.add(id)),
        reason,
      }))
      .filter(({ changes }) => changes.length > 0),
  };
}

/** A submission that has passed, as part of a draft. A skip of what rules had skipped adds nothing. */
export function asContent({ intro, entries, skipped, cannot }: Submission, changes: Map<string, Change>): Content {
  return {
    intro: intro?.text.trim() ? { ...intro, text: tidy(intro.text) } : undefined,
    cannot: cannot?.replace(/\s+/g, " ").trim() || undefined,
    entries: entries.map((entry) => ({ ...entry, text: tidy(entry.text), by: "model" })),
    skipped: skipped
      .map(({ changes: ids, reason }) => ({ changes: ids.filter((id) => !changes.get(id)?.skipped), reason }))
      .filter(({ changes: ids }) => ids.length > 0),
  };
}

/** Takes off the markup and references that a writer adds by habit, which are not worth another turn. */
function tidy(text: string): string {
  const plain = text
    .replace(ONE_LINE_BLOCK, "`$1`")
    .replace(MARKDOWN_LINK, (_, label: string, url: string) => (/^#\d+$/.test(label) ? label : `${label} (${url})`))
    .replace(CODE_OR_BOLD, (code, _, bold?: string) => bold ?? code)
    .replace(/\s+/g, " ")
    .replace(/^ ?(?:[-*] )?(?:breaking(?: change)?: )?/i, "");
  return withoutReferences(plain).trim();
}

export const statementsIn = ({ intro, entries }: Submission): Statement[] =>
  [...(intro ? [intro] : []), ...entries].map((each) => ({
    ...each,
    text: tidy(each.text.slice(0, 5 * LONGEST_ENTRY)),
  }));

const introFaults = (intro: Submission["intro"], facts: Facts): string[] =>
  intro?.text.trim() ? wordingFaults(intro, facts) : [];

function entryFaults(entry: Wording, all: Wording[], facts: Facts): string[] {
  const faults = wordingFaults(entry, facts);
  return faults.length > 0 ? faults : placeFaults(entry, all, facts);
}

/** The version follows from the readings, so an entry may not tell another story. */
function placeFaults(entry: Wording, all: Wording[], facts: Facts): string[] {
  const { breaking, guide, changes: ids } = entry;
  if (breaking && !ids.some((id) => facts.changes.get(id)?.breaking))
    return ["is marked as breaking, and none of its changes is marked BREAKING"];
  if (guide && !breaking && !ids.some((id) => facts.changes.get(id)?.breaksApi))
    return ["has a guide, and breaks nothing"];
  const fits = (one: Wording): boolean => one.section === "highlights" || placesFor(one, facts).includes(one.section);
  // A change that does several things may have further entries, once one stands where it was read.
  const isFurther = ids.every((id) => all.some((other) => other.changes.includes(id) && fits(other)));
  return fits(entry) || isFurther ? [] : [`belongs in ${placesFor(entry, facts).join(" or ")}`];
}

function placesFor({ section, breaking, changes }: Wording, { sections }: Facts): string[] {
  const allowed = changes.map((id) => sections.get(id) ?? [section]);
  // A security fix must not vanish into the feature that it is joined with.
  const isSecurity = !breaking && allowed.some((own) => own.every((name) => name === "security"));
  return isSecurity ? ["security"] : [...new Set(allowed.flat())];
}

function wordingFaults(statement: Statement, facts: Facts): string[] {
  const { text, changes: ids, section } = statement;
  if (ids.length === 0) return ["cites no change"];
  const miscited = ids.flatMap((id, at) => {
    const change = facts.changes.get(id);
    if (!change) return [`cites ${id}, which is not among the changes that you were given`];
    if (isCancelled(change))
      return [`cites ${id}, which this release does not bring (${english(change.skipped ?? "")})`];
    return ids.indexOf(id) < at ? [`cites ${id} twice`] : [];
  });
  if (miscited.length > 0) return miscited;

  // Tidying only takes links off, so it could not save this one.
  if (text.length > 5 * LONGEST_ENTRY) return [`is longer than ${LONGEST_ENTRY} characters`];

  const plain = tidy(text);
  const prose = splitAtCode(plain)
    .map((part, place) => (place % 2 ? "code" : part))
    .join("");
  const logins = ids.flatMap((id) => facts.changes.get(id)?.authors.map(({ login }) => `@${login}`) ?? []);
  const isKnownRisk = section === "security" && ids.some((id) => facts.changes.get(id)?.category === "security");
  const claims = claimFaults({ ...statement, text: plain, section: isKnownRisk ? undefined : section }, facts.grounds);
  const faults: [boolean, string][] = [
    [!/[\p{L}\d]/u.test(plain), "is empty"],
    [plain.length > LONGEST_ENTRY, `is longer than ${LONGEST_ENTRY} characters`],
    [
      prose.includes("`") || prose.lastIndexOf("(") > prose.lastIndexOf(")") || BROKEN_OFF.test(prose),
      "breaks off before its end",
    ],
    [(prose.match(/@[\w-]+/g) ?? []).some((name) => logins.includes(name)), "credits an author, which code does"],
  ];
  return [...faults.filter(([found]) => found).map(([, fault]) => fault), ...claims];
}

function skipFault(id: string, reason: string, described: Set<string>, facts: Facts): string | null {
  const change = facts.changes.get(id);
  if (!change) return "is not among the changes that you were given";
  if (mustBeDescribed(change)) return `${gravityOf(change)}, and cannot be skipped`;
  if (described.has(id)) return "is both described and skipped";
  if (facts.sections.has(id) && !facts.mayRepeat) return "has an effect that users will notice, so it needs an entry";
  return reason.trim() ? null : "is skipped without a reason";
}

export const sameWords = (a: Wording, b: Wording): boolean =>
  a.text.trim().toLowerCase() === b.text.trim().toLowerCase();

const repeats = (entries: Wording[], at: number): boolean =>
  entries.slice(0, at).some((earlier) => sameWords(earlier, entries[at] as Wording));

function unwarned(entries: Wording[], facts: Facts): string[] {
  const warned = cited(entries.filter(({ breaking }) => breaking));
  return [...cited(entries)].filter((id) => facts.changes.get(id)?.breaking && !warned.has(id));
}
