// Keeps release-please's manifest and marked lines in step, so that a project can use both tools.
import { tryGit } from "../../base/git.ts";
import { parseVersion } from "../../history/version.ts";
import { say } from "../../messages/say.ts";
import type { Bumped, Release } from "../../record/release.ts";
import { DATE, formatDateLike } from "../changelog/dates.ts";
import { isChangelogName } from "../changelog/find.ts";
import type { Replacement } from "../types.ts";
import { type Line, linesIn } from "./learn/follow.ts";
import { allIn, DOTTED } from "./learn/slots.ts";
import { belongsTo, spelledFor } from "./numbers.ts";
import { readSetups, SAMPLES } from "./release-please-setup.ts";
import { foldersOf, type OpenTree, type TextFile } from "./tree.ts";

// In quotes it is only being talked about.
const MARKER = /(?<![`"'])x-release-please-(start-)?(version-date|version|major|minor|patch|date|end)\b/;
const PARTS = ["major", "minor", "patch"];

export async function releasePleaseReplacements(
  dir: string,
  tree: OpenTree,
  release: Release,
  date: string,
): Promise<Replacement[]> {
  const [setups, marked] = await Promise.all([
    readSetups(tree, release.branch),
    markedFiles(dir, tree, release.commit),
  ]);
  const released = new Map(release.packages.map((bumped) => [bumped.path || ".", bumped]));
  const entries = setups.flatMap(({ entries }) => entries);
  // A repository with plain tags may keep its only package in a folder, such as Go's `v2`.
  const [whole, [sole, ...others]] = [released.get("."), entries.filter(({ isFromRoot }) => isFromRoot)];
  if (whole && sole && others.length === 0 && sole.place.value === whole.previous?.version)
    released.set(sole.folder, whole);
  const inManifest = entries.flatMap(({ folder, place, isCertain }) => {
    const bumped = released.get(folder);
    const isOurs = bumped && (isCertain || place.value === bumped.previous?.version);
    return isOurs ? { ...place, text: bumped.version } : [];
  });
  const folders = new Set([...released.keys(), ...entries.map(({ folder }) => folder)]);
  const listed = new Map(setups.flatMap(({ extraFiles }) => extraFiles));
  const inLines = marked.flatMap((file) => {
    const owner = listed.get(file.path) ?? foldersOf(file.path).find((folder) => folders.has(folder)) ?? ".";
    const bumped = released.get(owner);
    const isListed = listed.has(file.path);
    if (!bumped || (!isListed && (SAMPLES.test(file.path) || isChangelogName(file.path)))) return [];
    return markedIn(file, bumped, date, isListed);
  });
  return [...inManifest, ...inLines];
}

async function markedFiles(dir: string, tree: OpenTree, commit: string): Promise<TextFile[]> {
  // The search reads every file, and a project that Changesets releases has no use for it.
  if (tree.paths.includes(".changeset/config.json")) return [];
  const { stdout } = await tryGit(dir, ["grep", "-lzIF", "--full-name", "x-release-please-", commit, "--", ":/"]);
  const names = stdout.toString().split("\0");
  return tree.read(names.map((name) => name.slice(commit.length + 1)));
}

/** A file that is not listed may only be showing how markers are written, so there the value must be the package's. */
function markedIn({ path, text }: TextFile, bumped: Bumped, date: string, isListed: boolean): Replacement[] {
  const [previous, next] = [bumped.previous?.version ?? "", bumped.version].map(parseVersion);
  const why = say("learn.marked");
  return markedLines(text).flatMap(({ line, scope }) => {
    const replacing = (match: RegExpExecArray, written: string): Replacement[] => [
      { path, at: line.at + match.index, value: match[0], text: written, why },
    ];
    const place = PARTS.indexOf(scope);
    const number = place >= 0 && /(?<!\d)\d+\b/.exec(line.text);
    if (number && (isListed || !previous || Number(number[0]) === previous.numbers[place]))
      return replacing(number, String(next?.numbers[place] ?? 0));
    const version = (scope.startsWith("version") ? allIn(line.text, DOTTED) : []).find(
      ([value]) => belongsTo(bumped, value, true) || (isListed && value.split(".").length > 2),
    );
    const day = scope.endsWith("date") && DATE.exec(line.text);
    return [
      ...(version ? replacing(version, spelledFor(path, bumped.version)) : []),
      ...(day ? replacing(day, formatDateLike([day[0]], date)) : []),
    ];
  });
}

/** The lines that have a marker, or stand in a block, and what it says they hold. */
function markedLines(text: string): { line: Line; scope: string }[] {
  let block: string | undefined;
  return linesIn(text).flatMap((line) => {
    const [, opens, named] = MARKER.exec(line.text) ?? [];
    if (opens || named === "end") block = opens && named;
    const scope = named ?? block;
    return scope && !opens ? { line, scope } : [];
  });
}
