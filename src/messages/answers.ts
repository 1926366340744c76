// Answers to questions. What is given as a string here is Markdown already.

import { english, type Said } from "../base/said.ts";
import { count } from "../base/text.ts";

type What = { what: string };
type Since = { since: string | null };
type Counted = { n: number };

const after = ({ since }: Since): string => (since ? ` since ${since}` : "");

export const ANSWERS = {
  "status.of": ({ name, state }: { name: string; state: Said }) => `${name || "This request"}: ${english(state)}`,
  "status.run": ({
    status,
    run,
    revision,
    verdict,
  }: {
    status: string;
    run: string;
    revision: number | null;
    verdict: string;
  }) => `${status} (run ${run}).${revision ? ` Revision ${revision} is ${verdict}.` : ""}`,
  "status.in": ({ status, link }: { status: Said; link: Said }) => `${english(status)}, in ${english(link)}`,
  "status.thread": ({ url }: { url: string }) => `[its thread](${url})`,
  "status.open": ({ runs }: { runs: Said[] }) =>
    runs.length > 0 ? `Under way:\n\n${runs.map((run) => `- ${english(run)}`).join("\n")}` : "No release is under way.",

  "answer.no_commit": ({ what, repo }: What & { repo: string }) => `I found no commit for ${what} in ${repo}.`,
  "answer.shipped": ({ what, release }: What & { release: string | null }) =>
    release ? `${what} first shipped in ${release}.` : `${what} is in no release yet.`,
  "answer.not_among": ({ what, name, commit }: What & { name: string; commit: string }) =>
    `${what} is not among the commits of ${name}, which end at ${commit}.`,
  "answer.left_out": ({ what, why }: What & { why: string }) => `${what} is left out: ${why}`,
  "answer.included": ({ what }: What) => `${what} is in the release:`,
  "answer.culprit": ({ what }: What) => `Bisection found ${what}.`,
  "error.no_proposal": () => "This thread has no proposal.\nAsk in the release's own thread.",

  "unreleased.nothing": (args: Since) => `Nothing for users is unreleased${after(args)}.`,
  "unreleased.some": (args: Since & { listed: number; others: number; next: string }) =>
    `${count(args.listed, "change")} for users${after(args)}, and ${args.others} that they need not read about. They would be ${args.next}.`,
  "unreleased.compare": () => "Compare",
  "word.category": ({ category }: { category: string }) => category,

  "overview.age": ({ days }: { days: number }) => (days === 0 ? "under a day" : count(days, "day")),
  "overview.security": ({ n }: Counted) => count(n, "security fix", "security fixes"),
  "overview.breaking": ({ n }: Counted) => count(n, "breaking change"),
  "overview.unread": ({ problem }: { problem: string }) => `cannot be read: ${problem}`,
  "overview.a_release": () => "a release",
  "overview.summary": ({ due, all, unread }: Record<"due" | "all" | "unread", number>) =>
    `${due} of ${count(all, "repository", "repositories")} ${due === 1 ? "has" : "have"} changes to release${unread > 0 ? `, and ${unread} could not be read` : ""}.`,
  "overview.due": ({ n, age, next }: Counted & { age: string; next: string }) =>
    `${count(n, "change")} waiting${age ? `, the oldest for ${age}` : ""}. Next is ${next}`,
  "overview.more": ({ n }: Counted) => `and ${n} less urgent ones`,
  "overview.quiet": ({ names }: { names: string }) => `Up to date: ${names}.`,

  "compared.counts": (counts: Record<"removed" | "changed" | "added", number>) =>
    `${(["removed", "changed", "added"] as const).flatMap((kind) => (counts[kind] > 0 ? `${counts[kind]} ${kind}` : [])).join(", ")}.`,
  "compared.same": ({ partly }: { partly: boolean }) =>
    partly ? "No change in what could be seen." : "No name or parameter has changed.",
  "compared.removed": ({ members }: { members: number }) =>
    `is removed${members > 0 ? `, with ${count(members, "member")}` : ""}`,
  "compared.break": (found: What & { name: string; path: string | null; by: string | null; dismissed: boolean }) =>
    `${found.name}${found.path ? ` in ${found.path}` : ""} ${found.what} (${found.by ?? "by no change of this release"}${found.dismissed ? ", dismissed" : ""})`,
  "compared.added": ({ names }: { names: string }) => `Added: ${names}.`,
  "compared.unseen": () => "Not compared:",
  "compared.major": ({ command }: { command: string }) => `If this breaks users, ask for the major: ${command}.`,
  "compared.dismiss": ({ command }: { command: string }) => `To set aside a finding that breaks nobody: ${command}.`,
};
