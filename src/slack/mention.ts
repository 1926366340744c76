import { z } from "zod";
import type { Said } from "../base/said.ts";
import { newEvent } from "../engine/log.ts";
import { readLog, runId } from "../engine/stored-log.ts";
import { answerAtOnce, beginsRelease, inputFor } from "../flows/talk/commands.ts";
import { parseCommand } from "../flows/talk/parse.ts";
import { languageIn, speaking } from "../messages/languages.ts";
import { say } from "../messages/say.ts";
import type { Input } from "../record/inputs.ts";
import { APPROVABLE_STATES } from "../record/states.ts";
import { packagesOfChannel } from "../settings/owners.ts";
import type { RunRow, Store } from "../store/types.ts";
import { isApprover, isOutsider, type Listening, reposOf, whyApproversOnly, withOwners } from "./access.ts";
import { sharedInBursts } from "./burst.ts";
import { unwrap } from "./text.ts";

const LONGEST_REQUEST = 4000;

const shared = sharedInBursts<Said | null>();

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

/** Stores a mention. It runs before Slack is acknowledged, so whatever was acknowledged is never lost. */
export async function receiveMention(listening: Listening, event: Mention): Promise<Received> {
  const { config, store, wake } = listening;
  const { channel, ts, user, user_team } = event;
  if (event.bot_id || !user) return { ending: "ignored" };
  const text = unwrap(event.text).trim();
  const repos = reposOf(config, channel);
  const language = languageIn(text) ?? repos[0]?.language;
  const speak = speaking(language);
  const refuse = (why: Said): Received => ({ ending: "refused", text: speak(why) });
  const refusal =
    ((await isOutsider(listening, user_team)) && say("refused.outsider")) ||
    (repos.length === 0 && say("refused.no_repo", { channel })) ||
    (text.length > LONGEST_REQUEST && say("refused.too_long", { most: LONGEST_REQUEST, length: text.length })) ||
    listening.tooMany(user);
  if (refusal) return refuse(refusal);

  const names = repos.map(({ repo }) => repo);
  const command = parseCommand(text, names);
  const threadTs = event.thread_ts ?? ts;
  const thread = `slack:${channel}:${threadTs}`;
  const [latest] = await store.runs({ thread, limit: 1 });
  // A thread goes on with its run, until that is published and someone asks for the next release.
  const current = latest && !(latest.state === "published" && beginsRelease(command)) ? latest : undefined;
  const own = repos.find(({ repo }) => repo === current?.repo);
  if (current?.repo && !own) return refuse(say("refused.other_repo"));
  const id = current?.id ?? runId(`${thread}:${latest?.id ?? ""}`);

  // An edited mention comes with a new event id, but its channel and time stay the same.
  const delivery = `slack:${channel}:${ts}`;
  const by = { via: "slack", id: user } as const;
  const direct = current && inputFor(command, by);
  const atOnce = () => answerAtOnce(command, { store, run: current, repos: names, speak });
  const status = () => lookForCards(store, current, names, delivery).then(atOnce);
  const answer =
    !direct && (await (command?.kind === "status" ? shared(`${id}:${current?.state}:${language}`, status) : atOnce()));
  // A user group that cannot be read grants nothing, and must not hold up the request.
  const approves = await Promise.all(repos.map((repo) => isApprover(listening, repo, user).catch(() => false)));
  const approverOf = names.filter((_, index) => approves[index]);
  const limited = repos.map((repo) => [repo.repo, packagesOfChannel(repo, channel)] as const);
  const packages = Object.fromEntries(limited.filter(([, own]) => own.length > 0));
  // The log is read only where it matters: most mentions are neither decisions nor about a package's release.
  const log = own && !approverOf.includes(own.repo) && (direct || own.packages) ? await readLog(store, id) : null;
  const owned = own && log && withOwners(own, log);
  const decides = owned ? await isApprover(listening, owned, user).catch(() => false) : undefined;
  const reserved = direct && owned && !decides && whyApproversOnly(direct.kind, owned, log);
  if (reserved) return refuse(reserved);
  const input: Input = direct || { kind: "message", by, text, repos: names, approverOf, packages, decides, language };
  const events = [
    newEvent("thread", "thread", { channel, ts: threadTs }),
    answer
      ? newEvent(`reply/${delivery}`, "reply", { text: answer, asked: text })
      : newEvent(`input/${delivery}`, "input", input),
  ];
  const labels = { id, thread, state: answer ? "answered" : "queued" };
  if (!(await store.receive(delivery, labels, events, answer ? null : undefined))) return { ending: "ignored" };
  if (!answer) wake(id);
  return { ending: "stored", run: id };
}

/** Has deleted cards posted again. One may have been all of its thread, so `status` elsewhere covers the channel. */
async function lookForCards(store: Store, own: RunRow | undefined, repos: string[], delivery: string): Promise<void> {
  const waiting = (repo: string) => store.runs({ repo, states: APPROVABLE_STATES, limit: 10 });
  const runs = own && own.state !== "answered" ? [own] : (await Promise.all(repos.map(waiting))).flat();
  const note = newEvent(`status/${delivery}`, "note", { text: say("progress.card_wanted") });
  for (const { id } of runs) await store.append(id, note);
}
