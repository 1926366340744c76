import { posix } from "node:path";
import { kindOfType } from "../../history/news/meaning.ts";
import { partsOf } from "../../history/news/parts.ts";
import type { NewsSettings, NewsType } from "../../history/news/settings.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Fragment } from "../../record/release.ts";
import { nameOf } from "../changelog/categories.ts";
import { BULLET } from "../changelog/outline.ts";
import { toRst } from "../changelog/rst.ts";
import type { ChangelogEntry } from "../types.ts";
import { bulleted, type EntryForm, learnForm, writeEntry } from "./entry.ts";
import { type Group, inLastOrder } from "./layout.ts";
import { blocksIn, latestEntries, type Precedent, spelledHeading } from "./precedent.ts";
import { findReferences, PLAIN, SLOTS, spell } from "./references.ts";

/** One thing that a fragment says. */
interface Note {
  folder: string | undefined;
  type: NewsType | null;
  text: string;
  issues: string[];
}

const NOTHING_NEW = "No significant changes.";

/** The groups of a release that is made of towncrier's fragments, or of others like them. */
export function newsGroups(
  precedent: Precedent,
  settings: NewsSettings | null,
  release: PackageRelease,
  added: ChangelogEntry[],
): Group[] {
  const { sections = [{ folder: undefined, heading: null }], types = [] } = settings ?? {};
  const typeOf = typeFinder(precedent, types);
  const notes = release.fragments
    .filter(({ tool }) => tool === "news")
    .flatMap((fragment) => notesOf(fragment, settings, release, typeOf));
  for (const { category, markdown } of added) {
    const text = precedent.outline.syntax === "rst" ? toRst(markdown) : markdown;
    notes.push({ folder: sections[0]?.folder, type: typeOf(category), text, issues: [] });
  }
  const form = formOf(precedent, settings);
  const order = [...new Set([null, ...types, ...notes.map(({ type }) => type)])];
  const listsEmpty = precedent.sections[0]?.some(({ text }) => text === NOTHING_NEW);
  return sections.flatMap(({ folder, heading }): Group[] => {
    const depth = Number(heading !== null);
    const groups = order.flatMap((type): Group[] => {
      const own = notes.filter((note) => note.folder === folder && note.type === type);
      const spelled = type && spelledHeading(precedent, type.heading);
      // A template of the project's own may leave out a type altogether.
      if (type?.shown === false && settings?.templated && !spelled) return [];
      const items = itemsOf(own, form, precedent.style.bullet);
      items.push(...linksOf(own, settings?.issueFormat ?? ""));
      return items.length > 0 ? [{ heading: spelled ?? type?.heading ?? null, depth, items }] : [];
    });
    const ordered = inLastOrder(precedent, groups).map((group) =>
      precedent.grouped ? group : { ...group, heading: null },
    );
    if (!heading) return ordered;
    if (ordered.length > 0) return [{ heading, depth: 0, items: [] }, ...ordered];
    return listsEmpty ? [{ heading, depth: 0, items: [[NOTHING_NEW]] }] : [];
  });
}

/** Finds a name's type among the settings' types, or else the changelog's headings, or else makes one. */
function typeFinder(precedent: Precedent, configured: NewsType[]): (name: string) => NewsType {
  const used = blocksIn(precedent, "heading").map(({ text }) => ({ key: nameOf(text), heading: text, shown: true }));
  const types = [...configured, ...used];
  return (name) => {
    const kind = kindOfType(name);
    const found =
      types.find(({ key }) => key === name) ??
      types.find(({ heading }) => nameOf(heading) === nameOf(name)) ??
      types.find(
        ({ key, heading, shown }) => shown && kind && name === name.toLowerCase() && kindOfType(key, heading) === kind,
      );
    if (found) return found;
    const made = { key: name, heading: name.charAt(0).toUpperCase() + name.slice(1), shown: true };
    types.push(made);
    return made;
  };
}

function notesOf(
  { path, kind, text, issues, change }: Fragment,
  settings: NewsSettings | null,
  release: PackageRelease,
  typeOf: (name: string) => NewsType,
): Note[] {
  const folder = settings ? posix.dirname(path) : undefined;
  // A name such as `certifi.vendor.rst` only tells the file from others.
  const cited = issues.filter((issue) => /^(\d+|[a-z]+-\d+|(GHSA|CVE)-.*)$/i.test(issue));
  if (settings && settings.tool !== "scriv") return [{ folder, type: kind ? typeOf(kind) : null, text, issues: cited }];
  const category = settings ? undefined : (release.changes.find(({ id }) => id === change)?.category ?? "changed");
  return partsOf(text).map((part) => {
    const name = part.heading ?? kind ?? category;
    return { folder, type: name ? typeOf(name) : null, text: part.text, issues: cited };
  });
}

function formOf(precedent: Precedent, settings: NewsSettings | null): EntryForm {
  const usual: EntryForm = {
    before: "",
    after: settings?.tool === "towncrier" ? ` (${SLOTS.issue})` : "",
    spellings: PLAIN,
    width: settings?.wrap ? 79 : undefined,
  };
  const hasWords = (entry: string): boolean => /\p{L}/u.test(findReferences([entry]).templates.join());
  const learned = learnForm(latestEntries(precedent, hasWords), usual);
  const citesIssues = `${learned.before}${learned.after}`.includes(SLOTS.issue);
  // A bare number is there for the project's template to dress.
  const format = settings?.issueFormat
    ?.replace(/(?<=\]): .*/, "")
    .replaceAll("{issue}", "{}")
    .replace(/^#?\{\}$/, "");
  const form = citesIssues ? learned : { ...learned, before: usual.before, after: usual.after, dropsStop: false };
  return {
    ...form,
    after: settings?.wrap ? form.after.replace(/^\s+/, " ") : form.after,
    spellings: { ...form.spellings, issue: format || form.spellings.issue },
  };
}

/** Where the format of an issue is a link definition, entries cite its label and the definitions follow them. */
function linksOf(notes: Note[], format: string): string[][] {
  const issues = [...new Set(notes.flatMap(({ issues }) => issues))].filter((issue) => /^\d+$/.test(issue));
  if (!format.includes("]: ") || issues.length === 0) return [];
  return [issues.sort((a, b) => Number(a) - Number(b)).map((issue) => format.replaceAll("{issue}", issue))];
}

/** Equal texts are one entry. Entries go by their first issue, and those without one come last. */
function itemsOf(notes: Note[], form: EntryForm, bullet: string): string[][] {
  const byNumber = (a = "~", b = "~"): number =>
    Number(a === "~") - Number(b === "~") || a.localeCompare(b, "en", { numeric: true });
  const merged = new Map<string, string[]>();
  for (const { type, text, issues } of notes) {
    const shown = type?.shown === false && issues.length > 0 ? "" : text;
    merged.set(shown, [...new Set([...(merged.get(shown) ?? []), ...issues])].sort(byNumber));
  }
  return [...merged]
    .sort(([, a], [, b]) => byNumber(a[0], b[0]))
    .flatMap(([text, issues]) => {
      if (!text) return issues.length > 0 ? [bulleted(spell("issue", issues, form.spellings), bullet, form.width)] : [];
      // Who writes the bullet writes the whole entry.
      if (BULLET.test(text) && issues.every((issue) => text.includes(issue))) return [text.split("\n")];
      const words = /\n[-*+] /.test(text) ? text : text.replace(/^[-*+] /, "");
      const uncited = issues.filter((issue) => /^\d|^[a-z]+-\d+$/i.test(issue) || !text.includes(issue));
      return [writeEntry(words, { issue: uncited }, form, bullet)];
    });
}
