import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { decodeText } from "../base/decode.ts";
import { ReleaseError } from "../base/errors.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

function refuse(verb: string, file: string, error: unknown): never {
  const { code = "", message } = error as NodeJS.ErrnoException;
  throw new ReleaseError("bad_file", {
    problem: `${file} cannot be ${verb}: ${CAUSES[code] ?? message}.`,
    fix: "Check the path.",
  });
}

/** A file that the user named. */
export function readNamed(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    return refuse("read", file, error);
  }
}

/** Fails now, and not after the work has been done and paid for. */
export function requireFile(file: string, verb: "read" | "written"): void {
  const path = verb === "read" ? file : dirname(resolve(file));
  try {
    accessSync(path, verb === "read" ? constants.R_OK : constants.W_OK);
  } catch (error) {
    refuse(verb, path, error);
  }
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) refuse(verb, file, { code: "EISDIR" });
}
