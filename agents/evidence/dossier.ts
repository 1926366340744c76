// All that is known of a change. The reader, the writers and the reviewer are shown it, and held to it.

import { addTo } from "../../src/base/groups.ts";
import { withoutHtmlComments } from "../../src/base/markdown.ts";
import { english } from "../../src/base/said.ts";
import { clip, count, shorten } from "../../src/base/text.ts";
import type { Written } from "../../src/files/types.ts";
import { readEvidence } from "../../src/history/evidence.ts";
import { fragmentsOf } from "../../src/history/insight.ts";
import { parseTitle } from "../../src/history/title.ts";
import { asData } from "../../src/model/conversation.ts";
import { breaksIn } from "../../src/record/breaks.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Change } from "../../src/record/release.ts";
import { diffIn, type Fate, fatesAt, filesIn } from "./changed-lines.ts";

export interface Sources {
  /** The git directory. Call it only inside a step. */
  dir(): Promise<string>;
  release: PackageRelease;
  /** What the maintainers have put in the changelog for this release. */
  written?: Written[];
}

export interface Dossier extends Fate {
  /** The maintainers' own words for it. */
  words: string[];
  /** What it does to the public API. */
  findings: string[];
  messages: string;
  changedLines: string;
}

export type Dossiers = Map<string, Dossier>;

const TRAILER = /^(?:[\w-]+-by|cc|Change-Id):|^[-*] \[[ x]\]|^[-=_*#\s]*$|^Merge (?:pull request|branch) /i;
// Characters.
const ROOM = { files: 160, words: 1500, findings: 600 };
const NOTHING = { messages: "", changedLines: "", added: 0, gone: [] };

/** Reads each change's dossier once. It reaches git, so call the result only inside a step. */
export function dossierReader({ dir, release, written = [] }: Sources): (ids: string[]) => Promise<Dossiers> {
  const known: Dossiers = new Map();
  return async (ids) => {
    const lacking = release.changes.filter(({ id }) => ids.includes(id) && !known.has(id));
    if (lacking.length === 0) return known;
    const evidence = await readEvidence(
      await dir(),
      release,
      lacking.map(({ id }) => id),
    );
    const diffs = new Map([...evidence].map(([id, { changedLines }]) => [id, changedLines]));
    const fates = await fatesAt(await dir(), release.commit, diffs);
    for (const change of lacking) {
      const { id } = change;
      const theirs = written.filter(({ changes }) => changes.includes(id));
      const words = [...new Set([...theirs, ...fragmentsOf(change, release.fragments)].map(({ text }) => text.trim()))];
      known.set(id, { ...NOTHING, ...evidence.get(id), ...fates.get(id), words, findings: findingsOf(release, id) });
    }
    return known;
  };
}

/** Names that changed alike are said together, since one edit often reaches a dozen functions. */
export function findingsOf({ api }: PackageRelease, id: string): string[] {
  const alike = new Map<string, string[]>();
  for (const found of breaksIn(api).filter(({ change }) => change === id))
    addTo(alike, "how" in found ? english(found.how) : "is removed", `\`${found.name}\``);
  return [...alike].map(([how, names]) => `${names.length > 1 ? "each of " : ""}${names.join(", ")} ${how}`);
}

/** What people wrote about it. */
export const saidIn = ({ words, messages }: Dossier): string => [...words, messages].join("\n");

export const allIn = (dossier: Dossier): string =>
  [saidIn(dossier), ...dossier.findings, dossier.changedLines].join("\n");

/** A quote as it is looked for: without a diff's marks, or the dots of a text that was cut. */
export const bare = (quote: string): string =>
  asData(quote)
    .replace(/^[ \t]*[-+]/gm, "")
    .replace(/\s+/g, " ")
    .replace(/^ ?(?:…|\.\.\.)|(?:…|\.\.\.) ?$/g, "")
    .trim();

export const holdsQuote = (dossier: Dossier | undefined, quote: string): boolean =>
  !!dossier && bare(quote).length > 1 && bare(allIn(dossier)).includes(bare(quote));

/** What a person reads on the pull request: no hidden comments, trailers, checklists or lines said twice. */
export function readable(messages: string, title: string): string {
  const lines = withoutHtmlComments(messages)
    .replace(/(?<=\n)<!--[\s\S]*/, "")
    .split(/\r?\n/);
  const repeatsTitle = (line: string): boolean => parseTitle(line.replace(/^[-*] /, "")).text === title;
  const seen = new Set<string>();
  // A short line, such as a code fence, may well be meant twice.
  const isNew = (line: string): boolean => line.length < 20 || seen.size < seen.add(line).size;
  return lines
    .map((line) => line.trim())
    .filter((line) => !TRAILER.test(line) && !repeatsTitle(line) && isNew(line))
    .join("\n");
}

export const heading = ({ id, category, breaking, scope, title, skipped }: Change): string =>
  `${id} [${[skipped ? `skipped: ${english(skipped)}` : category, breaking && "BREAKING", scope && `scope ${scope}`].filter(Boolean).join(", ")}] ${clip(title, 200)}`;

/** Indented, so that no message can pass for another change. */
export const under = (head: string, details: string[]): string =>
  [head, ...details].filter(Boolean).join("\n").replaceAll("\n", "\n  ");

export const stated = ({ words, findings }: Dossier): string[] => [
  ...(words.length > 0 ? [`The maintainers wrote: ${clip(words.join("\n"), ROOM.words)}`] : []),
  ...(findings.length > 0 ? [`Public API: ${clip(findings.join("; "), ROOM.findings)}`] : []),
];

/** The dossier in about `room` characters. The messages and the diff each get what the other leaves of its half. */
export function excerpt(change: Change, dossier: Dossier, room: number): string[] {
  const files = filesIn(dossier.changedLines);
  const whole = readable(dossier.messages, change.title);
  const names =
    files.length > 0
      ? `${count(files.length, "file")}: ${clip(files.map(([path]) => path).join(" "), ROOM.files)}`
      : "";
  const share = Math.max(room - names.length - dossier.changedLines.length, Math.floor(room / 2));
  // What to do about a breaking change usually stands at the end.
  const message = change.breaking ? shorten(whole, share) : clip(whole, share);
  return [
    ...stated(dossier),
    ...overtaken(dossier),
    message,
    names,
    ...diffIn(files, room - names.length - message.length),
  ];
}

/** A few lines go in any tidying, so only a large share is worth a look. */
const overtaken = ({ added, gone }: Fate): string[] =>
  gone.length > added / 3
    ? [`Later changes rewrote, moved or took back ${gone.length} of the ${count(added, "line")} of code that it added.`]
    : [];
