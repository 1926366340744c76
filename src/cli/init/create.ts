import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { messageOf, ReleaseError } from "../../base/errors.ts";

/** Says what became of the file. */
export function create(file: string, text: string): string {
  const shown = (path: string): string => relative(process.cwd(), path);
  // A new .yml would hide a .yaml.
  const existing = [file, file.replace(/\.yml$/, ".yaml")].find(existsSync);
  if (existing) return `Kept ${shown(existing)}, which was already there.`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
    return `Wrote ${shown(file)}.`;
  } catch (error) {
    throw new ReleaseError("bad_file", {
      problem: `${shown(file)} cannot be written (${messageOf(error)}).`,
      fix: "Mend that, and run `slipway init` again: it keeps the files that are there.",
    });
  }
}
