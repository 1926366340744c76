import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { ReleaseError } from "../base/errors.ts";
import { english } from "../base/said.ts";
import { handle } from "../flows/handle.ts";
import { says } from "../messages/say.ts";
import type { Proposal } from "../record/proposal.ts";
import type { Approval } from "../record/publishing.ts";
import { eventsOf, type RunView, viewOf } from "../record/view.ts";
import { loadConfig } from "../settings/config.ts";
import type { RepoConfig } from "../settings/types.ts";
import { publicationJson } from "../views/json.ts";
import { outcomeOf } from "../views/outcome.ts";
import { releaseName } from "../views/proposal.ts";
import { type Checkout, defaultConfig, driveHere } from "./local.ts";
import { afterPublishing } from "./next.ts";
import type { PrepareOptions } from "./prepare.ts";
import { type LocalRun, localActor } from "./propose.ts";
import { plainText, printProposal, proposalText, tell } from "./terminal.ts";

/** The flags outrank the repository's entry in slipway.config.yml, if the checkout has one. */
export function publishingConfig({ dir, name }: Checkout, { yes, mode, finish }: PrepareOptions): RepoConfig {
  if (!yes && !process.stdin.isTTY) {
    throw new ReleaseError("no_terminal", {
      problem: "There is no terminal on which to confirm publishing.",
      fix: "Add --yes.",
    });
  }
  const listed = existsSync(join(dir, "slipway.config.yml"))
    ? loadConfig(dir).repos.find(({ repo }) => repo === name)
    : null;
  const config = listed ?? defaultConfig(name);
  return { ...config, branch: null, publish: mode ?? config.publish, finish: finish ?? config.finish };
}

export async function publishHere(
  run: LocalRun,
  proposal: Proposal,
  { json, yes, override }: PrepareOptions,
): Promise<void> {
  const { verdict, release, revision } = proposal;
  if (!json) printProposal(proposal);
  else if (!yes) process.stderr.write(proposalText(proposal, process.stderr));

  const needsReason = (verdict === "blocked" || verdict === "unverified") && !override?.trim();
  const approves =
    !needsReason &&
    verdict !== "nothing-to-release" &&
    (yes || (await confirm(`Publish ${releaseName(release)}? [y/N] `)));
  if (approves) await approveHere(run, { by: localActor(), revision, override: override ?? null });

  const view = tellOutcome(run);
  // The last check before publishing may have led to a new revision, which nobody has approved.
  const last = view.proposal ?? proposal;
  const isOvertaken = last.revision !== revision && !view.approval;
  if (json) printProposal(last, { json, extra: { publication: publicationJson(view) } });
  else if (isOvertaken) printProposal(last);
  if (view.failure) throw new ReleaseError(view.failure.code, view.failure);
  const isRefused =
    approves &&
    eventsOf(run.log.events, "reply").some(({ data }) => says(data.text, "reply.voted", "reply.self_approval"));
  tell(afterPublishing(view, needsReason));
  process.exitCode = needsReason || isOvertaken || isRefused ? 1 : 0;
}

export async function approveHere(run: LocalRun, approval: Approval): Promise<void> {
  await run.log.append("input/approve", "input", { kind: "approve", ...approval });
  await driveHere({ ...run, handle });
}

/** Says what was done and what was not. The person here gave the approval, and a failure is the command's error. */
export function tellOutcome({ log }: LocalRun): RunView {
  const view = viewOf(log.events);
  for (const { name, text } of outcomeOf(view, "terminal")) if (name === "list") tell(text);
  for (const { data } of eventsOf(log.events, "reply")) tell(plainText(english(data.text)));
  if (view.publication?.url) tell(view.publication.url);
  return view;
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
