// Every command, and what it does in Slack and on GitHub.

import type { Decision, Revision } from "../../../agents/plan.ts";
import { STANDARD_BRIEFS } from "../../../agents/plan.ts";
import type { Said, Speak } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import { newEvent } from "../../engine/log.ts";
import { readLog } from "../../engine/stored-log.ts";
import { errorFor, say } from "../../messages/say.ts";
import type { Actor, Input, InputOf, ReleaseRequest, Trigger } from "../../record/inputs.ts";
import type { Offer } from "../../record/publishing.ts";
import { OPEN_STATES } from "../../record/states.ts";
import { eventsOf, isApproved, offersOf } from "../../record/view.ts";
import { unknownRepo } from "../../settings/nearest.ts";
import type { RunRow, Store } from "../../store/types.ts";
import { describeOpenRuns, describeStatus } from "../../views/status.ts";
import { standingOf } from "../approvers.ts";
import { freezeOn } from "../policy/freeze.ts";
import { freeze, unfreeze } from "../policy/freezing.ts";
import { refresh, revise } from "../propose/revise.ts";
import { tellWhatIsThere } from "../publish/found.ts";
import { askForReview } from "../review/ask.ts";
import type { Run } from "../run.ts";
import { reply } from "../run.ts";
import {
  explainChange,
  explainTests,
  packageMeant,
  repoMeant,
  requireOwnRelease,
  speakerFor,
  whereShipped,
} from "./answers.ts";
import { forget, listRules, remember } from "./memory.ts";
import type { Command } from "./parse.ts";
import { findRepo, parseCommand } from "./parse.ts";
import { prepareInThread, prepareOnIssue } from "./threads.ts";
import { askedWhatIsMeant } from "./unclear.ts";
import { answerUnreleased, showOverview } from "./unreleased.ts";

type Order = Command | Decision;
type Message = InputOf<"message">;
type Comment = Trigger & { kind: "comment" };

/** A Slack thread, as it is before any worker has seen the mention. */
interface Thread {
  store: Store;
  run: RunRow | undefined;
  repos: string[];
  speak: Speak;
}

interface Handling<O> {
  /** On GitHub, where anyone with write access may speak. */
  approversOnly?: true;
  /** It makes a new revision, which only an approver may once someone has approved. */
  edits?: true;
  /** After a published release, it starts another run. */
  begins?: true;
  /** It is an input of its own for a run that exists, as a button is. */
  input?(order: O, by: Actor): Input | null;
  /** It needs neither a model nor a worker, so Slack has its answer even while the run is busy. */
  atOnce?(thread: Thread): Said | Promise<Said | null>;
  /** `warning` says why rules, and not the model, read the message. */
  inSlack?(run: Run, order: O, message: Message, warning?: Said): Promise<void>;
  /** Without this, or if it gives nothing, the answer is the help. */
  onGitHub?(run: Run, order: O, repo: string, comment: Comment & { approver: boolean }): Promise<void> | null;
}

const button = (kind: "cancel" | "retry" | "refresh" | Offer): Handling<unknown> => ({
  input: (_, by) => ({ kind, by }),
  atOnce: async (thread) => say("reply.wrong_thread", { open: await statusOfChannel(thread) }),
});

/** Typed, it is a click. It writes at once, so the main agent's reading of a sentence is only read back. */
const offer = (kind: Offer): Handling<unknown> => ({
  ...button(kind),
  approversOnly: true,
  inSlack: (run) =>
    reply(
      run,
      say(offersOf(run.before).includes(kind) ? "reply.confirm_offer" : "reply.not_on_offer", { offer: kind }),
    ),
});

/** It concerns a whole repository, so a package's approvers are not enough. */
const forApprovers = <O extends { repo?: string }>(
  act: (run: Run, repo: string, order: O) => Promise<void>,
): Handling<O> => ({
  inSlack: (run, order, message) =>
    inRepo(run, message, order.repo, (repo) =>
      message.approverOf.includes(repo) ? act(run, repo, order) : reply(run, say("reply.approvers_only", { repo })),
    ),
  async onGitHub(run, order, repo) {
    if (order.repo && !findRepo(order.repo, [repo])) throw unknownRepo("This issue has", order.repo, [repo]);
    const { approver } = await run.step("standing", () =>
      standingOf(run.world.repository(repo), run.input.by.id, undefined),
    );
    return approver ? act(run, repo, order) : reply(run, say("reply.approvers_only", { repo }));
  },
});

