import { clip } from "../base/text.ts";
import { runId } from "../engine/stored-log.ts";
import { inputFor } from "../flows/talk/commands.ts";
import { parseCommand } from "../flows/talk/parse.ts";
import { hasLogin } from "../github/host.ts";
import { ownComment, shownOn } from "../record/marks.ts";
import { MOVES, OPEN_STATES } from "../record/states.ts";
import type { RunRow } from "../store/types.ts";
import { type Delivery, deliver, ignored, type Routed, switchedOff, trigger } from "./delivery.ts";
import type { Payload } from "./payloads.ts";

// Only at the very start, so that a quoted command, or one in Slipway's own instructions, does nothing.
const COMMAND = /^\s*`?\/slipway(?![\w-])(.*)/i;
const LONGEST_COMMAND = 1000;

export async function routeComment(
  sent: Delivery,
  { action, issue, comment }: Payload<"issue_comment">,
): Promise<Routed> {
  const { store, config } = sent;
  const typed = COMMAND.exec(comment.body.normalize("NFKC"))?.[1];
  if (await store.isOwn(ownComment(comment.id))) return ignored("Slipway wrote this comment");
  if (typed === undefined || action !== "created") return ignored("it is not a new comment that starts with /slipway");
  if (!config.triggers.comment) return switchedOff("comment");

  const delivery: Delivery = { ...sent, by: { via: "github", id: comment.user.login } };
  // Only backticks tell a name such as `all` from a word.
  const command = clip((/^\s*dismiss /i.test(typed) ? typed : typed.replaceAll("`", "")).trim(), LONGEST_COMMAND);
  const approver = hasLogin(config.githubApprovers, comment.user.login);
  const runs = await runsOn(delivery, issue.number);
  const open = runs.find(({ state }) => ["queued", ...OPEN_STATES].includes(state));
  const current = open ?? runs[0];
  const decision = current ? inputFor(parseCommand(command, [config.repo]), delivery.by) : null;
  if (current && decision && approver)
    return deliver(delivery, [current.id], decision, `Passes \`${decision.kind}\` to run ${current.id}.`);

  // An issue has one open proposal at most, so a revision's number is never ambiguous there.
  // A decision goes to its run even so, since the worker may find that it is from a team that approves.
  const id =
    (decision && decision.kind !== "refresh" ? current : open)?.id ??
    runId(`issue:${config.repo}#${issue.number}:${current?.id ?? ""}`);
  await store.markOwn(shownOn(id, issue.number));
  const trusted = approver || comment.author_association === "OWNER";
  const input = trigger(delivery, { kind: "comment", issue: issue.number, command, trusted });
  return deliver(
    delivery,
    [id],
    input,
    `Answers \`/slipway ${command}\` from ${comment.user.login}, if they have write access.`,
  );
}

/** The releases that are shown on an issue or a pull request, newest first. */
async function runsOn({ store, config }: Delivery, issue: number): Promise<RunRow[]> {
  const states = Object.keys(MOVES).filter((state) => state !== "answered");
  const recent = await store.runs({ repo: config.repo, states, limit: 100 });
  const marks = await Promise.all(recent.map(({ id }) => store.isOwn(shownOn(id, issue))));
  return recent.filter(({ pr }, i) => pr === issue || marks[i]);
}
