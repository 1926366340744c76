import { z } from "zod";
import { escapeMarkdown } from "../base/markdown.ts";
import { newEvent } from "../engine/log.ts";
import { readLog } from "../engine/stored-log.ts";
import type { Input } from "../record/inputs.ts";
import { OPEN_STATES, WORKING_STATES } from "../record/states.ts";
import { viewOf } from "../record/view.ts";
import { type Command, parseCommand } from "../run/command.ts";
import { explain } from "../run/describe.ts";
import { runId } from "../run/id.ts";
import { progressOf } from "../run/progress.ts";
import { linkToRun } from "../run/under-way.ts";
import type { RunRow, Store } from "../store/types.ts";
import { isApprover, type Listening, OUTSIDER, reposOf } from "./access.ts";
import { unwrap } from "./text.ts";

const LONGEST_REQUEST = 4000;

// Only these fields are kept, so Slack's `token` never reaches the log.
export const mentionSchema = z.object({
  type: z.literal("app_mention"),
  channel: z.string(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  text: z.string(),
  user: z.string().optional(),
  user_team: z.string().nullish(),
  bot_id: z.string().nullish(),
});

export type Mention = z.infer<typeof mentionSchema>;

export type Received = { ending: "ignored" } | { ending: "refused"; text: string } | { ending: "stored"; run: string };

const HELP = `I prepare releases, and publish them once an approver clicks Approve.

- \`prepare\`, \`prepare v2.3\`, \`prepare 3.1.4 from stable\`, \`prepare minor package ui\`
- \`make it 3.0\`, \`drop #812\`, or say what to change in the notes
- \`what's unreleased?\`, \`why is #790 left out?\`, \`which release shipped #655?\`
- \`status\`, \`refresh\`, \`retry\`, \`cancel\`
- \`remember: we say workspace, never project\`, \`memory\`, \`forget 3\``;

/** Stores a mention. It runs before Slack is acknowledged, so whatever was acknowledged is never lost. */
export async function receiveMention(listening: Listening, event: Mention): Promise<Received> {
  const { config, store, wake } = listening;
  const { channel, ts, user, user_team } = event;
  if (event.bot_id || !user) return { ending: "ignored" };
  const text = unwrap(event.text).trim();
  const repos = reposOf(config, channel);
  const refusal =
    (user_team && user_team !== (await listening.team()) && OUTSIDER) ||
    (repos.length === 0 &&
      `No repository is set up for this channel. Add ${channel} to one's \`channels\` in slipway.config.yml.`) ||
    (text.length > LONGEST_REQUEST &&
      `A request may be up to ${LONGEST_REQUEST} characters, and this one has ${text.length}.`) ||
    listening.tooMany(user);
  if (refusal) return { ending: "refused", text: refusal };

  const names = repos.map(({ repo }) => repo);
  const command = parseCommand(text, names);
  const threadTs = event.thread_ts ?? ts;
  const thread = `slack:${channel}:${threadTs}`;
  const [latest] = await store.runs({ thread, limit: 1 });
  // A thread goes on with its run, until that is published and someone asks for the next release.
  const current = latest && !(latest.state === "published" && command?.kind === "prepare") ? latest : undefined;
  if (current?.repo && !names.includes(current.repo)) {
    return { ending: "refused", text: "This thread's repository is not one of this channel's." };
  }
  const id = current?.id ?? runId(`${thread}:${latest?.id ?? ""}`);

  // An edited mention comes with a new event id, but its channel and time stay the same.
  const delivery = `slack:${channel}:${ts}`;
  const answer = await answerAtOnce(store, command, current, names);
  const by = { via: "slack", id: user } as const;
  const kind = command?.kind;
  // A user group that cannot be read grants nothing, and must not hold up the request.
  const approves = await Promise.all(repos.map((repo) => isApprover(listening, repo, user).catch(() => false)));
  const input: Input =
    kind === "cancel" || kind === "retry" || kind === "refresh"
      ? { kind, by }
      : { kind: "message", by, text, repos: names, approverOf: names.filter((_, index) => approves[index]) };
  const events = [
    newEvent("thread", "thread", { channel, ts: threadTs }),
    answer ? newEvent(`reply/${delivery}`, "reply", { text: answer }) : newEvent(`input/${delivery}`, "input", input),
  ];
  const labels = { id, thread, state: answer ? "answered" : "queued" };
  if (!(await store.receive(delivery, labels, events, answer ? null : undefined))) return { ending: "ignored" };
  if (!answer) wake(id);
  return { ending: "stored", run: id };
}

/** These need neither a model nor a worker, so they are answered even while the run is busy. */
async function answerAtOnce(
  store: Store,
  command: Command | null,
  run: RunRow | undefined,
  repos: string[],
): Promise<string | null> {
  switch (command?.kind) {
    case "help":
      return `${HELP}\n\nIn this channel: ${repos.join(", ")}.`;
    case "approve":
      return "No words can approve a release. An approver must click Approve on its card.";
    case "status":
      return run && run.state !== "answered" ? statusOf(store, run) : statusOfChannel(store, repos);
    case "cancel":
    case "retry":
    case "refresh":
      return run ? null : `Say that in the release's own thread. ${await statusOfChannel(store, repos)}`;
    default:
      return null;
  }
}

const stateOf = ({ repo, tag, state }: RunRow): string =>
  escapeMarkdown(`${[repo, tag].join(" ").trim() || "This request"}: ${state.replaceAll("_", " ")}`);

async function statusOf(store: Store, run: RunRow): Promise<string> {
  const events = await readLog(store, run.id);
  const { state, failure, proposal } = viewOf(events);
  const working = WORKING_STATES.includes(state);
  const details = working ? progressOf(events).map(({ agent, text }) => `- ${agent}: ${escapeMarkdown(text)}`) : [];
  const revision = proposal && !working ? ` Revision ${proposal.revision} is ${proposal.verdict}.` : "";
  return [`${stateOf(run)} (run ${run.id}).${revision}`, ...(failure ? [explain(failure)] : []), ...details].join("\n");
}

async function statusOfChannel(store: Store, repos: string[]): Promise<string> {
  const open = (await Promise.all(repos.map((repo) => store.runs({ repo, states: OPEN_STATES, limit: 10 })))).flat();
  return open.length > 0
    ? `Under way:\n\n${open.map((run) => `- ${stateOf(run)}, in ${linkToRun(run)}`).join("\n")}`
    : "No release is under way.";
}
