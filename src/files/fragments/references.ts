import { commonest } from "../../base/groups.ts";

/** What an entry cites. In a template, each is one private character. */
export const SLOTS = { issue: "\ue000", commit: "\ue001", login: "\ue002" } as const;
export const ANY_SLOT = /[\ue000-\ue002]/;

export type Slot = keyof typeof SLOTS;
export type Cited = Record<Slot, string[]>;

/** How a changelog writes each kind of reference. `{}` stands for its value, and `{short}` for a hash's start. */
export type Spellings = Record<Slot, string> & { separator: string };

export const PLAIN: Spellings = { issue: "#{}", commit: "{short}", login: "@{}", separator: ", " };

const NAMES = Object.keys(SLOTS) as Slot[];

/** A link or a role with its label, or else a word that may be a bare reference. */
const MARKUP =
  /\[([^[\]]+)\]\(\S{1,500}?\)|`([^`<]+) <\S+>`__?|[:{](?:issue|pr|pull|gh)[:}]`(\d+)`|`(\w+)`|(?<![\w/&])\\?[#@]?\w[\w/-]*/g;
const LABELS: Record<Slot, RegExp> = {
  issue: /^(?:\\?#|GH-)(\d+)$/,
  commit: /^`?((?=[a-f]*\d)[\da-f]{7,40})`?$/,
  login: /^@([\w-]+)$/,
};
const RUN = /([\ue000-\ue002])(?:(,? and |,\s+| )\1)+/g;

/** The entries with a slot for each run of references, and how those are usually spelled. */
export function findReferences(entries: string[]): { templates: string[]; spellings: Partial<Spellings> } {
  const seen: Record<keyof Spellings, string[]> = { issue: [], commit: [], login: [], separator: [] };
  const toSlot = (found: string, link?: string, rst?: string, role?: string, code?: string): string => {
    // In a link or a role, a number is an issue even without its sign.
    const label = (link ?? rst ?? role)?.replace(/^\d{1,6}$/, "#$&") ?? code ?? found;
    const slot = NAMES.find((name) => LABELS[name].test(label));
    if (!slot) return found;
    seen[slot].push(spellingOf(found, slot, LABELS[slot].exec(label)?.[1] ?? ""));
    return SLOTS[slot];
  };
  const templates = entries.map((entry) =>
    entry.replace(MARKUP, toSlot).replace(RUN, (_, slot: string, separator: string) => {
      seen.separator.push(separator);
      return slot;
    }),
  );
  const usual = Object.entries(seen).flatMap(([name, all]) => (all.length > 0 ? [[name, commonest(all)]] : []));
  return { templates, spellings: Object.fromEntries(usual) };
}

function spellingOf(found: string, slot: Slot, value: string): string {
  if (slot === "commit") return found.replace(/\b[\da-f]{7,40}\b/g, (hash) => (hash.length === 40 ? "{}" : "{short}"));
  // A login is also the owner in a repository's address, and a number may be part of one.
  return found.replace(new RegExp(`(?<=[#@\`[=]|GH-)${value}\\b|(?<=/)${value}(?=/?[)>])`, "gi"), "{}");
}

/** A list of references of one kind. One that is no number or key, such as an advisory's name, has no link. */
export function spell(slot: Slot, values: string[], spellings: Spellings): string {
  const isLinked = (value: string): boolean => slot !== "issue" || /^([a-z]+-)?\d+$/i.test(value);
  const spelled = values.map((value) =>
    isLinked(value) ? spellings[slot].replaceAll("{short}", value.slice(0, 7)).replaceAll("{}", () => value) : value,
  );
  const last = spelled.pop() ?? "";
  const { separator } = spellings;
  return spelled.length > 0 ? spelled.join(separator.includes("and") ? ", " : separator) + separator + last : last;
}

/** Fills a template's slots. One with no value goes, and so do the words and brackets that were there for it. */
export function fill(template: string, cited: Partial<Cited>, spellings: Spellings): string {
  const missing = NAMES.flatMap((name) => (cited[name]?.length ? [] : SLOTS[name])).join("");
  const isIdle = (text: string): boolean =>
    ANY_SLOT.test(text) && [...text].every((letter) => !ANY_SLOT.test(letter) || missing.includes(letter));
  const pruned = template
    .replace(/(?<!\s)\s*[([][^()[\]]*[)\]]/g, (group) => (isIdle(group) ? "" : group))
    .replace(/[^()[\]\ue000-\ue002]*(?:[\ue000-\ue002]!?)?/g, (phrase) => (isIdle(phrase) ? "" : phrase))
    .replace(/(?<=[([])[\s,]+/g, "");
  return NAMES.reduce(
    (text, name) => text.replaceAll(SLOTS[name], () => spell(name, cited[name] ?? [], spellings)),
    pruned,
  );
}

/** Whether any of a template's slots has a value. */
export const isFilled = (template: string, cited: Partial<Cited>): boolean =>
  NAMES.some((name) => template.includes(SLOTS[name]) && cited[name]?.length);
