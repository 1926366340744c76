import type { Said } from "../base/said.ts";
import type { Change, Fragment } from "../record/release.ts";
import type { Range } from "./range.ts";

/** The fragments that wait for a package's release, and its changes as those describe them. */
export async function readNews(
  _dir: string,
  _range: Range,
  changes: Change[],
): Promise<{ fragments: Fragment[]; changes: Change[]; warnings: Said[] }> {
  return { fragments: [], changes, warnings: [] };
}
