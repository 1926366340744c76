// The commit that follows a release in projects that work on 1.5.0-SNAPSHOT or 1.5.0.dev0.
import { git } from "../../base/git.ts";
import { readFiles } from "../../base/tree.ts";
import { compareNumbers, isStable, parseVersion, type Version } from "../../history/version.ts";
import { say } from "../../messages/say.ts";
import { leadOf } from "../../record/packages.ts";
import type { FileEdit, NextVersion } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { isChangelogName } from "../changelog/find.ts";
import { applyEdit, editFromContents } from "../edit.ts";
import { diffLines } from "../line-diff.ts";
import { BRANCH } from "./learn/follow.ts";
import { PROSE } from "./learn/rules.ts";
import { allIn, DOTTED } from "./learn/slots.ts";
import { isDevelopment, numbersAfter, renumbered } from "./numbers.ts";

// A changelog's commit or a merge may come between a tag and the commit that follows it.
const NEAREST_COMMITS = 3;
/** A development version that is the same after every release. */
const STAND_IN = /(?<![\w.]|\d-)(HEAD|main|master|trunk|develop|dev)-SNAPSHOT\b/i;

/** How an earlier release was followed. */
interface Precedent {
  tag: string;
  released: Version;
  development: Version;
  subject: string;
  paths: string[];
}

/** The commit that follows the release, where earlier releases had one. `edits` are the release commit's. */
export async function planNextVersion(
  dir: string,
  release: Release,
  settings: RepoSettings,
  edits: FileEdit[],
): Promise<NextVersion | null> {
  const lead = leadOf(release);
  const version = parseVersion(lead.version);
  const bumps = edits.filter(({ path, action }) => action === "change" && !isChangelogName(path));
  if (settings.version.learn === false || !version || isDevelopment(lead.version)) return null;
  const reopened = (numbers: number[]): Promise<FileEdit[]> =>
    reopenFiles(dir, release.commit, bumps, version, numbers);
  const [current] = bumps.flatMap(({ diff }) => versionsIn(diff, "-")).filter(({ text }) => isDevelopment(text));
  const [standIn] = bumps.flatMap(({ diff }) => linesOf(diff, "-")).flatMap((line) => STAND_IN.exec(line)?.[0] ?? []);
  // That it is there again shows the habit, even where releases are tagged beside the branch and no commit follows.
  if (standIn && !current && lead.previous?.tag) {
    const [why, back] = [say("learn.as_in", { tag: lead.previous.tag }), await reopened(version.numbers)];
    if (back.length > 0) return { version: standIn, message: `Go back to ${standIn}`, why, edits: back };
  }

  // Without a development version to take out, the last release was not followed by one.
  if (!current) return null;
  const precedent =
    (await precedentOf(dir, lead.previous, release.commit)) ??
    (await precedentOf(dir, lead.beforePrevious, release.commit));
  if (!precedent) return null;

  // A patch that is cut from 1.5.0-SNAPSHOT leaves 1.5.0 still to come.
  const numbers =
    compareNumbers(current, version) > 0
      ? current.numbers
      : numbersAfter(version, precedent.released, precedent.development);
  const next = renumbered(precedent.development.text, numbers);
  const nextEdits = await reopened(numbers);
  // Half of that commit would leave the project with two versions.
  const left = new Set(bumps.map(({ path }) => path));
  for (const { path } of nextEdits) left.delete(path);
  const isLeft = (path: string): boolean => left.has(path) && !PROSE.test(path);
  if (nextEdits.length === 0 || precedent.paths.some(isLeft)) return null;
  const message = messageLike(precedent, next, numbers, lead.version);
  return { version: next, message, why: say("learn.as_in", { tag: precedent.tag }), edits: nextEdits };
}

const linesOf = (diff: string, sign: "+" | "-"): string[] => diff.split("\n").filter((line) => line.startsWith(sign));

