import { z } from "zod";
import { actorSchema, routeSchema } from "./inputs.ts";

export const approvalSchema = z.object({ revision: z.number(), by: actorSchema, override: z.string().nullable() });

/** How far publishing has come. */
export const publicationSchema = z.object({
  /** Short phrases for people, such as "pushed v2.3.0". Code reads the fields below instead. */
  done: z.array(z.string()),
  notDone: z.array(z.string()),
  /** The release, or its pull request. */
  url: z.string().nullable().default(null),
  pr: z.number().nullable().default(null),
  /** What the approver can do about a stall, besides Retry and Refresh. */
  offer: routeSchema.nullable(),
  /** The commits that reached the branch after the tested one, a line each. */
  arrived: z.array(z.string()),
  /** The offer that the approver took, which Retry keeps to. */
  route: routeSchema.optional(),
  /** The revision that the pull request holds, or that has landed. */
  revision: z.number().optional(),
  /** The commit to tag, once it is on the release branch. */
  landed: z.string().optional(),
  tagPushed: z.boolean().optional(),
  /** The GitHub release, once it has the notes. */
  release: z.enum(["drafted", "published"]).optional(),
});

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
  z.object({ kind: z.literal("default-branch"), value: z.string() }),
  z.object({ kind: z.literal("issue"), value: z.number() }),
  z.object({ kind: z.literal("rules"), value: z.array(z.string()) }),
]);

export type Approval = z.infer<typeof approvalSchema>;
export type Publication = z.infer<typeof publicationSchema>;
export type GitObject = z.infer<typeof gitObject>;
export type Pin = z.infer<typeof pinSchema>;
