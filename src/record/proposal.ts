import { z } from "zod";
import { usageSchema } from "./calls.ts";
import { readingSchema } from "./reading.ts";
import { releaseSchema } from "./release.ts";
import { saidSchema } from "./said.ts";

const strings = z.array(z.string());
const sayings = z.array(saidSchema);

/** A user's code, before and after a breaking change. */
const guide = z.object({ language: z.string(), before: z.string(), after: z.string() });

const entry = z.object({
  /** A Keep a Changelog category, or a section of the notes. */
  section: z.string(),
  /** Plain text with code spans. Code escapes it, and adds references and credits. */
  text: z.string(),
  changes: strings,
  breaking: z.boolean(),
  guide: guide.optional(),
  by: z.enum(["model", "rules"]),
  /** Why rules wrote it although there was a model. */
  fallback: z.string().optional(),
});

const draftedBy = z.enum(["model", "rules", "mixed"]);

const draft = z.object({
  /** The words that open the notes, and the changes that they speak of. */
  intro: z.object({ text: z.string(), changes: strings }).optional(),
  entries: z.array(entry),
  /** What the writer left out, beyond what rules skipped. */
  skipped: z.array(z.object({ changes: strings, reason: saidSchema })),
  /** The path of the accepted conversation that a revision can carry on. */
  conversation: z.string().optional(),
  /** The instructions that have shaped it, oldest first. */
  instructions: strings.optional(),
  /** The house style links its pull request numbers. */
  linked: z.boolean().optional(),
  draftedBy,
  warnings: sayings,
});

const failedTest = z.object({
  name: z.string(),
  file: z.string().nullable(),
  line: z.number().nullable(),
  message: z.string(),
  kind: z.enum(["regression", "pre-existing", "flaky", "unknown"]),
  /** Null unless a bisection proved it. */
  culprit: z.string().nullable(),
  /** What diagnosis found, in a sentence written by code. */
  finding: saidSchema,
});

/** A check on GitHub, and what it counted for. */
const shownCheck = z.object({
  name: z.string(),
  state: z.enum(["passed", "failed", "pending", "missing", "skipped"]),
  required: z.boolean(),
  url: z.string().nullable(),
  /** Only a `test` is evidence. An `other`, such as a linter, can block. An `ignored` one does neither. */
  role: z.enum(["test", "other", "ignored"]),
  /** Why it has that role. */
  why: saidSchema.optional(),
  /** The number of the pull request that it was read from, when it does not run on the commit itself. */
  pull: z.number().optional(),
});

const testResult = z.object({
  /** `failed` blocks the release and `not-run` leaves it unverified. Flaky tests alone still give `passed`. */
  status: z.enum(["passed", "failed", "not-run"]),
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  failures: z.array(failedTest),
  /** One line by code, such as "41 passed, 2 failed." or why nothing ran. */
  headline: saidSchema,
  /** The test analyst's account of the failures, as Markdown. */
  analysis: z.string().nullable(),
  /** What the status rests on: CI's checks, tests that Slipway ran, or reports that it was given. */
  evidence: z.array(z.enum(["checks", "run", "reports"])).optional(),
  /** Left out when GitHub was not asked, or did not answer. */
  checks: z.array(shownCheck).optional(),
  warnings: sayings,
});

/** Replaces `remove` bytes at byte `at` of the original with `insert`, which is UTF-8 unless it says otherwise. */
const splice = z.object({
  at: z.number(),
  remove: z.number(),
  insert: z.string(),
  encoding: z.literal("base64").optional(),
});

/** A change to one file. It holds only what changes, so no old byte passes through the log. */
const fileEdit = z.object({
  /** Relative to the repository's root. */
  path: z.string(),
  action: z.enum(["create", "change", "delete"]),
  splices: z.array(splice),
  /** The same change as a unified diff, for people. */
  diff: z.string(),
  /** Where the edit was learned, such as "as in v1.4.0". */
  why: saidSchema.optional(),
});

/** A second commit, after the tagged one, that moves on to a development version such as 1.5.0-SNAPSHOT. */
const nextVersion = z.object({
  version: z.string(),
  message: z.string(),
  why: saidSchema,
  /** On the release commit. */
  edits: z.array(fileEdit),
});

