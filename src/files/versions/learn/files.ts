// The files that may have held a release's version, each as it was at the releases around it.

import { addTo } from "../../../base/groups.ts";
import type { Tag } from "../../../history/tags.ts";
import { foldersOf } from "../tree.ts";
import type { Lesson } from "./lessons.ts";
import { wordsOf } from "./owner.ts";
import { mayHold } from "./slots.ts";
import { type Blob, type Comparison, compareTrees, type Difference, readTexts } from "./trees.ts";

// Comparing whole trees for each of many separate releases would cost the square of their number.
const MOST_WHOLE_TREES = 100;

export interface FileHistory {
  lesson: Lesson;
  path: string;
  /** At the lesson's tag. Elsewhere a text is empty if the file was not there. */
  text: string;
  /** Just before the tagged commit. */
  parent: string;
  atTags: Map<Tag, string>;
  /** In the commit that is being released, where it may have moved. */
  now: { path: string; text: string };
}

export async function fileHistories(
  dir: string,
  head: string,
  lessons: Lesson[],
  isWanted: (path: string) => boolean,
): Promise<FileHistory[]> {
  const isCrowded = new Set(lessons.map(({ tag }) => tag.commit)).size > MOST_WHOLE_TREES;
  const against = ({ tag, pupil }: Lesson, other: string): Comparison => ({
    commit: tag.commit,
    other,
    folder: (isCrowded && pupil.folder) || "",
  });
  const parentOf = ({ tag }: Lesson): string => `${tag.commit}^`;
  const tagsOf = ({ older, newer }: Lesson): Tag[] => [...older, ...newer];
  const othersOf = (lesson: Lesson): string[] => [parentOf(lesson), head, ...tagsOf(lesson).map((tag) => tag.commit)];
  const compared = await compareTrees(
    dir,
    lessons.flatMap((lesson) => othersOf(lesson).map((other) => against(lesson, other))),
  );

  // The bump is in the tagged commit, or came since the tag before.
  const bumpsOf = (lesson: Lesson): Difference[] =>
    [parentOf(lesson), lesson.older[0]?.commit].flatMap((other) => (other && compared(against(lesson, other))) || []);
  const changed = [...new Set(lessons.flatMap(bumpsOf))].map(
    (bump) => [bump, [...bump.values()].filter(({ path, other }) => other && isWanted(path))] as const,
  );
  const texts = await readTexts(dir, idsOf(changed.flatMap(([, files]) => files)));
  const isApart = lessons.some(({ pupil }) => pupil.folder !== null);
  const words = new Map(isApart ? Array.from(texts, ([id, text]) => [id, wordsBesideVersions(text)]) : []);
  const indexes = new Map(changed.map(([bump, files]) => [bump, indexOf(files, words)]));
  const suspects = lessons.flatMap((lesson) => {
    const { folder, names } = lesson.pupil;
    const keys = folder === null ? ["/"] : [`${folder}/`, ...names];
    const files = bumpsOf(lesson).flatMap((bump) => keys.flatMap((key) => indexes.get(bump)?.get(key) ?? []));
    const distinct = [...new Map(files.map((file) => [file.path, file])).values()];
    return distinct
      .filter(({ id }) => mayHold(texts.get(id) ?? "", lesson.tag.version))
      .map((file) => ({ lesson, file }));
  });

  const blobAt = (lesson: Lesson, file: Blob, other: string): Blob | null => {
    const difference = compared(against(lesson, other));
    return difference && !difference.has(file.path) ? file : (difference?.get(file.path)?.other ?? null);
  };
  const needed = suspects.flatMap(({ lesson, file }) =>
    othersOf(lesson).flatMap((at) => blobAt(lesson, file, at) ?? []),
  );
  const unread = idsOf(needed).filter((id) => !texts.has(id));
  for (const [id, text] of await readTexts(dir, unread)) texts.set(id, text);
  const textOf = (blob: Blob | null): string => texts.get(blob?.id ?? "") ?? "";
  return suspects.map(({ lesson, file }) => {
    const now = blobAt(lesson, file, head);
    return {
      lesson,
      path: file.path,
      text: textOf(file),
      parent: textOf(blobAt(lesson, file, parentOf(lesson))),
      atTags: new Map(tagsOf(lesson).map((tag) => [tag, textOf(blobAt(lesson, file, tag.commit))])),
      now: { path: now?.path ?? file.path, text: textOf(now) },
    };
  });
}

const idsOf = (blobs: Blob[]): string[] => blobs.map(({ id }) => id);

const wordsBesideVersions = (text: string): string[] =>
  (/\d\.\d/.test(text) ? text.split("\n") : []).filter((line) => /\d\.\d/.test(line)).flatMap(wordsOf);

/** Files by each folder above them, as `a/b/`, and by each of their `words`: no package need look at them all. */
function indexOf(files: Blob[], words: Map<string, string[]>): Map<string, Blob[]> {
  const index = new Map<string, Blob[]>();
  for (const file of files) {
    const folders = ["", ...foldersOf(file.path)].map((folder) => `${folder}/`);
    for (const key of new Set([...folders, ...(words.get(file.id) ?? [])])) addTo(index, key, file);
  }
  return index;
}
