import type { PackageRelease } from "../../record/packages.ts";
import type { Change, Fragment } from "../../record/release.ts";
import type { ChangelogEntry } from "../types.ts";
import { bulleted, type EntryForm, learnForm, unbulleted, writeEntry } from "./entry.ts";
import type { Generator } from "./generator.ts";
import { type Group, inLastOrder } from "./layout.ts";
import { blocksIn, latestEntries, type Precedent, spelledHeading, UPDATED } from "./precedent.ts";
import { ANY_SLOT, type Cited, fill, findReferences, SLOTS } from "./references.ts";

const { issue: PULL, commit: COMMIT } = SLOTS;
const HEADINGS = { major: "Major Changes", minor: "Minor Changes", patch: "Patch Changes" };
const PINNED = /@?(?<![\w./-])[\w./-]+@\d+\.\d+\.\d+[\w.+-]*/;
/** The lines with which a changeset names its own pull request, commit or authors. */
const OVERRIDE = /^[ \t]*(pr|pull|pull request|commit|author|user):[ \t]*[#@]?([\w-]+)[ \t]*$\n?/gim;

/** The groups of a package that changesets releases. */
export function changesetGroups(
  precedent: Precedent,
  generator: Generator,
  release: PackageRelease,
  added: ChangelogEntry[],
): Group[] {
  const { bullet } = precedent.style;
  const isOwn = (entry: string): boolean => !UPDATED.test(entry) && /\p{L}/u.test(entry.replace(PINNED, ""));
  const own = latestEntries(precedent, isOwn);
  const form = learnForm(own.length > 0 ? own : generator.examples.filter(isOwn), generator.entry);
  const changes = new Map(release.changes.map((change) => [change.id, change]));
  const groups = Object.entries(HEADINGS).flatMap(([bump, heading]): Group[] => {
    const items = [
      ...release.fragments
        .filter(({ bumps, text }) => bumps[release.name ?? ""] === bump && text.trim())
        .map((fragment) => entryOf(fragment, changes.get(fragment.change ?? ""), form, bullet)),
      ...added.filter((entry) => bumpOf(entry) === bump).map(({ markdown }) => bulleted(markdown, bullet)),
      ...(bump === "patch" ? updateEntries(precedent, generator, form, release) : []),
    ];
    return items.length > 0 ? [{ heading: spelledHeading(precedent, heading) ?? heading, depth: 0, items }] : [];
  });
  return precedent.grouped ? inLastOrder(precedent, groups) : groups.map((group) => ({ ...group, heading: null }));
}

const bumpOf = ({ category, markdown }: ChangelogEntry): string =>
  /^\W*breaking/i.test(markdown) ? "major" : category === "added" ? "minor" : "patch";

const citedBy = ({ commit, change }: Fragment): Omit<Cited, "login"> => ({
  issue: change?.startsWith("#") ? [change.slice(1)] : [],
  commit: commit ? [commit] : [],
});

function entryOf(fragment: Fragment, change: Change | undefined, form: EntryForm, bullet: string): string[] {
  const login = change?.authors[0]?.login;
  const cited: Cited = { ...citedBy(fragment), login: login ? [login] : [] };
  // Only a generator that links to GitHub reads such lines.
  if (!`${form.before}${form.after}`.includes(PULL)) return writeEntry(fragment.text.trim(), cited, form, bullet);
  const stated: Partial<Cited> = {};
  const text = fragment.text.replace(OVERRIDE, (_, key: string, value: string) => {
    const slot = /^p/i.test(key) ? "issue" : /^c/i.test(key) ? "commit" : "login";
    stated[slot] = [...(stated[slot] ?? []), value];
    return "";
  });
  return writeEntry(text.trim(), { ...cited, ...stated }, form, bullet);
}

/** Names the new versions that the package now requires, as the last such entry did. */
function updateEntries(
  precedent: Precedent,
  generator: Generator,
  form: EntryForm,
  release: PackageRelease,
): string[][] {
  const pins = release.updates.map(({ name, version }) => `${name}@${version}`);
  if (pins.length === 0) return [];
  const { bullet } = precedent.style;
  const entries = [...blocksIn(precedent, "entry").map(({ text }) => text), ...generator.examples];
  const models = entries.filter((text) => UPDATED.test(text) && PINNED.test(text)).map(unbulleted);
  const { templates, spellings } = findReferences(models.slice(0, 5));
  // The last list may have had nothing to cite, and then the one before it shows more.
  const citing = templates[0]?.includes("\n") ? templates.find((text) => ANY_SLOT.test(text)) : undefined;
  const model = citing ?? templates[0];
  const [opening = generator.updates, listed = "- a@1.0.0"] = model?.split("\n") ?? [];
  const inline = new RegExp(`(\`?)${PINNED.source}.*`).exec(opening);
  if (inline) {
    const list = pins.map((pin) => inline[1] + pin + inline[1]).join(", ");
    return [bulleted(opening.slice(0, inline.index) + list, bullet)];
  }
  const list = pins.map((pin) => listed.replace(PINNED, () => pin));
  const causes = release.updateFragments.map(citedBy);
  const open = (cited: Partial<Cited>): string => fill(opening, cited, { ...form.spellings, ...spellings });
  // Changesets' own generator repeats the opening for each changeset, and has none without one.
  if (opening.endsWith(`[${COMMIT}]`)) {
    if (causes.length === 0) return pins.map((pin) => [bullet + pin]);
    return causes.map((cited, i) =>
      bulleted([open(cited), ...(i === causes.length - 1 ? list : [])].join("\n"), bullet),
    );
  }
  const cited = {
    issue: [...new Set(causes.flatMap(({ issue }) => issue))],
    commit: causes.flatMap(({ commit }) => commit),
  };
  const isBare = cited.commit.length === 0 && opening.includes(`[${COMMIT}]`);
  return [bulleted([isBare ? opening.replace(COMMIT, "") : open(cited), ...list].join("\n"), bullet)];
}
