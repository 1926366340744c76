// The places where ecosystems without a reader of their own keep the version, for when history does not show them.
import { posix } from "node:path";
import { say } from "../../messages/say.ts";
import { declaredIn, isUsualPlace } from "../../packages/stated.ts";
import type { Bumped } from "../../record/release.ts";
import type { Replacement } from "../types.ts";
import { linesIn } from "./learn/follow.ts";
import { spelledFor } from "./numbers.ts";
import type { OpenTree, TextFile } from "./tree.ts";

const OWN_GEM = /^PATH\r?\n {2}remote: \.[./]*\r?\n {2}specs:\r?\n {4}([\w.-]+) \(([\d.]+)\)\r?\n(?! {4}\S)/m;

/** Each file must declare the previous version exactly, and only once. */
export async function usualReplacements(tree: OpenTree, packages: Bumped[]): Promise<Replacement[]> {
  const owners = new Map(packages.flatMap((bumped) => usualFilesOf(tree, bumped).map((path) => [path, bumped])));
  const files = await tree.read([...owners.keys()]);
  const declared = files.flatMap((file) => bumpedIn(file, owners.get(file.path)));
  const gems = new Set(declared.filter(({ path }) => /\.(rb|gemspec)$/.test(path)).map(({ path }) => owners.get(path)));
  const locked = files.flatMap((file) => {
    const bumped = owners.get(file.path);
    return bumped && gems.has(bumped) && isGemLock(file.path) ? lockedIn(file, bumped.version) : [];
  });
  return [...declared, ...locked];
}

const isGemLock = (path: string): boolean => posix.basename(path) === "Gemfile.lock";

const usualFilesOf = (tree: OpenTree, { path: folder }: Bumped): string[] =>
  tree.under(folder).filter((path) => {
    const name = folder ? path.slice(folder.length + 1) : path;
    return isUsualPlace(name) || name === "Gemfile.lock";
  });

function bumpedIn({ path, text }: TextFile, bumped: Bumped | undefined): Replacement[] {
  const found = declaredIn(path, text);
  if (!found || !bumped?.previous?.version) return [];
  const isTuple = found.value.startsWith("(");
  const spelled = (version: string): string =>
    isTuple ? `(${version.split(/\D/, 3).join(", ")})` : spelledFor(path, version);
  if (found.value !== spelled(bumped.previous.version)) return [];
  return [{ ...found, path, text: spelled(bumped.version), why: say("learn.usual") }];
}

/** Bundler refuses a frozen lock that has another version of the gem itself. It respells a prerelease in its own way. */
export function lockedIn({ path, text }: TextFile, version: string): Replacement[] {
  const [, name, value] = OWN_GEM.exec(text) ?? [];
  if (!name || !value || !/^[\d.]+$/.test(version)) return [];
  return linesIn(text)
    .filter((line) => line.text === `${name} (${value})`)
    .map((line) => ({ path, at: line.at + name.length + 2, value, text: version, why: say("learn.usual") }));
}
