import { z } from "zod";
import { apiSchema } from "./api.ts";
import { CATEGORIES } from "./categories.ts";
import { saidSchema } from "./said.ts";

const author = z.object({
  name: z.string(),
  /** The GitHub login, where a pull request or a noreply address gives it. */
  login: z.string().nullable(),
  bot: z.boolean(),
  /** They have no commit in the previous release. */
  firstTime: z.boolean(),
});

/** One of several entries that a change makes. */
const part = z.object({
  title: z.string(),
  scope: z.string().nullable(),
  category: z.enum(CATEGORIES),
  breaking: z.boolean(),
  /** What its breaking footer says. */
  advice: z.string(),
});

/** What a maintainer would call one change: a pull request, or a direct commit. */
const change = z.object({
  /** `#12` (`!12` on GitLab and Azure), or the short SHA of a direct commit. Unique in a release, and stable when the range grows. */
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
  skipped: saidSchema.nullable(),
  /** The project lists such changes, by its settings or its habit, though users may not notice them. */
  wanted: z.boolean().optional(),
  /** The version that its `Release-As:` footer asks for. */
  releaseAs: z.string().optional(),
  /** Its entries, where its commits hold a break, a feature or a fix that its title does not cover. */
  parts: z.array(part).optional(),
  /** How the project's changelog has written such changes: their heading, what opens the line, and the commit that ends it. */
  listedAs: z
    .object({
      heading: z.string(),
      opening: z.string(),
      isCapital: z.boolean(),
      hash: z.object({ digits: z.number(), isLinked: z.boolean() }),
    })
    .partial()
    .optional(),
  /** The public names that it removes, or whose parameters it changes. */
  breaksApi: z.array(z.string()).optional(),
});

/** A changelog entry that waits in a file of its own, and that the release commit takes in. */
const fragment = z.object({
  path: z.string(),
  /** `news` is towncrier, and any folder like it. */
  tool: z.enum(["changesets", "news"]),
  /** Its words as they were written, without front matter. */
  text: z.string(),
  /** The type in its name, such as `bugfix`. */
  kind: z.string().nullable(),
  /** The issues in its name. */
  issues: z.array(z.string()),
  /** The bump that it states for each package, by name. */
  bumps: z.record(z.string(), z.enum(["major", "minor", "patch", "none"])),
  /** The commit that added it, and the id of that commit's change if it is in this release. */
  commit: z.string().nullable(),
  change: z.string().nullable(),
});

/** A package whose version changes. */
const bumped = z.object({
  /** As its manifest gives it. */
  name: z.string().nullable(),
  /** Its folder, relative to the repository's root; empty for the whole repository. */
  path: z.string(),
  version: z.string(),
  /** Null when it gets no tag of its own. */
  tag: z.string().nullable(),
  why: saidSchema,
  prerelease: z.boolean(),
  /** A higher stable version is already out. */
  backport: z.boolean(),
  /** The tag already exists at the release's commit: only notes are being drafted. */
  tagged: z.boolean(),
  /** Where its range starts, which need not be a release; null for a first release. */
  previous: z.object({ version: z.string().nullable(), tag: z.string().nullable(), commit: z.string() }).nullable(),
  /** The versions that a merged release pull request has left in its files, and that were never tagged. */
  replaces: z.array(z.string()).optional(),
  /** The release before the previous one. */
  beforePrevious: z.object({ version: z.string(), tag: z.string(), commit: z.string() }).nullable(),
  /** The ids of its changes. */
  changes: z.array(z.string()),
  /** The paths of its fragments. */
  fragments: z.array(z.string()).default([]),
  /** The other packages of this release whose new versions it now requires. */
  updates: z.array(z.object({ name: z.string(), version: z.string() })).default([]),
  /** It only keeps step with the first package, whose notes and changelog serve it too. */
  lockstep: z.boolean().default(false),
});

const withTag = bumped.extend({ tag: z.string() });

const anyCut = z.object({
  /** What it is called, unless someone asks for another version. */
  tags: z.array(z.string()),
  warnings: z.array(saidSchema),
});

/** A release that is not of its branch's tip. */
const cut = z.discriminatedUnion("kind", [
  anyCut.extend({ kind: z.literal("promotion"), candidate: z.string() }),
  anyCut.extend({
    kind: z.literal("hotfix"),
    onto: z.string(),
    /** The branch that the changes are taken from. */
    trunk: z.string(),
    changes: z.array(z.string()),
    /** The commit that the picks stand on. */
    base: z.string(),
    /** Oldest first. They are on no remote until the release is approved. */
    picks: z.array(z.object({ change: z.string(), source: z.string(), commit: z.string() })),
  }),
]);

/** The facts of one release, all from git. */
export const releaseSchema = z.object({
  /** The first one gives the release its name. */
  packages: z.tuple([withTag], bumped),
  commit: z.string(),
  /** The branch that was asked for; null for a tag, a SHA or a detached HEAD. */
  branch: z.string().nullable(),
  cut: cut.optional(),
  /** The repository's web address, without credentials, when its remote shows one. */
  webUrl: z.string().nullable(),
  /** Oldest first. Every commit of the range is in exactly one. */
  changes: z.array(change),
  fragments: z.array(fragment).default([]),
  /** Null when it was not compared. */
  api: apiSchema.nullable().default(null),
  /** No change concerns users, and no version was asked for. */
  nothingToRelease: z.boolean(),
  /** Pull request descriptions by change id, when GitHub gave them. */
  descriptions: z.record(z.string(), z.string()),
  warnings: z.array(saidSchema),
});

export type Author = z.infer<typeof author>;
export type Cut = z.infer<typeof cut>;
export type Change = z.infer<typeof change>;
export type ChangePart = z.infer<typeof part>;
export type Fragment = z.infer<typeof fragment>;
export type Bumped = z.infer<typeof bumped>;
export type Tagged = z.infer<typeof withTag>;
export type Release = z.infer<typeof releaseSchema>;
