// Lines in one package's manifest that ask for another by name, such as an example app's dependency.
import { posix } from "node:path";
import { canHoldVersion, readManifest } from "../../../packages/manifest.ts";
import { membersOf } from "../../../packages/workspace.ts";
import type { Bumped } from "../../../record/release.ts";
import type { Replacement } from "../../types.ts";
import type { OpenTree } from "../tree.ts";
import type { FileHistory } from "./files.ts";
import { LONGEST_LINE, linesIn } from "./follow.ts";
import { namesPackage, wordsOf } from "./owner.ts";
import type { Rule } from "./rules.ts";
import { allIn, DOTTED } from "./slots.ts";

export const isPin = ({ lesson, path }: FileHistory, { line, slot }: Rule): boolean =>
  canHoldVersion(path) && slot.form !== "part" && namesPackage(lesson, line.slice(0, slot.at));

/** Those of `paths` that belong to the workspace. Whether their ranges move depends on what is released with them. */
export async function inWorkspace(tree: OpenTree, paths: string[]): Promise<Set<string>> {
  const names = new Set(paths.map((path) => posix.basename(path)));
  if (names.size === 0) return new Set();
  const members = [...names].map(async (name) => {
    const files = await tree.read(name === "package.json" ? [name, "pnpm-workspace.yaml"] : [name]);
    const roots = await Promise.all(files.map(({ path, text }) => readManifest(path, text)));
    return membersOf(roots, name, [...new Set(paths.filter((path) => posix.basename(path) === name))]);
  });
  return new Set((await Promise.all(members)).flat());
}

/** `examples/a/package.json` and `examples/b/package.json` are alike. */
const kinOf = (path: string): string => `${posix.dirname(posix.dirname(path))}/*/${posix.basename(path)}`;

const shapeOf = (path: string, head: string, name: string): string => `${kinOf(path)} ${head.replace(name, "*")}`;

/** A new example, or an example of a new package, has no past. It follows those beside it, if it is up to date now. */
export async function pinsBeside(
  tree: OpenTree,
  packages: Bumped[],
  learned: { file: FileHistory; rule: Rule; why: Replacement["why"] }[],
): Promise<Replacement[]> {
  const nested = learned.filter(({ file }) => file.now.path.split("/").length > 2);
  if (nested.length === 0) return [];
  const shapes = new Map(
    nested.map(({ file, rule, why }) => [
      shapeOf(file.now.path, rule.line.slice(0, rule.slot.at), file.lesson.pupil.bumped.name ?? ""),
      why,
    ]),
  );
  const kins = new Set(nested.map(({ file }) => kinOf(file.now.path)));
  const byName = new Map(packages.map((bumped) => [bumped.name, bumped]));
  const files = await tree.read(tree.paths.filter((path) => kins.has(kinOf(path))));
  return files.flatMap(({ path, text }) =>
    linesIn(text)
      .filter((line) => line.text.length <= LONGEST_LINE.code)
      .flatMap((line) =>
        allIn(line.text, DOTTED).flatMap(({ index, 0: value }) => {
          const head = line.text.slice(0, index);
          const [bumped] = wordsOf(head).flatMap((word) => byName.get(word) ?? []);
          const why =
            bumped?.name && bumped.previous?.version === value && shapes.get(shapeOf(path, head, bumped.name));
          return bumped && why ? { path, at: line.at + index, value, text: bumped.version, why } : [];
        }),
      ),
  );
}
