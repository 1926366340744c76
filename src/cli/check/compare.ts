// Where Slipway's release commit differs from the one that people made.

import { decodeText } from "../../base/decode.ts";
import { listSome } from "../../base/text.ts";
import { DATE } from "../../files/changelog/dates.ts";
import { isChangelog, isFragment } from "../../history/paths.ts";
import type { Tag } from "../../history/tags.ts";
import { says } from "../../messages/say.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Change } from "../../record/release.ts";
import { TOPICS } from "../../settings/types.ts";
import { namesVersion } from "./past.ts";

/** One file before the release, after it, and as Slipway would have left it. Null is no file. */
export interface Versions {
  path: string;
  before: Buffer | null;
  theirs: Buffer | null;
  ours: Buffer | null;
}

export interface Difference {
  path: string | null;
  what: string;
  /** The lines that only the real release has, and those that only Slipway's has. */
  theirs: string[];
  ours: string[];
  /** What would mend it. */
  mend: string | null;
}

const ANY_DATE = new RegExp(DATE, "gi");
export const BUILT = /(^|\/)(dist|build|out)\/|\.min\.|\.map$/;
const LOCK = /[.-]lock(\.(json|yaml))?$/;
const ENTRY = /^\s*[-*+] /;

const linesOf = (bytes: Buffer | null): string[] => (bytes ? decodeText(bytes).split("\n") : []);

/** Slipway writes today's date, so only a date's form counts. */
const undated = (line: string): string =>
  line.replace(ANY_DATE, (date) => date.replace(/\d{4}/, "Y").replace(/\d+(st|nd|rd|th)?|[a-z]{3,}/gi, "x")).trimEnd();

const unnumbered = (line: string): string => line.replace(/\d+/g, "0");

/** The lines of `all` that `others` lacks, or has fewer times. */
function without(all: string[], others: string[], key = undated): string[] {
  const left = new Map<string, number>();
  for (const line of others.map(key)) left.set(line, (left.get(line) ?? 0) + 1);
  return all.filter((line) => {
    const count = left.get(key(line)) ?? 0;
    left.set(key(line), count - 1);
    return count <= 0 && line.trim() !== "";
  });
}

const isSame = (a: Buffer | null, b: Buffer | null): boolean => (a && b ? a.equals(b) : a === b);

export function compareFile(file: Versions, tags: Tag[], proposal: Proposal): Difference[] {
  const { path, before, theirs, ours } = file;
  if (isSame(theirs, ours)) return [];
  const [old, real, made] = [linesOf(before), linesOf(theirs), linesOf(ours)];
  const lines = { theirs: without(real, made), ours: without(made, real) };
  const differs = (what: string, mend: string | null, shown = lines): Difference[] => [{ path, what, ...shown, mend }];
  const none = { theirs: [], ours: [] };
  const isLog = isChangelog(path) || proposal.documents.some(({ changelog }) => changelog?.path === path);

  if (isSame(before, theirs) && !ours) return differs("Slipway would have removed it, and you did not", null, none);
  if (isSame(before, theirs))
    return isLog
      ? differs(`Slipway would have ${before ? "edited" : "started"} it`, "changelog: false", none)
      : differs("Slipway would have changed it, and you did not", `version: { files: ["!${path}"] }`);
  if (isSame(before, ours)) {
    // The setting names one file for the whole repository, so it cannot mend a package's.
    const isOnly = proposal.release.packages.every((each) => each.path === "");
    if (isLog) return differs("Slipway would have left it alone", isOnly ? `changelog: ${path}` : null, none);
    if (!theirs) return isFragment(path) ? differs("Slipway would have kept it", null, none) : [];
    // Whatever else came with the release commit is no part of making a release.
    const numbered = new Set(lines.ours.map(unnumbered));
    const versioned = lines.theirs.filter((line) => namesVersion(line, tags) || numbered.has(unnumbered(line)));
    if (versioned.length === 0 && !BUILT.test(path)) return [];
    const isPlain = lines.theirs.every((line) => namesVersion(line, tags)) && !BUILT.test(path) && before !== null;
    const mend = isPlain ? `version: { files: [${path}] }` : "version: { command: … }";
    return differs("Slipway would have left it alone", mend, { theirs: versioned, ours: [] });
  }
  if (isLog) return compareChangelog(path, without(real, old, String), without(made, old, String), tags, proposal);
  if (!ours || !theirs) return differs(`Slipway would have ${ours ? "kept" : "removed"} it`, null, none);
  const differing = [...lines.theirs, ...lines.ours];
  // People often update their dependencies as they release.
  const counts = LOCK.test(path) ? differing.filter((line) => namesVersion(line, tags)) : differing;
  return counts.length > 0 ? differs("Slipway's edit differs", "version: { command: … }") : [];
}

/** People word entries in their own way, so those are compared only by the changes that they cite. */
function compareChangelog(path: string, real: string[], made: string[], tags: Tag[], proposal: Proposal): Difference[] {
  const frameOf = (lines: string[]): string[] =>
    lines.filter((line) => !ENTRY.test(line) && !/^\s{2}/.test(line) && namesVersion(line, tags));
  const frames = { theirs: without(frameOf(real), frameOf(made)), ours: without(frameOf(made), frameOf(real)) };
  const citedIn = (lines: string[]) => {
    const text = lines.join("\n");
    const words = new Set(
      [...text.matchAll(/(?:#|\/pull\/)(\d+)|\b([0-9a-f]{7})/g)].map(([, pr, sha]) => sha ?? `#${pr}`),
    );
    return proposal.release.changes.filter(
      ({ id, commits }) => words.has(id) || commits.some((sha) => words.has(sha.slice(0, 7))),
    );
  };
  const [theirs, ours] = [citedIn(real), citedIn(made)];
  const left = new Set(proposal.leftOut.map(({ id }) => id));
  const missing = theirs.filter((change) => !ours.includes(change) && (left.has(change.id) || ours.length > 0));
  // Where most entries cite nothing, that says nothing about which changes they are for.
  const citesAll = theirs.length > 0 && theirs.length * 2 >= real.filter((line) => /^[-*+] /.test(line)).length;
  const extra = citesAll ? ours.filter((change) => !theirs.includes(change)) : [];
  const titles = (changes: typeof theirs): string[] => changes.map(({ id, title }) => `${id} ${title}`);
  const ids = (changes: typeof theirs): string =>
    listSome(
      changes.map(({ id }) => id),
      3,
    );
  const differences: (Difference | false)[] = [
    frames.theirs.length + frames.ours.length > 0 && {
      path,
      what: "the heading or its link differs",
      ...frames,
      mend: null,
    },
    missing.length > 0 && {
      ...{ path, what: `Slipway would have left out ${ids(missing)}`, theirs: titles(missing), ours: [] },
      mend: including(missing),
    },
    extra.length > 0 && {
      ...{ path, what: `Slipway would also have listed ${ids(extra)}`, theirs: [], ours: titles(extra) },
      mend: extra.some(({ wanted }) => wanted) ? "changes: { exclude: […] }" : null,
    },
  ];
  return differences.filter((difference) => difference !== false);
}

function including(changes: Change[]): string | null {
  const topics = TOPICS.filter((topic) => changes.some(({ skipped }) => says(skipped, `skip.${topic}`)));
  return topics.length > 0 ? `changes: { include: [${topics.join(", ")}] }` : null;
}
