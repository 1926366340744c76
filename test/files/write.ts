import { readOutline } from "../../src/files/changelog/outline.ts";
import { readFor } from "../../src/files/changelog/reading.ts";
import { spliceRelease } from "../../src/files/changelog/splice.ts";
import { applyEdit } from "../../src/files/edit.ts";
import { inEnglish } from "../helpers/release.ts";
import { releaseOf } from "./release.ts";

export const FIX = [{ category: "fixed", markdown: "New fix" }];

/** Writes 1.3.0 into a changelog. `earlier` is that file at the previous tag. */
export async function write(file, { path = "CHANGELOG.md", entries = FIX, earlier = null, ...more } = {}) {
  const [bytes, release] = [Buffer.from(file), releaseOf(more)];
  const before = async () => earlier && readOutline(path, Buffer.from(earlier));
  const reading = await readFor(release, bytes, await readOutline(path, bytes), before);
  const plan = spliceRelease(reading, release, entries, "2026-03-04");
  const after = plan.edit && applyEdit(bytes, plan.edit);
  return { ...inEnglish(plan), bytes: after, text: after?.toString() };
}
