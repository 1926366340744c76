// package-lock.json and npm-shrinkwrap.json.
import { isTooDeep, jsonProblem } from "../parsers.ts";
import type { LockEdits, NewRange, NewVersion, Splice } from "./types.ts";

export async function editNpmLock(text: string, versions: NewVersion[], ranges: NewRange[]): Promise<LockEdits> {
  const { visit } = await import("jsonc-parser");
  const wanted = new Map<string, string>();
  const want = (keys: string[], value: string) => wanted.set(keys.join("\0"), value);
  for (const { folder, to } of versions) {
    want(["packages", folder, "version"], to);
    if (!folder) want(["version"], to);
  }
  for (const { dependent, folder, field, name, isInstalled, to } of ranges) {
    want(["packages", folder, field, name], to);
    // Version 2 of the format repeats the ranges for npm 6.
    if (dependent && isInstalled && /"lockfileVersion": 2\b/.test(text.slice(0, 1000)))
      want(["dependencies", dependent, "requires", name], to);
  }

  const splices: Splice[] = [];
  // A single package stands at the top of a file that may be huge, and a visitor has no way to stop but to throw.
  const stop = new Error("found");
  try {
    visit(text, {
      onLiteralValue(value: unknown, offset, length, _line, _column, pathOf) {
        const next = wanted.get(pathOf().join("\0"));
        if (next === undefined || typeof value !== "string") return;
        splices.push({ at: offset + 1, value: text.slice(offset + 1, offset + length - 1), text: next });
        if (splices.length === wanted.size) throw stop;
      },
    });
  } catch (error) {
    if (error !== stop && !isTooDeep(error)) throw error;
  }
  return { splices, problem: splices.length === wanted.size ? null : jsonProblem(text) };
}
