import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { type CommittedFile, listFiles, readAt, readFiles } from "../../base/tree.ts";
import { spentAmong } from "../../history/insight.ts";
import { isPromotion } from "../../record/packages.ts";
import type { FileEdit } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { editFromContents } from "../edit.ts";

const PRE_STATE = ".changeset/pre.json";

interface PreState {
  mode?: string;
  /** Only version 2 of changesets has these two. */
  changesets?: string[];
  initialVersions?: Record<string, string>;
}

const removal = ({ path, bytes }: CommittedFile): FileEdit => editFromContents(path, bytes, null);

/** Removes a release's fragments. In changesets' pre mode they are kept for the stable release. */
export async function removeFragments(dir: string, release: Release): Promise<FileEdit[]> {
  const written = new Set([
    ...release.packages.flatMap(({ fragments }) => fragments),
    ...spentAmong(release.fragments, release.changes).map(({ path }) => path),
  ]);
  // One that bumps a package which is not released now has to wait for it.
  const spent = release.fragments.filter(
    ({ path, tool, bumps }) =>
      written.has(path) || (tool === "changesets" && Object.values(bumps).every((bump) => bump === "none")),
  );
  const pathsOf = (wanted: string): string[] => [
    ...new Set(spent.flatMap(({ tool, path }) => (tool === wanted ? path : []))),
  ];
  const { paths } = await listFiles(dir, release.commit);
  const [news, changesets, before] = await Promise.all([
    readFiles(dir, release.commit, pathsOf("news")),
    readFiles(dir, release.commit, pathsOf("changesets")),
    paths.includes(PRE_STATE) ? readAt(dir, release.commit, PRE_STATE) : null,
  ]);
  const removals = news.map(removal);
  if (!before) return [...removals, ...changesets.map(removal)];
  const state: PreState = JSON.parse(decodeText(before));
  if (state.mode === "exit" || isPromotion(release))
    return [...removals, ...changesets.map(removal), removal({ path: PRE_STATE, bytes: before })];
  if (!state.changesets) return [...removals, ...changesets.flatMap(moveToPre)];
  if (changesets.length === 0) return removals;
  const used = new Set([...state.changesets, ...changesets.map(({ path }) => posix.basename(path, ".md"))]);
  const initialVersions = { ...state.initialVersions, ...(await newVersions(dir, release, state)) };
  const after = { ...state, initialVersions, changesets: [...used].sort() };
  return [...removals, editFromContents(PRE_STATE, before, writtenLike(before, after))];
}

function moveToPre(file: CommittedFile): FileEdit[] {
  const { dir: folder, base } = posix.parse(file.path);
  return folder.endsWith("/pre") ? [] : [removal(file), editFromContents(`${folder}/pre/${base}`, null, file.bytes)];
}

/** The versions, before this release, of its packages that were made after pre mode began. */
async function newVersions(dir: string, release: Release, state: PreState): Promise<Record<string, string>> {
  const unknown = release.packages.filter(({ name }) => name && !state.initialVersions?.[name]);
  const manifests = unknown.map(({ path }) => posix.join(path, "package.json"));
  const read = (await readFiles(dir, release.commit, manifests)).map(({ bytes }) => JSON.parse(decodeText(bytes)));
  return Object.fromEntries(read.map(({ name, version }) => [name, version]));
}

function writtenLike(before: Buffer, state: PreState): Buffer {
  const text = `${JSON.stringify(state, null, /^[ \t]+/m.exec(before.toString())?.[0] ?? 2)}\n`;
  return Buffer.from(before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}
