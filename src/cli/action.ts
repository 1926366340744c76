import { failureOf, ReleaseError } from "../base/errors.ts";
import { escapeMarkdown } from "../base/markdown.ts";
import { explain } from "../views/markdown.ts";
import { readEvent } from "./action/event.ts";
import { readInputs } from "./action/inputs.ts";
import { previewPull } from "./action/preview.ts";
import { followBranch } from "./action/release.ts";
import { postToSlack } from "./action/slack.ts";
import { addToSummary, setOutputs } from "./job.ts";
import { defaultConfig, findCheckout, localWorld } from "./local.ts";
import { tell } from "./terminal.ts";

/** The last step of action.yml. It remembers nothing: the branch and its pull requests say how things stand. */
export async function actionCommand(): Promise<void> {
  const event = readEvent(process.env);
  const inputs = readInputs(process.env);
  if (event.kind === "ignored") {
    setOutputs();
    return tell(`Nothing to do: ${event.why}.`);
  }

  const { repo, branch } = event;
  const checkout = { ...(await findCheckout(process.cwd())), name: repo };
  if (!checkout.origin)
    throw new ReleaseError("no_repository", {
      problem: "The job has no checkout.",
      fix: "Add actions/checkout before Slipway, with `fetch-depth: 0`.",
    });
  const config = { ...defaultConfig(repo), github: true, branch, finish: inputs.finish };
  const { settings, hasJobToken } = inputs;
  const world = { ...(await localWorld(checkout, settings, { config, publishes: true })), hasJobToken };
  try {
    await (event.kind === "pull" ? previewPull(world, event) : followBranch({ world, repo, branch, inputs }));
  } catch (error) {
    const said = explain(failureOf(error));
    addToSummary(said);
    if (event.kind === "push") await postToSlack(inputs.slack, `**${escapeMarkdown(repo)}:** ${said}`);
    throw error;
  }
}
