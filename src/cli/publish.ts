import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { ReleaseError } from "../base/errors.ts";
import { english } from "../base/said.ts";
import type { Driving } from "../flows/drive.ts";
import { handle } from "../flows/handle.ts";
import type { Actor } from "../record/inputs.ts";
import type { Proposal } from "../record/proposal.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import { loadConfig } from "../settings/config.ts";
import type { RepoConfig } from "../settings/types.ts";
import { publicationJson } from "../views/json.ts";
import { outcomeOf } from "../views/outcome.ts";
import { releaseName } from "../views/proposal.ts";
import { type Checkout, defaultConfig, driveHere } from "./local.ts";
import type { PrepareOptions } from "./prepare.ts";
import { plainText, printable, printProposal, proposalText } from "./terminal.ts";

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
  run: Omit<Driving, "signal" | "handle">,
  by: Actor,
  proposal: Proposal,
  { json, yes, override }: PrepareOptions,
): Promise<void> {
  const { verdict, release, revision } = proposal;
  const say = (text: string): void => void process.stderr.write(printable(`${text}\n`));
  if (!json) printProposal(proposal);
  else if (!yes) process.stderr.write(proposalText(proposal, process.stderr));

  const needsReason = (verdict === "blocked" || verdict === "unverified") && !override?.trim();
  if (needsReason)
    say(`Not published: the proposal is ${verdict}. To publish it anyway, give --override "the reason".`);
  else if (verdict !== "nothing-to-release" && (yes || (await confirm(`Publish ${releaseName(release)}? [y/N] `)))) {
    await run.log.append("input/approve", "input", { kind: "approve", by, revision, override: override ?? null });
    await driveHere({ ...run, handle });
  }

  const view = viewOf(run.log.events);
  const { failure, publication } = view;
  // The person here gave the approval, and a failure is the command's error.
  for (const { name, text } of outcomeOf(view, "terminal")) if (name === "list") say(text);
  for (const { data } of eventsOf(run.log.events, "reply")) say(plainText(english(data.text)));
  if (publication?.url) say(publication.url);
  // The last check before publishing may have led to a new revision, which nobody has approved.
  const last = view.proposal ?? proposal;
  const isOvertaken = last.revision !== revision && !view.approval;
  if (json) printProposal(last, true, { publication: publicationJson(view) });
  else if (isOvertaken) printProposal(last);
  if (failure) throw new ReleaseError(failure.code, failure);
  process.exitCode = needsReason || isOvertaken ? 1 : 0;
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
