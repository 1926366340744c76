import { escapeMarkdown, fence, splitAtCode } from "../../src/base/markdown.ts";
import { english } from "../../src/base/said.ts";
import type { ChangelogEntry } from "../../src/files/types.ts";
import type { ApiBreak } from "../../src/record/api.ts";
import { breaksIn } from "../../src/record/breaks.ts";
import { CATEGORIES } from "../../src/record/categories.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Draft, Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { byId, cited } from "./changes.ts";
import { credits } from "./credits.ts";
import { NOTES_HEADINGS } from "./forms.ts";
import { citing, citingCommits, compareLink } from "./links.ts";
import { capitalised } from "./style.ts";

// A GitHub release holds 125,000 characters.
const MOST_BREAKS = 300;

/** The notes as Markdown. Every reference, credit and link in them is written here. */
export function renderNotes(draft: Draft, release: PackageRelease): string {
  const changes = byId(release.changes);
  const bullet = (entry: Entry): string => {
    const references = entry.changes.flatMap((id) => changes.get(id) ?? []);
    return `- ${line(entry, references, release.webUrl)}`;
  };
  // Housekeeping that a project lists is no improvement for its users.
  const sectionOf = (entry: Entry): string =>
    entry.section === "improvements" && entry.changes.some((id) => changes.get(id)?.wanted) ? "other" : entry.section;
  const sections = Object.entries({ ...NOTES_HEADINGS, other: "Other changes" }).flatMap(([name, heading]) =>
    section(heading, draft.entries.filter((entry) => sectionOf(entry) === name).map(bullet)),
  );
  const theirs = draft.entries.filter((entry) => entry.section === "intro");
  const intro = (theirs.length === 0 && draft.intro ? [draft.intro] : theirs).map(({ text }) => escapeMarkdown(text));
  const body = intro.length + sections.length > 0 ? [...intro, ...sections] : withoutEntries(release);
  const forUpgrading = [...unnamedBreaks(draft, release), ...upgradeGuide(draft)];
  const ending = [...section("Contributors", credits(release, cited(draft.entries))), ...compareLink(release)];
  return `${[...body, ...forUpgrading, ...ending].join("\n\n")}\n`;
}

/** The CHANGELOG's lines. In each category the breaking ones come first. */
export function changelogEntries(draft: Draft, release: PackageRelease): ChangelogEntry[] {
  const changes = byId(release.changes);
  const ordered = draft.entries.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
  return CATEGORIES.flatMap((category) =>
    ordered
      .filter((entry) => entry.section === category)
      .map((entry) => {
        const subjects = entry.changes.flatMap((id) => changes.get(id) ?? []);
        const pulls = subjects.filter(({ pr }) => pr !== null);
        const references =
          citing(pulls, draft.linked ? release.webUrl : null) + citingCommits(subjects, release.webUrl);
        const text = asListed(entry, subjects[0]) + references;
        const [first] = subjects;
        const isAsRead = entry.breaking ? first?.breaking : !first?.breaking && category === first?.category;
        const heading = isAsRead ? first?.listedAs?.heading : undefined;
        return { category, markdown: entry.breaking ? `**Breaking:** ${text}` : text, heading };
      }),
  );
}

/** With its scope, or its whole prefix, as the project writes those. */
function asListed({ text, by }: Entry, change?: Change): string {
  const { opening, isCapital } = change?.listedAs ?? {};
  const plain = change?.scope ? `${change.scope}: ` : "";
  if (opening === undefined || !text.startsWith(plain) || (!plain && by === "model")) return escapeMarkdown(text);
  const rest = text.slice(plain.length);
  return opening + escapeMarkdown(isCapital ? capitalised(rest) : rest);
}

/** The whole entry stands above, so its opening is enough to say which it is. */
function firstSentence(text: string): string {
  const prose = splitAtCode(text).map((part, place) => (place % 2 ? "X".repeat(part.length) : part));
  const [first] = new Intl.Segmenter("en", { granularity: "sentence" }).segment(prose.join(""));
  return text.slice(0, first?.segment.length).trimEnd();
}

function upgradeGuide({ entries }: Draft): string[] {
  const steps = entries.flatMap(({ text, guide }) =>
    guide
      ? [
          escapeMarkdown(firstSentence(text)),
          "Before:",
          fence(guide.before, guide.language),
          "After:",
          fence(guide.after, guide.language),
        ]
      : [],
  );
  return steps.length > 0 ? ["## Upgrade guide", ...steps] : [];
}

/** A break never ships unnamed: code lists those that the entries pass over. */
function unnamedBreaks({ entries }: Draft, release: PackageRelease): string[] {
  const changes = byId(release.changes);
  const folders = [
    release,
    ...(release.siblings ?? []).filter(({ lockstep, version }) => lockstep && version === release.version),
  ].map(({ path }) => path);
  const isNamed = ({ name, change }: ApiBreak): boolean =>
    entries.some(
      (entry) => entry.changes.includes(change ?? "") && wordsIn(entry.text).includes(wordsIn(name).at(-1) ?? name),
    );
  const lines = breaksIn(release.api)
    .filter((found) => folders.includes(found.path) && !isNamed(found))
    .map((found) => {
      const what = "how" in found ? english(found.how) : "is removed";
      const by = changes.get(found.change ?? "");
      return `- ${escapeMarkdown(`\`${found.name.replace(/[`\s]+/g, " ")}\` ${what}`)}${citing(by ? [by] : [], release.webUrl)}`;
    });
  const more = lines.length > MOST_BREAKS ? [`- and ${lines.length - MOST_BREAKS} more`] : [];
  return section("API changes", [...lines.slice(0, MOST_BREAKS), ...more]);
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\d_$]+/gu) ?? [];

function withoutEntries({ updates }: PackageRelease): string[] {
  if (!updates?.length) return ["Nothing in this release changes what users see."];
  const lines = updates.map(({ name, version }) => `- ${escapeMarkdown(`\`${name}\` ${version}`)}`);
  return ["This release only updates its dependencies.", ...section("Updated dependencies", lines)];
}

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`## ${heading}\n\n${lines.join("\n")}`] : [];

const line = ({ text }: Entry, changes: Change[], webUrl: string | null): string =>
  escapeMarkdown(text) + citing(changes, webUrl);