/** A release of another kind than `prepare` makes. `issue` is where it was asked for on GitHub. */
const proposing = <O extends { repo?: string }>(
  ask: (order: O, issue?: number) => Omit<ReleaseRequest, "repo">,
): Handling<O> => ({
  edits: true,
  begins: true,
  inSlack: (run, order, message) =>
    inRepo(run, message, order.repo, (repo) => {
      const request = { repo, ...ask(order) };
      requireOwnRelease(message, request);
      return prepareInThread(run, request);
    }),
  onGitHub(run, order, repo, { issue }) {
    if (order.repo && !findRepo(order.repo, [repo])) throw unknownRepo("This issue has", order.repo, [repo]);
    return prepareOnIssue(run, { repo, ...ask(order, issue) });
  },
});

const LONGEST_REASON = 300;

const COMMANDS: { [Kind in Order["kind"]]: Handling<Order & { kind: Kind }> } = {
  help: { atOnce: ({ repos }) => say("reply.help", { repos }) },
  status: {
    atOnce: async ({ store, run, repos, speak }) =>
      !run || run.state === "answered"
        ? statusOfChannel({ store, repos })
        : run.state === "published"
          ? null
          : describeStatus(run, await readLog(store, run.id), speak),
    inSlack: tellWhatIsThere,
  },
  hotfix: proposing(({ changes, onto }, issue) => {
    if (changes.length === 0 && !issue) throw errorFor("error.no_fixes");
    return { hotfix: { changes: changes.length > 0 ? changes : [`#${issue}`], onto } };
  }),
  promote: proposing(({ tag }) => ({ promote: { tag } })),
  withdraw: proposing(({ tag, reason }) => {
    if (!tag || !reason) throw errorFor("error.withdraw_what");
    return { withdraw: { tag, reason: clip(reason, LONGEST_REASON) } };
  }),
  rerun: offer("rerun"),
  announce: offer("announce"),
  carry: offer("carry"),
  prepare: {
    edits: true,
    begins: true,
    inSlack: (run, order, message, warning) =>
      inRepo(run, message, order.repo, async (repo) => {
        const { version, tags, from, to } = order;
        const path = packageMeant(message, { ...order, repo });
        if (await askedWhatIsMeant(run, { repo, version, to, from, path }, message.text)) return;
        const briefs = "briefs" in order ? order.briefs : warning && STANDARD_BRIEFS;
        return prepareInThread(run, { repo, version, tags, from, to, path }, briefs ? { briefs, warning } : undefined);
      }),
    async onGitHub(run, { version, tags, from, to, path }, repo, { command }) {
      const request = { repo, version, tags, from, to, path };
      if (!(await askedWhatIsMeant(run, request, command))) await prepareOnIssue(run, request);
    },
  },
  revise: {
    edits: true,
    inSlack: (run, revision, { approverOf }) => reviseIfAllowed(run, revision, approverOf),
    onGitHub: (run, revision, repo, { approver }) =>
      run.before.proposal && (revision.undo || revision.dismiss)
        ? reviseIfAllowed(run, revision, approver ? [repo] : [])
        : null,
  },
  review: {
    inSlack: (run, { repo, pr }, message) =>
      inRepo(run, message, repo, (meant) =>
        askForReview(run, meant, { pr, trusted: message.approverOf.includes(meant) }),
      ),
    onGitHub: (run, { repo: named, pr }, repo, { issue }) =>
      !named || findRepo(named, [repo]) ? askForReview(run, repo, { pr, here: issue, trusted: true }) : null,
  },
  approve: {
    approversOnly: true,
    input: ({ revision, route, override, despiteFreeze }, by) =>
      by.via === "github" && revision !== undefined
        ? { kind: "approve", by, revision, override: override || null, route, despiteFreeze }
        : null,
    atOnce: () => say("reply.click_approve"),
    onGitHub: (run) =>
      run.before.proposal && reply(run, say("reply.name_revision", { revision: run.before.proposal.revision })),
  },
  cancel: { ...button("cancel"), approversOnly: true },
  retry: { ...button("retry"), approversOnly: true },
  refresh: {
    ...button("refresh"),
    edits: true,
    onGitHub: (run) => run.before.request && refresh({ ...run, input: { by: run.input.by, kind: "refresh" } }),
  },
  freeze: forApprovers(freeze),
  unfreeze: forApprovers(unfreeze),
  ask: {
    inSlack(run, { about, change = "", repo: named }, message) {
      if (about === "tests") return reply(run, explainTests(run, speakerFor(message)));
      if (about === "change") return reply(run, explainChange(run, change, speakerFor(message)));
      if (about === "overview") return showOverview(run, message, named);
      if (about === "unreleased") return answerUnreleased(run, message, named);
      return inRepo(run, message, named, async (repo) =>
        reply(run, await run.step("answer", () => whereShipped(run, repo, change, speakerFor(message)))),
      );
    },
  },
  remember: {
    inSlack: (run, { repo, rule, until }, message) =>
      inRepo(run, message, repo, (meant) => remember(run, meant, rule, until)),
  },
  memory: { inSlack: (run, { repo }, message) => inRepo(run, message, repo, (meant) => listRules(run, meant)) },
  forget: { inSlack: (run, { repo, id }, message) => inRepo(run, message, repo, (meant) => forget(run, meant, id)) },
  reply: { inSlack: (run, { text }) => reply(run, text) },
};

