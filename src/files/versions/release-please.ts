// Keeps release-please's manifest and marked lines in step, so that a project can use both tools.
import { posix } from "node:path";
import { tryGit } from "../../base/git.ts";
import { parseVersion } from "../../history/version.ts";
import { say } from "../../messages/say.ts";
import { entriesAt, textsAt, type Value } from "../../packages/document.ts";
import { parseJson } from "../../packages/parsers.ts";
import type { Bumped, Release } from "../../record/release.ts";
import { DATE, formatDateLike } from "../changelog/dates.ts";
import { isChangelogName } from "../changelog/find.ts";
import type { Replacement } from "../types.ts";
import { type Line, linesIn } from "./learn/follow.ts";
import { allIn, DOTTED } from "./learn/slots.ts";
import { belongsTo, spelledFor } from "./numbers.ts";
import { foldersOf, type OpenTree, type TextFile } from "./tree.ts";

const MANIFEST = /^([^/]+\/)?\.?release-please-manifest\.json$/;
const CONFIG = /^([^/]+\/)?\.?release-please-config\.json$/;
// In quotes it is only being talked about.
const MARKER = /(?<![`"'])x-release-please-(start-)?(version-date|version|major|minor|patch|date|end)\b/;
const SAMPLES = /(^|\/)(\w*fixtures?\w*|testdata|\w*snapshots\w*|node_modules|vendor)\//i;
const USUAL_HOMES = [".", ".github"];
const PARTS = ["major", "minor", "patch"];

export async function releasePleaseReplacements(
  dir: string,
  tree: OpenTree,
  release: Release,
  date: string,
): Promise<Replacement[]> {
  const [manifest, config, marked] = await Promise.all([
    readJson(tree, MANIFEST),
    readJson(tree, CONFIG),
    markedFiles(dir, tree, release.commit),
  ]);
  const released = new Map(release.packages.map((bumped) => [bumped.path || ".", bumped]));
  // A manifest in another folder counts only if it is about that folder. Otherwise it is an example's.
  const home = posix.dirname(manifest?.path ?? "");
  const entries = (manifest ? entriesAt(manifest.root) : []).filter(
    ([key]) => USUAL_HOMES.includes(home) || key === home,
  );
  // A repository with plain tags may keep its only package in a folder, such as Go's `v2`.
  const whole = entries.length === 1 ? released.get(".") : undefined;
  for (const [folder, { found }] of entries)
    if (found && found.value === whole?.previous?.version) released.set(folder, whole);
  const inManifest = entries.flatMap(([folder, { found }]) => {
    const version = released.get(folder)?.version;
    return manifest && found && version ? { ...found, path: manifest.path, text: version } : [];
  });
  const folders = new Set([...released.keys(), ...entries.map(([folder]) => folder)]);
  const listed = config ? extraFiles(config.root) : new Map<string, string>();
  const inLines = marked.flatMap((file) => {
    const owner = listed.get(file.path) ?? foldersOf(file.path).find((folder) => folders.has(folder)) ?? ".";
    const bumped = released.get(owner);
    const isListed = listed.has(file.path);
    if (!bumped || (!isListed && (SAMPLES.test(file.path) || isChangelogName(file.path)))) return [];
    return markedIn(file, bumped, date, isListed);
  });
  return [...inManifest, ...inLines];
}

async function readJson(tree: OpenTree, name: RegExp): Promise<{ path: string; root: Value } | null> {
  const paths = tree.paths.filter((path) => name.test(path) && !SAMPLES.test(path));
  const usual = paths.filter((path) => USUAL_HOMES.includes(posix.dirname(path)));
  const [file] = await tree.read(usual.length > 0 ? usual : paths);
  if (!file) return null;
  const { root, problem } = await parseJson(file.text);
  if (problem) tree.unreadable(file.path, problem);
  return { path: file.path, root };
}

async function markedFiles(dir: string, tree: OpenTree, commit: string): Promise<TextFile[]> {
  // The search reads every file, and a project that Changesets releases has no use for it.
  if (tree.paths.includes(".changeset/config.json")) return [];
  const { stdout } = await tryGit(dir, ["grep", "-lzIF", "--full-name", "x-release-please-", commit, "--", ":/"]);
  const names = stdout.toString().split("\0");
  return tree.read(names.map((name) => name.slice(commit.length + 1)));
}

/** The folder of the package that lists each file. */
function extraFiles(config: Value): Map<string, string> {
  const files = entriesAt(config, "packages").flatMap(([folder, own]) =>
    [config, own]
      .flatMap((settings) => [...textsAt(settings, "extra-files"), ...textsAt(settings, "extra-files", "path")])
      .map((path) => [path.startsWith("/") ? path.slice(1) : posix.join(folder, path), folder] as const),
  );
  return new Map(files);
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
    const number = place >= 0 && /\d+\b/.exec(line.text);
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
