// What the base branch says about a pull request. Its head has no say in how it is judged.

import { failureOf } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { changelogsIn } from "../../files/changelog/home.ts";
import { contentOf, isEntry, isOldestFirst } from "../../files/changelog/sections.ts";
import { squeezed } from "../../files/changelog/unreleased.ts";
import type { Stated } from "../../history/classify.ts";
import { findRange } from "../../history/range.ts";
import { readReleaseConfig } from "../../history/release-config.ts";
import { openRepository } from "../../history/repository.ts";
import type { PullRequest } from "../../record/inputs.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import type { RepoSettings } from "../../settings/types.ts";
import type { Run } from "../run.ts";

const EXAMPLES = 8;

export type Read = <T>(what: string, work: () => Promise<T>) => Promise<T | undefined>;

/** Steps that may fail. `unread` gathers the names of those that did, for the comment to admit. */
export function readingFor({ step }: Run): { read: Read; unread: string[] } {
  const unread: string[] = [];
  const read: Read = (what, work) =>
    step(what, work).catch((error: unknown) => void (failureOf(error) && unread.push(what)));
  return { read, unread };
}

export interface Base {
  /** The last release. */
  previous?: { version: string; commit: string };
  stated?: Stated;
  choices?: RepoSettings["changes"];
}

export async function readBase(dir: string, base: string, pull: PullRequest): Promise<Base> {
  const { previous, to } = await findRange(await openRepository(dir), { to: base });
  return {
    previous: previous ? { version: previous.version.text, commit: previous.commit } : undefined,
    stated: (await readReleaseConfig(dir, to.commit, []))?.(pull),
    choices: (await readRepoSettings(dir, to.commit)).changes,
  };
}

/** The newest lines of the changelog, which show its voice. */
export async function readExamples(dir: string, commit: string): Promise<string[]> {
  const { changelog } = await readRepoSettings(dir, commit);
  const [file] = changelog === false ? [] : await changelogsIn(dir, commit, "", changelog);
  if (!file) return [];
  const newest = (isOldestFirst(file.sections) ? file.sections.toReversed() : file.sections).slice(0, EXAMPLES);
  const entries = newest.flatMap((section) => contentOf(file.outline, section)).filter(isEntry);
  return entries.slice(0, EXAMPLES).map((entry) => clip(squeezed(entry), 300));
}
