// The places where ecosystems without a reader of their own keep the version, for when history does not show them.
import { posix } from "node:path";
import { say } from "../../messages/say.ts";
import type { Bumped } from "../../record/release.ts";
import type { Replacement } from "../types.ts";
import { linesIn } from "./learn/follow.ts";
import { allIn, DOTTED } from "./learn/slots.ts";
import type { OpenTree, TextFile } from "./tree.ts";

const NAMES = ["mix.exs", "pubspec.yaml", "DESCRIPTION", "composer.json", "shard.yml", "Project.toml", "build.zig.zon"];
const ENDINGS = [".podspec", ".gemspec", ".cabal"];
const RUBY_CONSTANT = /^lib\/([^/]+\/){1,2}version\.rb$/;
/** `s.version = "`, `@version "`, `Version: ` and their like. */
const DECLARATION = /^(\w*\.|@|")?version["\s:=']+$/i;
const OWN_GEM = /^PATH\r?\n {2}remote: \.[./]*\r?\n {2}specs:\r?\n {4}([\w.-]+) \(([\d.]+)\)\r?\n(?! {4}\S)/m;

/** Each file must declare the previous version exactly, and only once. */
export async function usualReplacements(tree: OpenTree, packages: Bumped[]): Promise<Replacement[]> {
  const owners = new Map(packages.flatMap((bumped) => usualFilesOf(tree, bumped).map((path) => [path, bumped])));
  const files = await tree.read([...owners.keys()]);
  const declared = files.flatMap((file) => declaredIn(file, owners.get(file.path)));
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
    if (name.includes("/")) return RUBY_CONSTANT.test(name);
    return NAMES.includes(name) || ENDINGS.includes(posix.extname(name)) || isGemLock(name);
  });

function declaredIn({ path, text }: TextFile, bumped: Bumped | undefined): Replacement[] {
  const found = linesIn(text).flatMap((line) =>
    allIn(line.text, DOTTED)
      .filter(({ index }) => DECLARATION.test(line.text.slice(0, index)))
      .map(({ index, 0: value }) => ({ path, at: line.at + index, value })),
  );
  // A second declaration is some dependency's, and there is no telling which.
  const [only] = found.length === 1 ? found : [];
  if (!only || !bumped || only.value !== bumped.previous?.version) return [];
  return [{ ...only, text: bumped.version, why: say("learn.usual") }];
}

/** Bundler refuses a frozen lock that has another version of the gem itself. It respells a prerelease in its own way. */
export function lockedIn({ path, text }: TextFile, version: string): Replacement[] {
  const [, name, value] = OWN_GEM.exec(text) ?? [];
  if (!name || !value || !/^[\d.]+$/.test(version)) return [];
  return linesIn(text)
    .filter((line) => line.text === `${name} (${value})`)
    .map((line) => ({ path, at: line.at + name.length + 2, value, text: version, why: say("learn.usual") }));
}
