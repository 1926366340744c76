import { escapeMarkdown } from "../../src/base/markdown.ts";
import type { ChangelogEntry } from "../../src/files/types.ts";
import { pageOf } from "../../src/history/repository.ts";
import { CATEGORIES } from "../../src/record/categories.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Draft, Entry } from "../../src/record/proposal.ts";
import type { Author, Change } from "../../src/record/release.ts";
import { byId } from "./changes.ts";
import { NOTES_HEADINGS } from "./forms.ts";

/** The notes as Markdown. Every reference, credit and link in them is written here. */
export function renderNotes(draft: Draft, release: PackageRelease): string {
  const changes = byId(release.changes);
  const bullet = (entry: Entry): string => {
    const references = entry.changes.flatMap((id) => changes.get(id) ?? []);
    return `- ${line(entry, references, release.webUrl)}`;
  };
  const sections = Object.entries(NOTES_HEADINGS).flatMap(([name, heading]) =>
    section(heading, draft.entries.filter((entry) => entry.section === name).map(bullet)),
  );
  const intro = draft.entries.filter((entry) => entry.section === "intro").map(({ text }) => escapeMarkdown(text));
  const body = intro.length + sections.length > 0 ? [...intro, ...sections] : withoutEntries(release);
  return `${[...body, ...section("Contributors", credits(release)), ...compareLink(release)].join("\n\n")}\n`;
}

/** The CHANGELOG's lines. In each category the breaking ones come first. */
export function changelogEntries(draft: Draft, release: PackageRelease): ChangelogEntry[] {
  const changes = byId(release.changes);
  const ordered = draft.entries.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
  return CATEGORIES.flatMap((category) =>
    ordered
      .filter((entry) => entry.section === category)
      .map((entry) => {
        const pulls = entry.changes.flatMap((id) => changes.get(id) ?? []).filter(({ pr }) => pr !== null);
        const text = line(entry, pulls, draft.linked ? release.webUrl : null);
        return { category, markdown: entry.breaking ? `**Breaking:** ${text}` : text };
      }),
  );
}

function withoutEntries({ updates }: PackageRelease): string[] {
  if (!updates?.length) return ["Nothing in this release changes what users see."];
  const lines = updates.map(({ name, version }) => `- ${escapeMarkdown(`\`${name}\` ${version}`)}`);
  return ["This release only updates its dependencies.", ...section("Updated dependencies", lines)];
}

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`## ${heading}\n\n${lines.join("\n")}`] : [];

function line({ text }: Entry, changes: Change[], webUrl: string | null): string {
  const references = changes.map(({ id, pr, commits }) => {
    if (!webUrl) return id;
    return `[${id}](${pageOf(webUrl, pr === null ? (commits.at(-1) ?? id) : `#${pr}`)})`;
  });
  return escapeMarkdown(text) + (references.length > 0 ? ` (${references.join(", ")})` : "");
}

function credits({ changes, previous }: PackageRelease): string[] {
  const authors = changes.flatMap((change) => change.authors).filter(({ bot }) => !bot);
  // One person may have a login on a pull request and none on a direct commit.
  const logins = new Map(authors.flatMap(({ name, login }) => (login ? [[name, login]] : [])));
  const people = new Map<string, Author>();
  for (const author of authors) {
    const login = author.login ?? logins.get(author.name) ?? null;
    const key = login ? `@${login.toLowerCase()}` : author.name;
    people.set(key, { ...author, login, firstTime: author.firstTime && people.get(key)?.firstTime !== false });
  }
  return [...people.values()].map(({ name, login, firstTime }) => {
    const who = login && /^[\w-]+$/.test(login) ? `@${login}` : escapeMarkdown(name);
    // In a first release everyone is new.
    return `- ${who}${firstTime && previous ? " (first contribution)" : ""}`;
  });
}

function compareLink({ webUrl, previous, tag }: PackageRelease): string[] {
  if (!webUrl) return [];
  const inUrl = (ref: string): string => encodeURIComponent(ref).replaceAll("%2F", "/");
  const start = previous?.tag ?? previous?.commit;
  return [`**Full changelog:** ${webUrl}/${start ? `compare/${inUrl(start)}...` : "commits/"}${inUrl(tag)}`];
}
