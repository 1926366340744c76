import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { git } from "../../base/git.ts";
import { addTo } from "../../base/groups.ts";
import { type Listing, readFiles } from "../../base/tree.ts";
import { isChangelog } from "../paths.ts";
import { partsOf, withoutComments } from "./parts.ts";

/** Settings may name any folder, but people put one of these words in its path. */
const SUGGESTIVE = /change(?!set)|news|fragment|release|upcoming|history|relnote/i;
const USUAL_NAME =
  /^[._]?((change(log)?s?|news|release[-_]?notes)([-_.]?(d|fragments|entries))?|unreleased|upcoming)$/i;
const FURNITURE =
  /^[._]|^(readme|index|contributing|agents|claude)\b|^[^.]*template[^.]*\.(\w+\.)?(j2|jinja2?)$|^template\b/i;
const RELEASE_NOTES = /^(\D*[-_ ])?v?\d+[._-]\d+([._-](\d+|x))?([-.]?(a|b|rc|alpha|beta)\.?\d*)?(\.\w{2,3})?$/i;
const DELETIONS_READ = 5;

const known = new WeakMap<Listing, Map<string, string[]>>();

/** The files that could be fragments, by their folders. It is worked out once for all packages. */
export function suspectsIn(listing: Listing): Map<string, string[]> {
  const folders = known.get(listing) ?? new Map<string, string[]>();
  if (known.has(listing)) return folders;
  known.set(listing, folders);
  for (const path of listing.paths.filter((each) => SUGGESTIVE.test(each))) {
    const { dir: folder, base } = posix.parse(path);
    if (!SUGGESTIVE.test(folder) || FURNITURE.test(base)) continue;
    addTo(folders, folder, path);
  }
  return folders;
}

/** Whether a folder stands where a package would keep fragments that no settings name. */
export function isUsualPlace(folder: string, base: string): boolean {
  const steps = posix.relative(`/${base}`, `/${folder}`).split("/");
  return steps.every((step, i) => USUAL_NAME.test(step) || (i === 0 && steps.length > 1 && /^docs?$/.test(step)));
}

/**
 * Those of one folder's files that are fragments, going by history alone: one of `revisions` deleted files like them and
 * put their words into a changelog. What that commit left in the folder belongs there.
 */
export async function provenFragments(dir: string, revisions: string, paths: string[]): Promise<string[]> {
  const likely = paths.filter((path) => !RELEASE_NOTES.test(posix.basename(path)) && !isChangelog(path));
  if (!likely[0]) return [];
  const folder = posix.dirname(likely[0]);
  const log = ["log", `-${DELETIONS_READ}`, "--format=%H", "--diff-filter=D", "--no-renames", "--no-follow", revisions];
  for (const sha of (await git(dir, [...log, "--", `:(top,literal)${folder}`])).split("\n").filter(Boolean)) {
    const taken = await takenIn(dir, sha, folder);
    if (taken.length === 0) continue;
    const left = new Set((await readFiles(dir, sha, likely)).map(({ path }) => path));
    const formats = new Set(taken.map(formatOf));
    return likely.filter((path) => !left.has(path) && formats.has(formatOf(path)));
  }
  return [];
}

/** The extension, unless it is a type, as in `12.bugfix`. */
const formatOf = (path: string): string => /\.(md|rst|txt|json|ya?ml|toml|png|html|js|py|sh)$/.exec(path)?.[1] ?? "";

/** The files of `folder` that a commit deleted, if it wrote most of them into a changelog. A move is no deletion. */
async function takenIn(dir: string, sha: string, folder: string): Promise<string[]> {
  const touched = async (filter: string): Promise<string[]> =>
    (
      await git(dir, ["diff-tree", "-r", "-z", "-M100%", "--name-only", `--diff-filter=${filter}`, `${sha}^`, sha])
    ).split("\0");
  const [deleted, written] = await Promise.all([touched("D"), touched("AM")]);
  const gone = deleted.filter((path) => posix.dirname(path) === folder && !RELEASE_NOTES.test(posix.basename(path)));
  const [fragments, changelogs] = await Promise.all([
    readFiles(dir, `${sha}^`, gone),
    readFiles(dir, sha, written.filter(isChangelog)),
  ]);
  const said = changelogs.map(({ bytes }) => wordsOf(decodeText(bytes)).join(" ")).join("\n");
  const openings = fragments.flatMap(({ path, bytes }) => {
    const words = wordsOf(partsOf(withoutComments(path, decodeText(bytes)))[0]?.text ?? "");
    return words.length > 1 ? words.slice(0, 8).join(" ") : [];
  });
  return openings.filter((opening) => said.includes(opening)).length * 2 > openings.length ? gone : [];
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];
