import { z } from "zod";
import { ReleaseError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Trigger } from "../record/inputs.ts";

// The few fields that Slipway reads. Everything else in a payload is dropped here, and never stored.

const user = z.object({ login: z.string() });
const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const checks = z.object({ head_sha: sha, head_branch: z.string().nullish(), conclusion: z.string().nullish() });

const PAYLOADS = {
  push: z.object({ ref: z.string(), after: sha, created: z.boolean(), deleted: z.boolean() }),
  pull_request: z.object({
    action: z.string(),
    pull_request: z.object({
      number: z.int(),
      state: z.string(),
      title: z.string(),
      body: z.string().nullish(),
      user: user.nullish(),
      labels: z.array(z.object({ name: z.string() })).default([]),
      merged: z.boolean().nullish(),
      head: z.object({ ref: z.string(), sha }),
      base: z.object({ ref: z.string() }),
    }),
  }),
  issue_comment: z.object({
    action: z.string(),
    issue: z.object({ number: z.int() }),
    comment: z.object({ id: z.number(), body: z.string(), user, author_association: z.string() }),
  }),
  check_suite: z.object({ action: z.string(), check_suite: checks }),
  check_run: z.object({ action: z.string(), check_run: checks }),
  workflow_run: z.object({ action: z.string(), workflow_run: checks }),
  status: z.object({ sha, state: z.string() }),
};

export type EventName = keyof typeof PAYLOADS;
export type Payload<Name extends EventName> = z.infer<(typeof PAYLOADS)[Name]>;

export const envelope = z.object({ repository: z.object({ full_name: z.string() }), sender: user.nullish() });

export const isHandled = (name: string): name is EventName => Object.hasOwn(PAYLOADS, name);

export function parsePayload<Name extends EventName>(name: Name, payload: unknown): Payload<Name> {
  const { data, error } = PAYLOADS[name].safeParse(payload);
  if (data) return data as Payload<Name>;
  throw new ReleaseError("bad_webhook", {
    problem: `This is not a whole ${name} payload: see ${error.issues.map(({ path }) => path.join(".")).join(", ")}.`,
    fix: "Send the body exactly as GitHub does.",
  });
}

// Enough to hold a breaking-change footer.
const LONGEST_DESCRIPTION = 20_000;

export function previewOf(pull: Payload<"pull_request">["pull_request"]): Trigger & { kind: "preview" } {
  const { number, title, head, base } = pull;
  const [body, labels] = [clip(pull.body ?? "", LONGEST_DESCRIPTION), pull.labels.map(({ name }) => name)];
  const author = pull.user?.login ?? null;
  return { kind: "preview", pull: { number, title, body, labels, author }, commit: head.sha, base: base.ref };
}

/** A saved body has lost the header that names its event, but each event has keys of its own. */
export function inferName(payload: unknown): string {
  const has = (...keys: string[]): boolean => keys.every((key) => payload instanceof Object && key in payload);
  if (has("ref", "after", "commits")) return "push";
  if (has("issue", "comment")) return "issue_comment";
  if (has("pull_request", "number")) return "pull_request";
  if (has("sha", "state", "context")) return "status";
  return ["check_run", "check_suite", "workflow_run"].find((key) => has(key) && !has("deployment")) ?? "unknown";
}
