import type { Desk } from "../../agents/main.ts";
import { type Decision, STANDARD_BRIEFS } from "../../agents/plan.ts";
import { failureOf, ReleaseError } from "../base/errors.ts";
import { escapeMarkdown } from "../base/markdown.ts";
import { clip, dayOf } from "../base/text.ts";
import type { Input, ReleaseRequest } from "../record/inputs.ts";
import { APPROVABLE_STATES } from "../record/states.ts";
import { eventsOf, inputNumberOf } from "../record/view.ts";
import { describeChanges, explainChange, explainTests, whereShipped } from "./answers.ts";
import { type Command, findRepo, guessCommand, parseCommand } from "./command.ts";
import { type Run, reply } from "./context.ts";
import { findRelease } from "./facts.ts";
import { forget, listRules, remember } from "./memory.ts";
import { prepare } from "./prepare.ts";
import type { Plan } from "./propose.ts";
import { checkRevision, refresh, revise } from "./revise.ts";

type Message = Extract<Input, { kind: "message" }>;

const TURNS_RECALLED = 6;

/** A message in the thread. Code reads a plain command by itself, and the main agent reads the rest. */
export async function converse(run: Run, message: Message): Promise<void> {
  const { text, repos } = message;
  const command = parseCommand(text, repos);
  if (command) return obey(run, message, command);

  const outcome = run.model && (await askMainAgent(run, run.model, message));
  if (outcome && "kind" in outcome) return obey(run, message, outcome);
  const guess = guessCommand(text, repos) ?? answerToQuestion(run, message);
  if (guess) return obey(run, message, guess, outcome ? `Rules read the request: ${outcome.reason}.` : undefined);
  const why = outcome ? outcome.reason : "I have no model to read it with";
  await reply(run, `I did not understand that: ${escapeMarkdown(why)}. \`help\` lists the commands that always work.`);
}

async function obey(run: Run, message: Message, order: Command | Decision, warning?: string): Promise<void> {
  if (order.kind === "reply") return reply(run, order.text);
  if (order.kind === "revise") return revise(run, order);
  if (order.kind === "ask" && order.about === "tests") return reply(run, explainTests(run));
  if (order.kind === "ask" && order.about === "change") return reply(run, explainChange(run, order.change ?? ""));

  const repo = repoMeant(run, message, "repo" in order ? order.repo : undefined);
  if (!repo) return reply(run, `Which repository do you mean: ${message.repos.join(" or ")}?`);
  switch (order.kind) {
    case "prepare": {
      const { version, from, to, path } = order;
      const briefs = "briefs" in order ? order.briefs : warning && STANDARD_BRIEFS;
      const plan: Plan | undefined = briefs ? { briefs, warning } : undefined;
      return prepareInThread(run, { repo, version, from, to, path }, plan);
    }
    case "remember":
      return remember(run, repo, order.rule, order.until);
    case "memory":
      return listRules(run, repo);
    case "forget":
      return forget(run, repo, order.id);
    case "ask": {
      const { unreleased, shipped } = deskOf(run, message);
      return reply(
        run,
        await run.step("answer", () => (order.change ? shipped(repo, order.change) : unreleased({ repo }))),
      );
    }
  }
}

/** A thread holds one release. Asking again moves it to the branch's tip, or renumbers it. */
function prepareInThread(run: Run, request: ReleaseRequest, plan?: Plan): Promise<void> {
  const { proposal, state, proposedFor: earlier } = run.before;
  if (!proposal) return prepare(run, request, plan);
  const { repo, path = earlier?.path, version = earlier?.version, from = earlier?.from, to = earlier?.to } = request;
  if (state !== "published" && repo === proposal.repo && path === earlier?.path) {
    const same = version === earlier?.version && from === earlier?.from && to === earlier?.to;
    // With nothing new to say, a new revision would only make an approval lapse.
    if (same && APPROVABLE_STATES.includes(state)) return refresh(run);
    return prepare(run, { repo, path, version, from, to }, plan);
  }
  throw new ReleaseError("thread_taken", {
    problem: `This thread is about ${proposal.repo} ${proposal.release.tag}.`,
    fix: "Mention me in a new message for another release.",
  });
}

/** The repository named, or the thread's, or the channel's only one. */
function repoMeant({ before }: Run, { repos }: Message, named?: string): string | undefined {
  const repo = findRepo(named ?? before.request?.repo ?? (repos.length === 1 ? (repos[0] ?? "") : ""), repos);
  if (repo || !named) return repo;
  throw new ReleaseError("unknown_repo", {
    problem: `This channel has no repository ${named}.`,
    fix: `It has ${repos.join(", ")}.`,
  });
}

/** A repository's bare name, in answer to "Which repository do you mean?", completes the message before it. */
function answerToQuestion(run: Run, { text, repos }: Message): Command | null {
  const repo = findRepo(text.trim(), repos);
  const asked = earlierMessages(run).at(-1)?.text;
  const command = repo && asked && (parseCommand(asked, repos) ?? guessCommand(asked, repos));
  return command ? ({ ...command, repo } as Command) : null;
}

function earlierMessages({ log, number }: Run): { text: string; answer?: string }[] {
  const replies = eventsOf(log.events, "reply");
  return eventsOf(log.events, "input")
    .slice(0, number - 1)
    .flatMap(({ data }, index) => {
      if (data.kind !== "message") return [];
      return { text: data.text, answer: replies.find((event) => inputNumberOf(event) === index + 1)?.data.text };
    });
}

async function askMainAgent(
  run: Run,
  model: NonNullable<Run["model"]>,
  message: Message,
): Promise<Decision | { reason: string }> {
  const { proposal, state } = run.before;
  const situation = [
    `Today is ${await run.step("day", () => dayOf(Date.now()))}.`,
    `This channel's repositories: ${message.repos.join(", ")}.`,
    proposal
      ? `This thread has revision ${proposal.revision} of ${proposal.repo} ${proposal.release.tag}. Its state is ${state} and its verdict ${proposal.verdict}.`
      : "This thread has no proposal.",
  ].join("\n");
  const thread = earlierMessages(run)
    .slice(-TURNS_RECALLED)
    .map(({ text, answer }) => `Person: ${text}${answer ? `\nSlipway: ${clip(answer, 600)}` : ""}`);
  const data = {
    ...(thread.length > 0 && { "earlier in this thread": thread.join("\n") }),
    ...(proposal && { "the proposal's notes": clip(proposal.notes.markdown, 6000) }),
  };
  const { decide } = await import("../../agents/main.ts");
  const context = { step: run.step.under("plan", "main"), model };
  const outcome = await decide(context, deskOf(run, message), { message: message.text, situation, data });
  return outcome.ending === "accepted" ? outcome.value : outcome;
}

/** Every look-up goes through `repoMeant`, so a channel sees only its own repositories. */
function deskOf(run: Run, message: Message): Desk {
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
    checkTarget: (target) => find(target).then(() => [], asFaults),
    checkRevision: (revision) => checkRevision(run, revision).catch(asFaults),
  };
}