const handlingOf = (order: Order | null): Handling<Order> => (order ? COMMANDS[order.kind] : {});

export const inputFor = (command: Command | null, by: Actor): Input | null =>
  (command && handlingOf(command).input?.(command, by)) ?? null;

export const beginsRelease = (command: Command | null): boolean => handlingOf(command).begins ?? false;

export const answerAtOnce = async (command: Command | null, thread: Thread): Promise<Said | null> =>
  handlingOf(command).atOnce?.(thread) ?? null;

export async function obeyInSlack(run: Run, message: Message, order: Order, warning?: Said): Promise<void> {
  const { edits, inSlack } = handlingOf(order);
  const approver = message.decides || message.approverOf.includes(run.before.proposal?.repo ?? "");
  if (edits && isApproved(run.before) && !approver) return reply(run, say("reply.approved_already"));
  return inSlack?.(run, order, message, warning);
}

export async function obeyOnGitHub(run: Run, repo: string, comment: Comment): Promise<void> {
  const { command, trusted } = comment;
  const login = run.input.by.id;
  const { approvers, approver, writes } = await run.step("access", async () => {
    const repository = run.world.repository(repo);
    const standing = await standingOf(repository, login, run.before.proposal?.release);
    return {
      ...standing,
      writes: trusted || standing.approver || ((await repository.github?.hasWriteAccess(login)) ?? null),
    };
  });
  const asked = parseCommand(command, [repo]);
  const { approversOnly, edits, onGitHub } = handlingOf(asked);

  if (asked && approversOnly && !approver)
    return reply(run, say("reply.may_not", { login, act: asked.kind, approvers }));
  const decision = approver && run.before.request ? inputFor(asked, run.input.by) : null;
  if (approversOnly && decision && (await run.step("in-time", () => isInTime(run, decision))))
    return passOn(run, decision);
  if (writes === null) return reply(run, say("reply.access_unknown", { login }));
  if (!writes) return reply(run, say("reply.no_access", { login, repo }));
  if (edits && isApproved(run.before) && !approver) return reply(run, say("reply.approved_already"));
  const obeying = asked && onGitHub?.(run, asked, repo, { ...comment, approver });
  return obeying ?? reply(run, say(run.before.request ? "reply.help_on_github" : "reply.none_on_issue"));
}

/** The webhook passes on the decision of a listed login. Only here is a team's member known, or a package's approver. */
async function passOn(run: Run, decision: Input): Promise<void> {
  const name = `decision:${run.id}:${run.number}`;
  const input = newEvent(`input/${name}`, "input", decision);
  await run.step("pass-on", () => run.world.store?.receive(name, { id: run.id }, [input]));
}

/** An approval counts only for the revision that stood when the comment came. */
function isInTime({ log, number, before }: Run, decision: Input): boolean {
  if (decision.kind !== "approve") return true;
  const came = eventsOf(log.events, "input")[number - 1]?.seq ?? 0;
  const shown = eventsOf(log.events, "proposal").findLast(({ seq }) => seq < came)?.data.revision;
  return decision.revision === shown && shown === before.proposal?.revision;
}

function inRepo(
  run: Run,
  message: Message,
  named: string | undefined,
  act: (repo: string) => Promise<void>,
): Promise<void> {
  const repo = repoMeant(run, message, named);
  return repo ? act(repo) : reply(run, say("reply.which_repo", { repos: message.repos }));
}

/** Every revision passes here, typed or decided by the main agent. A dismissed finding can lower the version. */
function reviseIfAllowed(run: Run, revision: Revision, approverOf: string[]): Promise<void> {
  const repo = run.before.proposal?.repo;
  const refused = repo && revision.dismiss?.length && !approverOf.includes(repo);
  return refused ? reply(run, say("reply.may_not_dismiss", { repo })) : revise(run, revision);
}

async function statusOfChannel({ store, repos }: Pick<Thread, "store" | "repos">): Promise<Said> {
  const open = await Promise.all(repos.map((repo) => store.runs({ repo, states: OPEN_STATES, limit: 10 })));
  const freezes = await Promise.all(repos.map((repo) => freezeOn(store, repo)));
  return say("reply.channel", {
    open: describeOpenRuns(open.flat()),
    freezes: freezes.flatMap((each) => each?.said ?? []),
  });
}
