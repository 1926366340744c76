import { failureOf } from "../base/errors.ts";
import { escapeMarkdown } from "../base/markdown.ts";
import { newEvent } from "../engine/log.ts";
import { pause } from "../engine/wait.ts";
import { findPackage } from "../history/packages.ts";
import { openRepository } from "../history/repository.ts";
import { ownerOf, parseTag } from "../history/tags.ts";
import { isApprover } from "../publish/job.ts";
import type { Input, Trigger } from "../record/inputs.ts";
import { eventsOf } from "../record/view.ts";
import { parseCommand } from "../run/command.ts";
import { move, type Run, reply } from "../run/context.ts";
import { loadRelease } from "../run/facts.ts";
import { prepare } from "../run/prepare.ts";
import { refresh } from "../run/revise.ts";
import { preview } from "./preview.ts";
import { reportToGitHub } from "./report.ts";

const QUIET_MS = 3000;
const HELP =
  "Start a comment with `/slipway prepare [VERSION] [from BRANCH] [in PACKAGE]`, `/slipway approve REVISION [REASON]`, `/slipway refresh`, `/slipway retry` or `/slipway cancel`.";

export async function handleWebhook(run: Run, { repo, trigger }: Extract<Input, { kind: "webhook" }>): Promise<void> {
  if (trigger.kind === "push") return followPush(run, repo);
  if (trigger.kind === "tag") return draftForTag(run, repo, trigger.tag);
  if (trigger.kind === "comment") return obey(run, repo, trigger);
  if (!(await overtaken(run, "overtaken", ["preview", "checks"]))) await preview(run, repo);
}

/** A later webhook of one of these kinds is waiting, and will do the same work. */
const overtaken = ({ log, step, number }: Run, key: string, kinds: Trigger["kind"][]): Promise<boolean> =>
  step(key, async () => {
    await log.catchUp();
    const later = eventsOf(log.events, "input").slice(number);
    return later.some(({ data }) => data.kind === "webhook" && kinds.includes(data.trigger.kind));
  });

async function followPush(run: Run, repo: string): Promise<void> {
  const { state, publication, request } = run.before;
  if (!request || (state !== "proposed" && state !== "awaiting_merge")) return;
  if (publication?.landed || (await overtaken(run, "overtaken", ["push"]))) return;
  await pause(run.step, "quiet", QUIET_MS);
  if (await overtaken(run, "overtaken-meanwhile", ["push"])) return;

  // Merging the release pull request is a push too, and a refresh would make its approval lapse. The branch is
  // read first, in the step that `refresh` will find, so that no merge can slip in between the question and the reading.
  await loadRelease(run, request).catch(failureOf);
  const pr = publication?.pr;
  const isMerge = await run.step("merged", async () => {
    const { github, config } = run.world.repository(repo);
    const merge = pr ? (await github?.pulls.get(pr))?.merge : null;
    if (!pr || !merge) return false;
    // In case that the merge's own webhook is lost. Handling both does no harm.
    const input = newEvent(`input/merged-${pr}`, "input", { by: { via: "github", id: merge.by }, kind: "merged", pr });
    if (config.triggers.merge) await run.world.store?.receive(`merged:${run.id}:${pr}`, { id: run.id }, [input]);
    return true;
  });
  if (!isMerge) await refresh(run);
}

async function draftForTag(run: Run, repo: string, tag: string): Promise<void> {
  if (run.before.request) return;
  const to = `refs/tags/${tag}`;
  const owner = ownerOf(parseTag(tag)?.prefix ?? "");
  const path = await run.step("package", async () => {
    try {
      return owner
        ? (await findPackage(await openRepository(await run.world.repository(repo).dir()), to, owner)).path
        : "";
    } catch (error) {
      // The prefix names no package, so the tag is the whole repository's.
      failureOf(error);
      return "";
    }
  });
  await prepare(run, { repo, version: tag, to, path: path || undefined });
}

async function obey(
  run: Run,
  repo: string,
  { command, trusted }: Extract<Trigger, { kind: "comment" }>,
): Promise<void> {
  const login = run.input.by.id;
  const answer = async (text: string): Promise<void> => {
    await reply(run, text);
    if (run.before.state === "queued") await move(run, "answered");
  };
  const { approvers, writes } = await run.step("access", async () => {
    const { config, github } = run.world.repository(repo);
    return { approvers: config.githubApprovers, writes: trusted || ((await github?.hasWriteAccess(login)) ?? null) };
  });
  const who = escapeMarkdown(login);
  const asked = parseCommand(command, [repo]);

  if (asked && ["approve", "cancel", "retry"].includes(asked.kind) && !isApprover(approvers, login)) {
    const names =
      approvers.map((name) => `\`${name}\``).join(", ") || "nobody on GitHub, since `githubApprovers` is empty";
    return answer(`${who} may not ${asked.kind} a release. Who may: ${names}.`);
  }
  if (writes === null)
    return answer(`Slipway would go on if ${who} has write access, but has no GitHub credentials to check it with.`);
  if (!writes) return answer(`${who} needs write access to ${escapeMarkdown(repo)} to use Slipway.`);
  if (asked?.kind === "prepare") {
    if (run.before.publication?.landed)
      return answer("This issue's release is half published. Finish it or cancel it first.");
    const { version, from, to, path } = asked;
    // Tests can take many minutes, and whoever asked should see that they were heard.
    await reportToGitHub({ ...run, step: run.step.under("heard") }, "Preparing the proposal. It will appear here.");
    return prepare(run, { repo, version, from, to, path });
  }
  if (asked?.kind === "refresh" && run.before.request)
    return refresh({ ...run, input: { by: run.input.by, kind: "refresh" } });
  const { proposal } = run.before;
  if (asked?.kind === "approve" && proposal)
    return answer(`Name the revision that you read: \`/slipway approve ${proposal.revision}\`.`);
  return answer(run.before.request ? HELP : `No release is under way here. ${HELP}`);
}
