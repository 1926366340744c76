import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { listFiles, readFiles } from "../../base/tree.ts";
import { readNewsSettings } from "../../history/news/settings.ts";
import type { FileEdit } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { editFromContents } from "../edit.ts";
import { hasNews } from "../fragments.ts";
import { removeFragments } from "./removal.ts";

/** What the release commit does to the fragments themselves. `section` is the first package's, from its changelog. */
export async function fragmentEdits(dir: string, release: Release, section?: string): Promise<FileEdit[]> {
  if (release.packages[0].tagged) return [];
  return [...(await removeFragments(dir, release)), ...(section ? await archive(dir, release, section) : [])];
}

/** Changie makes the changelog anew from a file for each version, and would drop a section that has none. */
async function archive(dir: string, release: Release, section: string): Promise<FileEdit[]> {
  const [{ path, version, tag, previous }] = release.packages;
  const settings = hasNews(release) ? await readNewsSettings(dir, release.commit, path) : null;
  if (!settings?.archive) return [];
  const { folder, extension } = settings.archive;
  const fileOf = (name: string): string => posix.join(folder, `${name}.${extension}`);
  const [last] = await readFiles(dir, release.commit, [`v${previous?.version}`, `${previous?.version}`].map(fileOf));
  const isPrefixed = (last ? posix.basename(last.path) : tag).startsWith("v");
  const file = fileOf(isPrefixed ? `v${version}` : version);
  if ((await listFiles(dir, release.commit)).paths.includes(file)) return [];
  const ending = last ? /(?<!\n)\n*$/.exec(decodeText(last.bytes))?.[0] : "\n";
  return [editFromContents(file, null, Buffer.from(section + ending))];
}