/** What is written for one package. */
const documents = z.object({
  /** The package's folder. */
  path: z.string(),
  /** With none, its notes appear nowhere. */
  tag: z.string().nullable(),
  /** `generated` is the text before anyone's edits by hand. */
  notes: z.object({ markdown: z.string(), draftedBy, generated: z.string(), draft }),
  /** Null when the changelog is switched off. */
  changelog: z
    .object({
      path: z.string(),
      section: z.string(),
      draftedBy,
      draft,
      /** Lines for the changes that a changelog kept by hand lacks. */
      suggested: z.array(z.object({ changes: strings, markdown: z.string() })).default([]),
    })
    .nullable(),
});

/** What follows the tag. An approval allows these writes, and no others. */
const after = z.object({
  /** How long CI is watched. */
  minutes: z.number(),
  /** The paths of the workflows that the tag or the release starts. */
  workflows: strings,
  /** Where Slipway stops, if CI is to make the release. */
  leftToCi: z.enum(["commit", "tag", "draft"]).nullable(),
  /** Slack channels. */
  announce: strings,
  /** The pull requests to tell. */
  pulls: z.array(z.number()),
  /** The branch to which a hotfix's changelog section can be carried. */
  carry: z.string().nullable(),
});

/** The proposal takes its release back, and publishes nothing. */
const withdrawal = z.object({
  reason: z.string(),
  /** It has a release on GitHub. */
  onGitHub: z.boolean(),
  /** The release that becomes Latest in its place. */
  latest: z.string().nullable(),
  changelogs: z.array(z.object({ branch: z.string(), path: z.string() })),
  /** The Slack channels that were told of it. */
  channels: strings,
});

/** One revision of what would be published. An approval names it, and publishing uses nothing else. */
export const proposalSchema = z.object({
  revision: z.number(),
  repo: z.string(),
  release: releaseSchema,
  /** One for each change. Format 1 has none. */
  readings: z.array(readingSchema).optional(),
  /** The day that the changelog gives, as YYYY-MM-DD. */
  date: z.string(),
  verdict: z.enum(["ready", "blocked", "unverified", "nothing-to-release"]),
  summary: saidSchema,
  /** For each package that does more than keep step, in the release's order. */
  documents: z.tuple([documents], documents),
  tests: testResult,
  /** What users will not read about, and why. */
  leftOut: z.array(z.object({ id: z.string(), title: z.string(), reason: saidSchema })),
  /** The changes that people asked to leave out. */
  dropped: strings,
  /** The changes whose suggested lines people asked for. */
  added: strings.default([]),
  /** What the main agent told each sub-agent. */
  briefs: z.object({ "release-notes": z.string(), "test-analysis": z.string(), changelog: z.string() }),
  /** The release commit: these edits, on `release.commit`. */
  edits: z.array(fileEdit),
  next: nextVersion.nullable().default(null),
  /** The tags that get a GitHub release. */
  announced: strings,
  /** The CI workflows that approval will trigger. */
  workflows: sayings,
  after: after.optional(),
  withdrawal: withdrawal.optional(),
  /** What differs from the revision before, a phrase each. */
  revised: sayings,
  /** The reviewer did not get to all of it. */
  unchecked: z.boolean().optional(),
  /** The earlier revision whose words `undo` has brought back. */
  wordsOf: z.number().optional(),
  /** It is the revision before, with the edits that people made in its pull request and merged. */
  asMerged: z.boolean().optional(),
  warnings: sayings,
  usage: usageSchema.extend({ calls: z.number() }),
});

export type Proposal = z.infer<typeof proposalSchema>;
export type After = z.infer<typeof after>;
export type Withdrawal = z.infer<typeof withdrawal>;
export type Verdict = Proposal["verdict"];
export type Briefs = Proposal["briefs"];
export type Documents = z.infer<typeof documents>;
export type Draft = z.infer<typeof draft>;
export type DraftedBy = z.infer<typeof draftedBy>;
export type Entry = z.infer<typeof entry>;
export type Guide = z.infer<typeof guide>;
export type TestResult = z.infer<typeof testResult>;
export type ShownCheck = z.infer<typeof shownCheck>;
export type FailedTest = z.infer<typeof failedTest>;
export type FileEdit = z.infer<typeof fileEdit>;
export type NextVersion = z.infer<typeof nextVersion>;
export type Splice = z.infer<typeof splice>;
