// What a job of GitHub Actions gets back. Elsewhere these files are not named, and nothing is written.

import { appendFileSync } from "node:fs";
import { shortenMarkdown } from "../base/markdown.ts";
import { redact } from "../base/secrets.ts";
import { leadOf } from "../record/packages.ts";
import type { RunView } from "../record/view.ts";
import { describeRun } from "../views/comment.ts";
import { packageJson } from "../views/json.ts";

// GitHub drops a step's summary above 1 MiB, and a character can take three bytes.
const LONGEST_SUMMARY = 150_000;

export function addToSummary(markdown: string): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  const fitted = shortenMarkdown(redact(markdown), LONGEST_SUMMARY, "The rest is in the job's log.");
  if (file) appendFileSync(file, `${fitted}\n\n`);
}

export function summariseRun(view: RunView): void {
  if (process.env.GITHUB_STEP_SUMMARY) addToSummary(describeRun(view, { replies: [], commands: false, onPull: false }));
}

/** Without a view, the job had no release to speak of. */
export function setOutputs(view?: RunView): void {
  const file = process.env.GITHUB_OUTPUT;
  if (!file) return;
  const release = view?.proposal?.release.nothingToRelease ? undefined : view?.proposal?.release;
  const outputs = {
    version: release ? leadOf(release).version : "",
    tag: release ? leadOf(release).tag : "",
    verdict: view?.proposal?.verdict ?? "",
    released: String(view?.state === "published"),
    url: view?.publication?.url ?? "",
    packages: JSON.stringify(release?.packages.map(packageJson) ?? []),
  };
  // A second line would be read as another output.
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value.replace(/[\r\n]/g, " ")}\n`);
  appendFileSync(file, lines.join(""));
}
