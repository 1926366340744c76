import { z } from "zod";
import { actorSchema, routeSchema } from "./inputs.ts";
import { failureSchema, saidSchema } from "./said.ts";

export const approvalSchema = z.object({
  revision: z.number(),
  by: actorSchema,
  override: z.string().nullable(),
  /** The freeze that it overrides. A later one holds it all the same. */
  freeze: z.object({ id: z.number(), by: actorSchema, reason: z.string() }).optional(),
});

const stage = z.enum(["drafted", "published"]);

/** How far publishing has come. */
export const publicationSchema = z.object({
  /** Short phrases for people, such as "pushed v2.3.0". Code reads the fields below instead. */
  done: z.array(saidSchema),
  notDone: z.array(saidSchema),
  /** The release, or its pull request. */
  url: z.string().nullable().default(null),
  pr: z.number().nullable().default(null),
  /** The pull request that was closed with the run. Reopening it takes the run up again. */
  closedPr: z.number().optional(),
  /** What the approver can do about a stall, besides Retry and Refresh. */
  offer: routeSchema.nullable(),
  /** The commits that reached the branch after the tested one, a line each. */
  arrived: z.array(z.string()),
  /** The offer that the approver took, which Retry keeps to. */
  route: routeSchema.optional(),
  /** The revision that the pull request holds, or that has landed. */
  revision: z.number().optional(),
  /** By a changelog's path, its section in the pull request, where people have edited it there. */
  sections: z.record(z.string(), z.string()).optional(),
  /** The commit to tag, once it is on the release branch. */
  landed: z.string().optional(),
  tagPushed: z.boolean().optional(),
  /** The GitHub release, once it has the notes. Of several, it is the first, which is made last. */
  release: stage.optional(),
  /** The others, by tag. */
  otherReleases: z.record(z.string(), stage).optional(),
  /** The releases' ids by tag, since GitHub's list lags behind. */
  releaseIds: z.record(z.string(), z.number()).optional(),
  /** The commit that moves on to a development version is pushed, or offered in a pull request. */
  movedOn: z.boolean().optional(),
  /** The actions of a withdrawal that are done. */
  withdrawn: z.array(z.string()).optional(),
});

/** One thing that publishing does. `land` is a single push of the release commit and all of its tags. */
export const actionSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("pull-request") }),
  z.object({ kind: z.literal("land") }),
  z.object({ kind: z.literal("draft"), tag: z.string() }),
  z.object({ kind: z.literal("release"), tag: z.string() }),
  z.object({ kind: z.literal("next-version") }),
  // A withdrawal: of the GitHub release, in the changelogs, and in the channels that were told.
  z.object({ kind: z.literal("yank") }),
  z.object({ kind: z.literal("yank-changelog") }),
  z.object({ kind: z.literal("recall") }),
]);

const attempt = z.object({ id: z.number(), attempt: z.number() });

/** How far the work after the tag has come. */
export const followSchema = z.object({
  /** CI is watched until then. */
  until: z.number(),
  /** When to look again, if ever. */
  next: z.number().nullable(),
  /** `late` has run out of time, or could not see. From `out` on, the release counts as delivered. */
  stage: z.enum(["watching", "failed", "late", "out"]),
  said: saidSchema.nullable(),
  /** The workflow runs that have failed, and those that were started again, which GitHub may still show as failed. */
  failed: z.array(attempt),
  rerun: z.array(attempt),
  /** CI's release has yet to get the notes. */
  owesNotes: z.boolean(),
  /** The pull requests and issues that have yet to be told, each with the pull request that shipped. Null until known. */
  untold: z.array(z.object({ issue: z.number(), pr: z.number() })).nullable(),
  told: z.number(),
  offersCarry: z.boolean(),
});

/** What an approver can ask for after the tag. */
export const OFFERS = ["rerun", "announce", "carry"] as const;

export const resultSchema = z.discriminatedUnion("status", [
  z.object({ status: z.literal("done"), said: z.array(saidSchema) }),
  // It ends its input, and a later one takes it up again.
  z.object({ status: z.literal("waiting"), for: saidSchema }),
  z.object({ status: z.literal("failed"), failure: failureSchema }),
  z.object({ status: z.literal("skipped"), why: saidSchema }),
]);

/** A commit or a tag in full, with its dates and signature, so that any worker can make it again. */
const gitObject = z.object({
  sha: z.string(),
  type: z.enum(["commit", "tag"]),
  /** In base64, because redaction would alter an address that also names the signing key. */
  bytes: z.string(),
});

/** What was found or made once, and holds for later inputs and later builds. */
export const pinSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("commit"), revision: z.number(), value: gitObject }),
  z.object({ kind: z.literal("tag"), revision: z.number(), name: z.string(), target: z.string(), value: gitObject }),
  z.object({ kind: z.literal("next"), revision: z.number(), parent: z.string(), value: gitObject }),
  z.object({
    kind: z.literal("picks"),
    base: z.string(),
    /** Of the commits that were picked. */
    digest: z.string(),
    value: z.array(z.object({ source: z.string(), object: gitObject })),
  }),
  z.object({ kind: z.literal("default-branch"), value: z.string() }),
  z.object({ kind: z.literal("issue"), value: z.number() }),
  z.object({ kind: z.literal("rules"), value: z.array(z.string()) }),
]);

export type Approval = z.infer<typeof approvalSchema>;
export type Publication = z.infer<typeof publicationSchema>;
export type Follow = z.infer<typeof followSchema>;
export type Offer = (typeof OFFERS)[number];
export type Stage = z.infer<typeof stage>;
export type Action = z.infer<typeof actionSchema>;
export type Result = z.infer<typeof resultSchema>;
export type GitObject = z.infer<typeof gitObject>;
export type Pin = z.infer<typeof pinSchema>;
