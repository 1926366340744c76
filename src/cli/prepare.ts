import { writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { git } from "../base/git.ts";
import { formatRecording } from "../record/format.ts";
import type { Proposal } from "../record/proposal.ts";
import { viewOf } from "../record/view.ts";
import { readRunSettings } from "../settings/service.ts";
import type { RepoConfig } from "../settings/types.ts";
import { requireFile } from "./files.ts";
import { setOutputs, summariseRun } from "./job.ts";
import { type Checkout, findCheckout, localWorld } from "./local.ts";
import { afterProposal, afterWriting } from "./next.ts";
import { proposeHere } from "./propose.ts";
import { printProposal, tell } from "./terminal.ts";

export interface PrepareOptions {
  repo: string;
  from?: string;
  to?: string;
  path?: string;
  model: boolean;
  tests: boolean;
  changelog: boolean;
  api: boolean;
  dismiss?: string[];
  testReport?: string[];
  check?: number;
  write?: boolean;
  json?: boolean;
  record?: string;
  publish?: boolean;
  yes?: boolean;
  override?: string;
  mode?: RepoConfig["publish"];
  finish?: RepoConfig["finish"];
}

export async function prepareCommand(named: string[], options: PrepareOptions): Promise<void> {
  if (options.check !== undefined) {
    if (named.length === 0 && options.check > 0)
      return (await import("./check.ts")).checkCommand(options.check, options);
    throw new ReleaseError("bad_option", {
      problem: "--check takes a number of releases from 1 up, and no version.",
      fix: "Write `slipway prepare --check 3`. With --to TAG it starts at that release.",
    });
  }
  const { from, to, path, testReport = [], dismiss, record, json } = options;
  const settings = readRunSettings(process.env);
  if (!options.model) settings.model = null;
  for (const report of testReport) requireFile(report, "read");
  if (record) requireFile(record, "written");
  const stray = (["yes", "override", "mode", "finish"] as const).find((name) => options[name] && !options.publish);
  if (stray)
    throw new ReleaseError("bad_option", {
      problem: `--${stray} goes with --publish.`,
      fix: "Add --publish, or leave it out.",
    });

  const checkout = await findCheckout(options.repo, options.publish || settings.github !== null);
  const publishing = options.publish ? await import("./publish.ts") : null;
  const config = publishing?.publishingConfig(checkout, options);
  const world = await localWorld(checkout, settings, { config, publishes: !!publishing });
  // Before the tests are run and the model is paid.
  if (publishing && !checkout.origin) await world.repository(checkout.name).remote();
  const testReports = testReport.map((file) => resolve(file));
  const which = named.length > 1 ? { tags: named } : { version: named[0] };
  const without = { noTests: !options.tests, noChangelog: !options.changelog, noApi: !options.api };
  const request = { repo: checkout.name, ...which, from, to, path, ...without, testReports, dismiss };

  const { run, proposal } = await proposeHere(world, request);
  try {
    if (publishing) return await publishing.publishHere(run, proposal, options);
    const closing = options.write ? await write(checkout, proposal) : afterProposal(proposal);
    if (json && options.write) tell(closing);
    printProposal(proposal, { json, closing });
  } finally {
    const { events } = run.log;
    if (record) writeFileSync(record, formatRecording({ run: run.id, events }));
    setOutputs(viewOf(events));
    summariseRun(viewOf(events));
  }
}

async function write({ dir, name }: Checkout, proposal: Proposal): Promise<string> {
  const { release, edits } = proposal;
  const [{ writeEdits }, { commitSubject }] = await Promise.all([
    import("../files/write.ts"),
    import("../flows/publish/messages.ts"),
  ]);
  const written = await writeEdits(dir, release.commit, edits);
  const [up, subject] = await Promise.all([git(dir, ["rev-parse", "--show-cdup"]), commitSubject(dir, name, release)]);
  return afterWriting(proposal, written, relative(".", resolve(dir, up)), subject);
}
