// One package in one language, compared between two commits.
import { posix } from "node:path";
import { remembering } from "../base/remember.ts";
import { pathIn, type Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Api } from "../record/api.ts";
import { differenceOf, indexOf, labelOf, mayHold, type Names, survivorOf, wordsOf } from "./difference.ts";
import type { Language } from "./languages.ts";
import { howChanged } from "./signatures.ts";
import type { Blobs, Snapshot } from "./snapshots.ts";
import { type Break, type Span, tracer } from "./trace.ts";
import type { PublicName, ReadSurface } from "./types.ts";

export interface Subject extends Pick<Span, "dir" | "folder" | "from" | "to"> {
  blobsAt(commit: string): Promise<Blobs>;
  snapshot(commit: string, blobs: Blobs): Snapshot;
  changes(): Promise<Span["changes"]>;
}

export type Outcome = Api | { off: Said };

interface Seen {
  names: Names;
  unseen: Said[];
}

const FEW_FILES = 30;

export const onlyUnseen = (...unseen: Said[]): Api => ({ removed: [], changed: [], added: [], unseen });

/** Null when the folder holds no package of that language. */
export async function comparePackage(subject: Subject, language: Language): Promise<Outcome | null> {
  const { folder, from, to } = subject;
  const manifests = language.manifests.map((name) => posix.join(folder, name));
  const blobs = await subject.blobsAt(to);
  if (!manifests.some((path) => blobs.has(path))) return null;
  const { read, whyOff, isSame } = await language.load();
  const tree = subject.snapshot(to, blobs);
  const off = await whyOff(tree, folder);
  if (off) return { off };
  const oldBlobs = await subject.blobsAt(from);
  const differs = (path: string): boolean => blobs.get(path) !== oldBlobs.get(path);
  const matters = (path: string): boolean =>
    manifests.includes(path) || language.sources.test(folder ? path.slice(folder.length + 1) : path);
  const edited = [...new Set([...blobs.keys(), ...oldBlobs.keys()])].filter((path) => differs(path) && matters(path));
  if (edited.length === 0) return onlyUnseen();
  const oldTree = subject.snapshot(from, oldBlobs);
  const wasOff = await whyOff(oldTree, folder);
  const isLittle = edited.length <= FEW_FILES && edited.every((path) => blobs.has(path) && oldBlobs.has(path));
  if (isLittle && !wasOff && (await isSame?.([oldTree, tree], folder, edited))) return onlyUnseen();

  const seenAt = remembering((commit) => look(subject, read, commit, oldBlobs));
  const after = await seenAt(to);
  if (!after || "off" in after) return after;
  const before = wasOff ? null : await seenAt(from);
  if (!before || "off" in before) return onlyUnseen(say("api.new_package", { folder }));
  const blind = [after, before].find(({ names }) => names.all.size === 0);
  if (blind) return onlyUnseen(...(blind.unseen.length > 0 ? blind.unseen : [say("api.empty", { folder })]));

  const { removed, changed, added, doubtful } = differenceOf(before.names, after.names);
  const changes = removed.length + changed.length > 0 ? await subject.changes() : new Map();
  const changeOf = tracer({ ...subject, matters, changes });
  const trace = (symbol: PublicName, how?: Said): Promise<string | null> =>
    changeOf(breakOf(symbol, how, before.names, (commit) => seenAt(commit).catch(() => null)));
  const shown = (symbol: PublicName): Api["added"][number] => ({
    name: labelOf(symbol),
    file: symbol.file,
    path: folder,
  });
  const concerns = (path?: string): boolean => path === undefined || differs(path);
  const api = onlyUnseen(
    ...(doubtful.length > 0 ? [say("api.doubtful", { names: doubtful.map(labelOf) })] : []),
    ...[...after.unseen, ...before.unseen].filter((said) => concerns(pathIn(said))),
  );
  [api.removed, api.changed] = await Promise.all([
    Promise.all(
      removed.map(async ({ symbol, members }) => ({ ...shown(symbol), change: await trace(symbol), members })),
    ),
    Promise.all(changed.map(async ({ symbol, how }) => ({ ...shown(symbol), change: await trace(symbol, how), how }))),
  ]);
  return { ...api, added: added.map(shown) };
}

async function look(
  { folder, blobsAt, snapshot }: Subject,
  read: ReadSurface,
  commit: string,
  oldBlobs: Blobs,
): Promise<Seen | { off: Said } | null> {
  const blobs = await blobsAt(commit);
  const tree = snapshot(commit, blobs);
  const surface = await read(tree, folder);
  if (!surface || "off" in surface) return surface;
  const skipped = [...tree.tooLarge];
  // Any name may have moved into a file that has changed and was not read.
  const open = skipped.some((path) => blobs.get(path) !== oldBlobs.get(path));
  return {
    names: indexOf(open ? { ...surface, open, names: surface.names.map((name) => ({ ...name, open })) } : surface),
    unseen: [...skipped.map((path) => say("api.too_large", { path })), ...surface.unseen],
  };
}

/** A removal, or with `how` a change of parameters. */
function breakOf(
  symbol: PublicName,
  how: Said | undefined,
  before: Names,
  seenAt: (commit: string) => Promise<Seen | { off: Said } | null>,
): Break {
  const parameters = how ? (before.all.get(symbol.name)?.signatures ?? []).flatMap((each) => each.parameters) : [];
  const stem = posix.parse(symbol.file).name;
  return {
    words: [...[symbol.name, stem].flatMap((text) => wordsOf(text).slice(-1)), ...parameters.map(({ name }) => name)],
    async isAt(commit) {
      const seen = await seenAt(commit);
      if (!seen || "off" in seen || seen.names.all.size === 0) return null;
      const now = survivorOf(symbol, seen.names);
      if (!now) return mayHold(seen.names, before, symbol) ? null : true;
      return !!how && howChanged(before.all.get(symbol.name)?.signatures, now.signatures) !== null;
    },
  };
}