const versionsIn = (diff: string, sign: "+" | "-"): Version[] =>
  linesOf(diff, sign).flatMap((line) => allIn(line, DOTTED).flatMap(([text]) => parseVersion(text) ?? []));

async function precedentOf(
  dir: string,
  earlier: { version: string | null; tag: string | null; commit: string } | null,
  head: string,
): Promise<Precedent | null> {
  const released = parseVersion(earlier?.version ?? "");
  if (!earlier?.tag || !released) return null;
  const since = await git(dir, ["rev-list", "--ancestry-path", "--reverse", `${earlier.commit}..${head}`, "--"]);
  const nearest = since.split("\n").filter(Boolean).slice(0, NEAREST_COMMITS);
  const show = ["diff-tree", "--stdin", "-p", "-U0", "--no-ext-diff", "--format=%x00%s", "--", ":/"];
  for (const commit of (await git(dir, show, { input: `${nearest.join("\n")}\n` })).split("\0")) {
    const development = commit
      .split(/^@@/m)
      .filter((hunk) => versionsIn(hunk, "-").some((old) => compareNumbers(old, released) === 0))
      .flatMap((hunk) => versionsIn(hunk, "+"))
      .find((next) => isDevelopment(next.text) && compareNumbers(next, released) >= (isStable(released) ? 1 : 0));
    const paths = Array.from(commit.matchAll(/^\+\+\+ b\/([^\t\n]+)/gm), ([, path = ""]) => path);
    if (development) return { tag: earlier.tag, released, development, subject: commit.split("\n", 1)[0] ?? "", paths };
  }
  return null;
}

async function reopenFiles(
  dir: string,
  commit: string,
  bumps: FileEdit[],
  version: Version,
  numbers: number[],
): Promise<FileEdit[]> {
  const changes = new Map(bumps.map((edit) => [edit.path, edit]));
  return (await readFiles(dir, commit, [...changes.keys()])).flatMap(({ path, bytes }) => {
    const edit = changes.get(path);
    const released = edit && applyEdit(bytes, edit);
    const after = released && reopen(bytes, released, version, numbers);
    return after && !after.equals(released) ? editFromContents(path, released, after) : [];
  });
}

/** Where the release took out a development version, puts in the next. A README keeps the released one. */
function reopen(before: Buffer, released: Buffer, version: Version, numbers: number[]): Buffer {
  const isReleased = (text: string): boolean => {
    const found = parseVersion(text);
    return found !== null && compareNumbers(found, version) === 0;
  };
  const reopenLine = (line: string, old = ""): string => {
    const was = allIn(old, DOTTED).map(([text]) => text);
    if (was.length === 0 && BRANCH.test(old) && line.includes(version.text)) return old;
    let index = 0;
    return line.replace(new RegExp(DOTTED.source, "gi"), (text) => {
      const earlier = was[index++] ?? "";
      return isDevelopment(earlier) && earlier !== text && isReleased(text) ? renumbered(earlier, numbers) : text;
    });
  };
  const lines = diffLines(before, released).flatMap(({ kept, removed, added }) => [
    ...kept,
    ...(removed.length === added.length ? added.map((line, index) => reopenLine(line, removed[index])) : added),
  ]);
  return Buffer.from(lines.join(""), "latin1");
}

/** The earlier subject, with today's versions and without its pull request, unless it was about something else. */
function messageLike(
  { subject, released, development }: Precedent,
  next: string,
  numbers: number[],
  now: string,
): string {
  if (!/version|dev|snapshot|next|bump|\d\.\d/i.test(subject)) return `Start ${next}`;
  return subject.replace(/ \(#\d+\)$/, "").replace(new RegExp(DOTTED.source, "gi"), (text) => {
    const found = parseVersion(text);
    if (isDevelopment(text)) return next;
    if (found && compareNumbers(found, development) === 0) return numbers.join(".");
    return text === released.text ? now : text;
  });
}
