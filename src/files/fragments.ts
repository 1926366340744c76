import type { PackageRelease } from "../record/packages.ts";
import type { FileEdit } from "../record/proposal.ts";
import type { Release } from "../record/release.ts";
import type { Reading } from "./changelog/reading.ts";
import type { ChangelogEntry } from "./types.ts";

/** What a release's fragments put in place of the usual parts of its section, as lines. */
export interface FragmentSection {
  body: string[];
  heading?: string[];
  /** For a file that is new. */
  preamble?: string[];
}

/** Null for a release that is not made of fragments. `added` are entries for changes that have none. */
export async function fragmentSection(
  _dir: string,
  _reading: Reading,
  _release: PackageRelease,
  _added: ChangelogEntry[],
): Promise<FragmentSection | null> {
  return null;
}

/** What the release commit does to the fragments themselves. */
export async function fragmentEdits(_dir: string, _release: Release): Promise<FileEdit[]> {
  return [];
}
