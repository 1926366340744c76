import { shortSha } from "../base/text.ts";
import { runId } from "../engine/stored-log.ts";
import { runIn } from "../flows/publish/pull-text.ts";
import { runOfPullComment } from "../flows/review/ask.ts";
import { descriptionOf } from "../github/pulls.ts";
import { parseTag } from "../history/tags.ts";
import type { Input } from "../record/inputs.ts";
import { ownCommit, RELEASE_BRANCHES, releaseBranch } from "../record/marks.ts";
import { OPEN_STATES } from "../record/states.ts";
import type { RunRow } from "../store/types.ts";
import { routeComment } from "./comment.ts";
import { type Delivery, deliver, ignored, type Routed, type Routing, switchedOff, trigger } from "./delivery.ts";
import { envelope, inferName, isHandled, type Payload, parsePayload, previewOf } from "./payloads.ts";

export type { Routing };

const PREVIEWED = ["opened", "reopened", "synchronize", "edited", "labeled", "unlabeled", "ready_for_review"];

/** Stores the inputs that a webhook means. It asks nothing of GitHub, so it answers well within GitHub's ten seconds. */
export async function routeWebhook(deps: Routing, id: string, named: string | null, payload: unknown): Promise<Routed> {
  const name = named ?? inferName(payload);
  if (name === "ping") return { runIds: [], outcome: "The webhook is set up." };
  if (!isHandled(name)) return ignored(`Slipway does not act on ${name} events`);
  const { data } = envelope.safeParse(payload);
  if (!data) return ignored("it names no repository");
  const config = deps.config.repos.find(({ repo }) => repo.toLowerCase() === data.repository.full_name.toLowerCase());
  if (!config) return ignored(`${data.repository.full_name} is not in slipway.config.yml`);

  const delivery: Delivery = { ...deps, id, config, by: { via: "github", id: data.sender?.login ?? "ghost" } };
  if (name === "push") return routePush(delivery, parsePayload(name, payload));
  if (name === "pull_request") return routePull(delivery, parsePayload(name, payload));
  if (name === "issue_comment") return routeComment(delivery, parsePayload(name, payload));
  if (name === "status") {
    const { sha, state } = parsePayload(name, payload);
    return routeChecks(delivery, sha, state === "pending" ? null : state, true);
  }
  const event = parsePayload(name, payload);
  const part = "check_suite" in event ? event.check_suite : "check_run" in event ? event.check_run : event.workflow_run;
  const ending = event.action === "completed" ? (part.conclusion ?? "unknown") : null;
  const watching =
    name === "workflow_run" && ending && part.head_branch && (await routeRunOfTag(delivery, part.head_branch));
  return watching || routeChecks(delivery, part.head_sha, ending, name === "check_suite");
}

/** A workflow that a tag or its release has started gives that tag as its branch. */
async function routeRunOfTag(delivery: Delivery, tag: string): Promise<Routed | null> {
  const { repo, triggers } = delivery.config;
  const [run] = triggers.checks ? await delivery.store.runs({ repo, tag, states: ["published"], limit: 1 }) : [];
  return run
    ? deliver(delivery, [run.id], trigger(delivery, { kind: "checks" }), `Looks at the workflows of ${tag}.`)
    : null;
}

async function routePush(delivery: Delivery, { ref, after, created, deleted }: Payload<"push">): Promise<Routed> {
  const { store, config } = delivery;
  const { repo } = config;
  const [, kind, name = ""] = /^refs\/(heads|tags)\/(.+)/.exec(ref) ?? [];
  if (deleted) return ignored(`${ref} was deleted`);
  if (await store.isOwn(ownCommit(after))) return ignored("Slipway made this push");

  if (kind === "tags") {
    if (!config.triggers.tag) return switchedOff("tag");
    const parsed = parseTag(name);
    if (!created || !parsed || parsed.isDated || /nightly|snapshot|canary/i.test(parsed.prefix))
      return ignored(`${name} is not a new version tag`);
    // With `finish: commit`, CI tags the release that Slipway began.
    const [own] = await store.runs({ repo, tag: name, states: ["publishing", "published"], limit: 1 });
    if (own) return ignored(`${name} belongs to run ${own.id}`);
    const input = trigger(delivery, { kind: "tag", tag: name });
    const outcome = `Drafts the notes of ${name}, analyses its tests and offers the GitHub release.`;
    return deliver(delivery, [runId(`tag:${repo}:${name}:${after}`)], input, outcome);
  }

  if (!config.triggers.push) return switchedOff("push");
  if (name.startsWith(RELEASE_BRANCHES)) return routeReleaseBranch(delivery, name);
  // A run that is publishing may be opening its pull request, and will then wait.
  const states = OPEN_STATES.filter((state) => state !== "stalled");
  const ids = (await store.runs({ repo, branch: name, states })).map(({ id }) => id);
  if (ids.length === 0) return ignored(`no proposal is waiting on ${name}`);
  return deliver(delivery, ids, trigger(delivery, { kind: "push" }), `Brings the proposal for ${name} up to date.`);
}

