import { escapeMarkdown } from "../base/markdown.ts";
import type { Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { breaksIn } from "../record/breaks.ts";
import type { Proposal } from "../record/proposal.ts";
import { describeFailure } from "./proposal.ts";

const FAILURES_FIRST = 2;

/** What an approver should know before deciding, the gravest first. Each is a line of Markdown. */
export function attentionOf({ release, tests, documents, warnings, dropped }: Proposal, speak: Speak): string[] {
  const failures = tests.failures.filter(({ kind }) => kind !== "flaky").map((test) => describeFailure(test, speak));
  const changes = release.changes.filter(({ breaking, skipped }) => breaking && !skipped).map(({ id }) => id);
  const names = breaksIn(release.api).map(({ name }) => name);
  const lines = documents.flatMap(({ changelog }) => changelog?.suggested ?? []).length;
  const others = [
    ...(changes.length > 0 ? [say("attention.breaking", { changes })] : []),
    ...(names.length > 0 ? [say("attention.api", { names })] : []),
    ...(dropped.length > 0 ? [say("attention.dropped", { changes: dropped })] : []),
    ...warnings,
    ...(lines > 0 ? [say("attention.suggested", { lines })] : []),
  ];
  return [
    ...failures.slice(0, FAILURES_FIRST),
    ...others.map((said) => escapeMarkdown(speak(said))),
    ...failures.slice(FAILURES_FIRST),
  ];
}
