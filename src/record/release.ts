import { z } from "zod";
import { CATEGORIES } from "./categories.ts";

const author = z.object({
  name: z.string(),
  /** The GitHub login, where a pull request or a noreply address gives it. */
  login: z.string().nullable(),
  bot: z.boolean(),
  /** They have no commit in the previous release. */
  firstTime: z.boolean(),
});

/** What a maintainer would call one change: a pull request, or a direct commit. */
const change = z.object({
  /** `#12`, or the short SHA of a direct commit. Unique in a release, and stable when the range grows. */
  id: z.string(),
  /** Plain text, without its Conventional Commits prefix, gitmoji or pull request number. */
  title: z.string(),
  scope: z.string().nullable(),
  pr: z.number().nullable(),
  commits: z.array(z.string()),
  authors: z.array(author),
  category: z.enum(CATEGORIES),
  breaking: z.boolean(),
  /** Why users need not read about it. */
  skipped: z.string().nullable(),
});

/** The facts of one release, all from git. */
export const releaseSchema = z.object({
  version: z.string(),
  tag: z.string(),
  versionReason: z.string(),
  prerelease: z.boolean(),
  backport: z.boolean(),
  tagged: z.boolean(),
  previousTag: z.string().nullable(),
  previousVersion: z.string().nullable(),
  previousCommit: z.string().nullable(),
  beforePrevious: z.object({ tag: z.string(), version: z.string(), commit: z.string() }).nullable(),
  path: z.string(),
  commit: z.string(),
  /** The branch that was asked for; null for a tag, a SHA or a detached HEAD. */
  branch: z.string().nullable(),
  /** The repository's web address, without credentials, when its remote shows one. */
  webUrl: z.string().nullable(),
  /** Oldest first. Every commit of the range is in exactly one. */
  changes: z.array(change),
  /** No change concerns users, and no version was asked for. */
  nothingToRelease: z.boolean(),
  /** Pull request descriptions by change id, when GitHub gave them. */
  descriptions: z.record(z.string(), z.string()),
  warnings: z.array(z.string()),
});

export type Author = z.infer<typeof author>;
export type Change = z.infer<typeof change>;
export type Release = z.infer<typeof releaseSchema>;