async function routeReleaseBranch(delivery: Delivery, name: string): Promise<Routed> {
  const waiting = await delivery.store.runs({ repo: delivery.config.repo, states: ["awaiting_merge"] });
  const routed: Routed[] = [];
  for (const { id, pr, branch } of waiting) {
    if (pr === null || !name.startsWith(releaseBranch(branch ?? ""))) continue;
    const own = { ...delivery, id: `${delivery.id}:${id}` };
    routed.push(await deliver(own, [id], trigger(own, { kind: "pull", pr }), `Reads the changelog in #${pr} again.`));
  }
  return routed[0] ?? ignored(`no proposal is waiting on ${name}`);
}

/** A cancelled run has let go of its pull request, whose description still names it. */
async function runOfPull(
  { store, config: { repo } }: Delivery,
  pull: Payload<"pull_request">["pull_request"],
): Promise<RunRow | null> {
  const [waiting] = await store.runs({ repo, pr: pull.number, states: [...OPEN_STATES, "failed"], limit: 1 });
  if (waiting || !pull.head.ref.startsWith(RELEASE_BRANCHES)) return waiting ?? null;
  const named = await store.run(runIn(pull.body ?? "") ?? "");
  return named?.repo === repo && named.state === "cancelled" ? named : null;
}

async function routePull(delivery: Delivery, { action, pull_request: pull }: Payload<"pull_request">): Promise<Routed> {
  const { config, by } = delivery;
  const { number, head } = pull;
  const run = ["closed", "reopened"].includes(action) ? await runOfPull(delivery, pull) : null;
  if (run) {
    if (!config.triggers.merge) return switchedOff("merge");
    const [input, outcome]: [Input, string] = pull.merged
      ? [
          { by, kind: "merged", pr: number, body: descriptionOf(pull.body) },
          `Publishes the merge of #${number}, if it is approved.`,
        ]
      : [
          trigger(delivery, { kind: "pull", pr: number }),
          action === "closed"
            ? `Cancels the release: #${number} was closed.`
            : `Proposes again: #${number} was reopened.`,
        ];
    return deliver(delivery, [run.id], input, outcome);
  }
  if (action === "closed") return ignored(`#${number} is not the release pull request of a waiting run`);

  const { preview, review } = config.triggers;
  if (!preview && !review) return switchedOff("preview");
  if (!PREVIEWED.includes(action) || pull.state !== "open") return ignored(`#${number}'s preview stays the same`);
  if (head.ref.startsWith(RELEASE_BRANCHES)) return ignored(`#${number} is a release pull request`);
  const input = trigger(delivery, previewOf(pull));
  const outcome = review ? `Reviews #${number}.` : `Previews the release entry of #${number}.`;
  return deliver(delivery, [runOfPullComment(config.repo, number)], input, outcome);
}

/** A preview is redone for a whole suite or a status, not for each of a suite's many runs. */
async function routeChecks(delivery: Delivery, commit: string, ending: string | null, whole: boolean): Promise<Routed> {
  const { store, config, wake } = delivery;
  const { repo, triggers } = config;
  if (!triggers.checks) return switchedOff("checks");
  if (!ending) return ignored("the check has not finished");
  const waiting = (await store.runs({ repo, commit, states: ["waiting_for_checks"] })).map(({ id }) => id);
  for (const id of waiting) {
    // Received, not hurried: a run that is still on its way to resting would miss that.
    await store.receive(`github:${delivery.id}:${id}`, { id }, []);
    wake(id);
  }
  const answered =
    (triggers.preview || triggers.review) && whole ? await store.runs({ repo, commit, states: ["answered"] }) : [];
  const previews = answered.filter(({ tag }) => tag === null).map(({ id }) => id);
  const outcome = `Reads the checks of ${shortSha(commit)} again.`;
  const isBad = !["success", "neutral", "skipped"].includes(ending);
  const standing = isBad ? await store.runs({ repo, commit, states: ["proposed", "awaiting_merge"] }) : [];
  const told = [...previews, ...standing.map(({ id }) => id)];
  await deliver(delivery, told, trigger(delivery, { kind: "checks" }), outcome);
  const runIds = [...waiting, ...told];
  return runIds.length > 0 ? { runIds, outcome } : ignored(`nothing waits for the checks of ${shortSha(commit)}`);
}
