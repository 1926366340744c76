import type { Desk } from "../../../agents/main.ts";
import type { Decision } from "../../../agents/plan.ts";
import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { english } from "../../base/said.ts";
import { clip, dayOf } from "../../base/text.ts";
import { say, says } from "../../messages/say.ts";
import type { InputOf, ReleaseRequest } from "../../record/inputs.ts";
import { APPROVABLE_STATES } from "../../record/states.ts";
import { eventsOf, inputNumberOf } from "../../record/view.ts";
import { describeChanges } from "../../views/changes.ts";
import { joinNotes } from "../../views/notes.ts";
import { releaseName } from "../../views/proposal.ts";
import { findRelease } from "../propose/facts.ts";
import { checkRevision } from "../propose/revise.ts";
import { reviewFor } from "../review/report.ts";
import { type Run, reply } from "../run.ts";
import { explainChange, explainTests, repoMeant, whereShipped } from "./answers.ts";
import { obeyInSlack } from "./commands.ts";
import { diffOf, partOfProposal, pastRelease } from "./documents.ts";
import { type Command, findRepo, guessCommand, parseCommand } from "./parse.ts";

const TURNS_RECALLED = 6;

/** A message in the thread. Code reads a plain command by itself, and the main agent reads the rest. */
export async function converse(run: Run, message: InputOf<"message">): Promise<void> {
  const { text, repos } = message;
  const command = parseCommand(text, repos);
  if (command) return obeyInSlack(run, message, command);

  const outcome = run.model && (await askMainAgent(run, run.model, message));
  if (outcome && "kind" in outcome)
    return outcome.kind === "reply" ? reply(run, withVerdict(run, outcome.text)) : obeyInSlack(run, message, outcome);
  const guess = guessCommand(text, repos) ?? answerToQuestion(run, message);
  if (guess)
    return obeyInSlack(run, message, guess, outcome ? say("rules.request", { why: outcome.reason }) : undefined);
  await reply(run, say("reply.not_understood", { why: outcome?.reason ?? null }));
}

/** The model may say anything about a release that is not ready, so code has the last word. */
function withVerdict({ before: { proposal, state } }: Run, text: string): Said {
  if (!proposal || proposal.verdict === "ready" || !APPROVABLE_STATES.includes(state)) return text;
  return say("reply.with_verdict", { text, revision: proposal.revision, verdict: proposal.verdict });
}

/** A repository's bare name, in answer to "Which repository do you mean?", completes the message before it. */
function answerToQuestion(run: Run, { text, repos }: InputOf<"message">): Command | null {
  const repo = findRepo(text.trim(), repos);
  const asked = earlierMessages(run).at(-1)?.text;
  const command = repo && asked && (parseCommand(asked, repos) ?? guessCommand(asked, repos));
  // A revision never asks which repository, and must not be made with the rights of whoever speaks next.
  return command && command.kind !== "revise" ? ({ ...command, repo } as Command) : null;
}

/** The last few, with their answers. */
function earlierMessages({ log, number }: Run): { text: string; answer?: Said }[] {
  const replies = eventsOf(log.events, "reply");
  const answerTo = (asked: number) =>
    replies.find(({ key }) => key === reviewFor(asked)) ?? replies.find((event) => inputNumberOf(event) === asked);
  return eventsOf(log.events, "input")
    .slice(0, number - 1)
    .flatMap(({ data }, index) => (data.kind === "message" ? { text: data.text, asked: index + 1 } : []))
    .slice(-TURNS_RECALLED)
    .map(({ text, asked }) => ({ text, answer: answerTo(asked)?.data.text }));
}

async function askMainAgent(
  run: Run,
  model: NonNullable<Run["model"]>,
  message: InputOf<"message">,
): Promise<Decision | { reason: string }> {
  const { proposal, state } = run.before;
  const situation = [
    `Today is ${await run.step("day", () => dayOf(Date.now()))}.`,
    `This channel's repositories: ${message.repos.join(", ")}.`,
    proposal
      ? `This thread has revision ${proposal.revision} of ${proposal.repo} ${releaseName(proposal.release)}. Its state is ${state} and its verdict ${proposal.verdict}.`
      : "This thread has no proposal.",
  ].join("\n");
  const thread = earlierMessages(run).map(
    ({ text, answer }) =>
      `Person: ${text}${answer ? `\nSlipway: ${clip(english(answer), says(answer, "reply.reviewed") ? 4000 : 600)}` : ""}`,
  );
  const data = {
    ...(thread.length > 0 && { "earlier in this thread": thread.join("\n") }),
    ...(proposal && { "the proposal's notes": clip(joinNotes(proposal.documents), 6000) }),
  };
  const { decide } = await import("../../../agents/main.ts");
  const context = { step: run.step.under("plan", "main"), model };
  const outcome = await decide(context, deskOf(run, message), { message: message.text, situation, data });
  return outcome.ending === "accepted" ? outcome.value : outcome;
}

/** Every look-up goes through `repoMeant`, so a channel sees only its own repositories. */
function deskOf(run: Run, message: InputOf<"message">): Desk {
  const allowed = (name: string): string => repoMeant(run, message, name) ?? name;
  const find = async (target: ReleaseRequest) => findRelease(run, { ...target, repo: allowed(target.repo) });
  const asFaults = (error: unknown): string[] => {
    const { problem, fix } = failureOf(error);
    return [`${problem} ${fix}`];
  };
  return {
    unreleased: async (target) => describeChanges(await find(target)),
    shipped: (repo, change) => whereShipped(run, allowed(repo), change),
    change: async (id) => explainChange(run, id),
    tests: async () => explainTests(run),
    diff: (repo, change, path) => diffOf(run, allowed(repo), change, path),
    release: (repo, tag) => pastRelease(run, allowed(repo), tag),
    proposal: async (part) => partOfProposal(run, part),
    checkTarget: (target) => find(target).then(() => [], asFaults),
    checkRevision: (revision) => checkRevision(run, revision).catch(asFaults),
  };
}
