import { z } from "zod";
import { ReleaseError } from "../../base/errors.ts";
import type { Trigger } from "../../record/inputs.ts";
import { RELEASE_BRANCHES } from "../../record/marks.ts";
import { parsePayload, previewOf } from "../../webhooks/payloads.ts";
import { readNamed } from "../files.ts";

export interface PullEvent {
  kind: "pull";
  repo: string;
  branch: string;
  trigger: Trigger & { kind: "preview" };
}

type JobEvent = PullEvent | { kind: "push"; repo: string; branch: string } | { kind: "ignored"; why: string };

const runner = z.object({
  GITHUB_ACTIONS: z.literal("true"),
  GITHUB_REPOSITORY: z.string(),
  GITHUB_EVENT_NAME: z.string(),
  GITHUB_EVENT_PATH: z.string(),
  GITHUB_REF: z.string(),
});

// Any other, such as a comment, can come from anyone, and must not set off a release.
const LIKE_A_PUSH = ["push", "workflow_dispatch", "schedule"];

/** What started the job. */
export function readEvent(env: NodeJS.ProcessEnv): JobEvent {
  const { data } = runner.safeParse(env);
  if (!data)
    throw new ReleaseError("not_in_actions", {
      problem: "`slipway action` runs only in a job of GitHub Actions.",
      fix: "`slipway init --action` writes the workflow. In a terminal, use `slipway prepare`.",
    });
  const { GITHUB_REPOSITORY: repo, GITHUB_EVENT_NAME: name, GITHUB_REF: ref } = data;
  if (name === "pull_request" || name === "pull_request_target") {
    const { pull_request: pull } = parsePayload("pull_request", JSON.parse(readNamed(data.GITHUB_EVENT_PATH)));
    if (pull.state !== "open") return ignored(`#${pull.number} is closed, and a merge is published by its push`);
    if (pull.head.ref.startsWith(RELEASE_BRANCHES)) return ignored(`#${pull.number} is a release pull request`);
    return { kind: "pull", repo, branch: pull.base.ref, trigger: previewOf(pull) };
  }
  if (!LIKE_A_PUSH.includes(name)) return ignored(`Slipway does not act on ${name} events`);
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  if (!branch || branch.startsWith(RELEASE_BRANCHES)) return ignored(`${ref} is not a branch to release from`);
  return { kind: "push", repo, branch };
}

const ignored = (why: string): JobEvent => ({ kind: "ignored", why });
