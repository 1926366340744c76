import { z } from "zod";

export const actorSchema = z.object({
  via: z.enum(["slack", "github", "cli", "timer"]),
  /** A Slack user id, a GitHub login or a local user name, or what a timer is for. */
  id: z.string(),
});

const query = z.object({
  /** `2.3.0`, `v2.3`, `major`, `minor` or `patch`; inferred when missing. */
  version: z.string().optional(),
  /** Several packages by their new tags: these are released, with the dependents that must follow. */
  tags: z.array(z.string()).optional(),
  /** New tags for some of the packages that are released anyway, in place of the inferred ones. */
  overrides: z.array(z.string()).optional(),
  from: z.string().optional(),
  /** A branch, tag or commit; `HEAD` when missing. */
  to: z.string().optional(),
  /** A package's folder, or its name. */
  path: z.string().optional(),
});

export const requestSchema = query.extend({
  repo: z.string(),
  noTests: z.boolean().optional(),
  noChangelog: z.boolean().optional(),
  noApi: z.boolean().optional(),
  /** Names whose API findings break nobody. */
  dismiss: z.array(z.string()).optional(),
  /** Existing reports to read instead of running tests. */
  testReports: z.array(z.string()).optional(),
  /** Only these changes, on top of a release: by default the last. */
  hotfix: z.object({ changes: z.array(z.string()), onto: z.string().optional() }).optional(),
  /** A prerelease's own code, as a stable release: by default the last one's. */
  promote: z.object({ tag: z.string().optional() }).optional(),
  withdraw: z.object({ tag: z.string(), reason: z.string() }).optional(),
});

/** A way round a moved or a protected branch. */
export const routeSchema = z.enum(["merge-back", "pull-request"]);

const pullRequest = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string(),
  labels: z.array(z.string()),
  author: z.string().nullable(),
});

/** What happened on GitHub, where the worker has still to decide what follows. */
const trigger = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("push") }),
  z.object({ kind: z.literal("checks") }),
  // A release pull request was closed, reopened or pushed to. The event may be late, so GitHub is asked.
  z.object({ kind: z.literal("pull"), pr: z.number() }),
  z.object({ kind: z.literal("tag"), tag: z.string() }),
  // `trusted`: the commenter is an approver or owns the repository, so GitHub need not be asked.
  z.object({ kind: z.literal("comment"), issue: z.number(), command: z.string(), trusted: z.boolean() }),
  z.object({ kind: z.literal("preview"), pull: pullRequest, commit: z.string(), base: z.string() }),
  // `trusted`: whoever asked has write access, or is an approver in Slack. `thread` is where Slack gets the answer.
  z.object({
    kind: z.literal("review"),
    pr: z.number(),
    url: z.string(),
    trusted: z.boolean(),
    thread: z.object({ run: z.string(), input: z.number() }).optional(),
  }),
]);

const input = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), by: actorSchema, ...shape });

/** What reaches a run from outside. Whoever stores one has already checked that its sender may send it. */
export const inputSchema = z.discriminatedUnion("kind", [
  input("message", {
    text: z.string(),
    repos: z.array(z.string()),
    approverOf: z.array(z.string()),
    /** Its sender may approve the thread's release, if only as an approver of its packages. */
    decides: z.boolean().optional(),
    /** The one to answer in. */
    language: z.string().optional(),
    /** For each repository of which the channel has only some packages, those. */
    packages: z.record(z.string(), z.array(z.string())).optional(),
  }),
  // `text`: the words that asked for it, in the run before.
  input("prepare", { request: requestSchema, text: z.string().optional() }),
  input("approve", {
    revision: z.number(),
    /** The reason for releasing a proposal that is not ready. */
    override: z.string().nullable(),
    /** The reason for releasing during a freeze. */
    despiteFreeze: z.string().optional(),
    route: routeSchema.optional(),
  }),
  input("edit", { revision: z.number(), notes: z.string() }),
  input("refresh", {}),
  input("cancel", {}),
  input("retry", {}),
  // A release train. It proposes only if there is something to release.
  input("scheduled", { request: requestSchema }),
  // After the tag: it is time to look again, or an approver takes an offer.
  input("look", {}),
  input("rerun", {}),
  input("announce", {}),
  input("carry", {}),
  // `body`: the description as it stood at the merge.
  input("merged", { pr: z.number(), body: z.string().optional() }),
  input("webhook", { repo: z.string(), trigger }),
]);

export type Actor = z.infer<typeof actorSchema>;
export type ReleaseQuery = z.infer<typeof query>;
export type ReleaseRequest = z.infer<typeof requestSchema>;
export type Route = z.infer<typeof routeSchema>;
export type PullRequest = z.infer<typeof pullRequest>;
export type Trigger = z.infer<typeof trigger>;
export type Input = z.infer<typeof inputSchema>;
export type InputOf<Kind extends Input["kind"]> = Extract<Input, { kind: Kind }>;
