// Runs cases.txt and changes.yml against the model at ANTHROPIC_API_KEY, and prints each trace and result.
// Name a file of cases to run those alone, or `changes` for the reader and the reviewer alone.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { english } from "../../src/base/said.ts";
import { driveHere, findCheckout, localWorld } from "../../src/cli/local.ts";
import { memoryLog } from "../../src/engine/log.ts";
import { handle } from "../../src/flows/handle.ts";
import { says } from "../../src/messages/say.ts";
import { createSend } from "../../src/model/client.ts";
import { dollars } from "../../src/model/cost.ts";
import { usageIn } from "../../src/model/logged.ts";
import { eventsOf, inputNumberOf, viewOf } from "../../src/record/view.ts";
import { readRunSettings } from "../../src/settings/service.ts";
import { openStore } from "../../src/store/open.ts";
import { cleanUp } from "../helpers/cleanup.ts";
import { createRepo, tempDir } from "../helpers/repo.ts";
import { scoreChanges } from "./changes.ts";

const REPO = "acme/widgets";
const settings = { ...readRunSettings(process.env), github: null };
if (!settings.model) {
  console.log("Nothing was run: the evaluation needs a live model. Set ANTHROPIC_API_KEY.");
  process.exit(2);
}
await import("../helpers/environment.ts");

const [, , only] = process.argv;
const text = only === "changes" ? "" : readFileSync(only ?? join(import.meta.dirname, "cases.txt"), "utf8");
const releases = new Map(
  [...text.matchAll(/^release (\w+)\n((?: {2}.*\n)+)/gm)].map(([, name, commits]) => [name, commits]),
);
const cases = [...text.matchAll(/^(\w+) \| (.+) \| (\w+) ?(.*)$/gm)];

function buildRepo(commits) {
  const repo = createRepo();
  repo.commit("fix: keep the order of rows (#9)");
  repo.tag("v2.2.1");
  repo.git("checkout", "-q", "-b", "stable");
  repo.commit("fix: close files after reading (#10)");
  repo.git("checkout", "-q", "main");
  for (const message of commits.trim().split("\n")) repo.commit(message.trim().replaceAll("\\n", "\n"));
  return repo;
}

function faultsOf({ events, number, rules }, kind, argument) {
  const own = events.filter((event) => inputNumberOf(event) === number);
  const { proposal } = viewOf(own);
  const said = eventsOf(own, "reply")
    .map(({ data }) => data.text.en ?? data.text)
    .join("\n");
  const expect = (holds, fault) => (holds ? [] : [fault]);
  const decided = own.some(({ key, data }) => key.includes("/plan/") && data.result?.submission?.problems.length === 0);
  const byModel = expect(decided, "the main agent reached no accepted decision");
  if (kind === "remember")
    return [
      ...byModel,
      ...expect(
        rules.some((rule) => rule.text.includes(argument)),
        "the rule was not stored",
      ),
    ];
  if (kind === "reply")
    return [
      ...byModel,
      ...expect(!proposal && said && said.includes(argument), `expected only a reply with "${argument}"`),
    ];
  if (!proposal) return ["no proposal was made"];
  const [tag, more] = argument.split(" ");
  return [
    ...byModel,
    ...expect(proposal.release.packages[0].tag === tag, `the tag is ${proposal.release.packages[0].tag}`),
    ...expect(proposal.revision === (kind === "prepare" ? 1 : 2), `it is revision ${proposal.revision}`),
    ...expect(!more || proposal.release.branch === more || proposal.dropped.includes(more), `${more} was not heeded`),
    ...proposal.warnings
      .filter((warning) => says(warning, "rules.request", "rules.plan", "rules.read", "rules.wrote", "model.unrevised"))
      .map(english),
  ];
}

let failed = 0;
let usd = 0;
for (const [line, release, messages, kind, argument] of cases) {
  const store = await openStore({ dataDir: tempDir(), databaseUrl: null });
  const world = { ...(await localWorld(await findCheckout(buildRepo(releases.get(release)).dir), settings)), store };
  const log = memoryLog();
  const turns = messages.split(" >> ");
  for (const [index, said] of turns.entries()) {
    const input = { kind: "message", by: { via: "cli", id: "eval" }, text: said, repos: [REPO], approverOf: [REPO] };
    await log.append(`input/${index}`, "input", input);
    await driveHere({ id: "eval", log, worldFor: () => world, handle });
  }
  console.log(`\n==== ${line}`);
  for (const { key, type, data } of log.events) {
    if (type === "reply" || /\/(start|call|tool-\d+|nudge)$/.test(key))
      console.log(`-- ${key}\n${JSON.stringify(data.result ?? data, null, 1)}`);
  }
  const faults = faultsOf({ events: log.events, number: turns.length, rules: await store.rules(REPO) }, kind, argument);
  console.log(faults.length > 0 ? `FAIL ${line}: ${faults.join("; ")}` : `PASS ${line}`);
  failed += Number(faults.length > 0);
  usd += usageIn(log.events).usd;
  await store.close();
  await cleanUp();
}
if (cases.length > 0)
  console.log(`\n${cases.length - failed} of ${cases.length} cases passed, for about ${dollars(usd)}.`);

if (!only || only === "changes") {
  const send = createSend(settings.model, new AbortController().signal);
  const { usd, ...agents } = await scoreChanges({ names: settings.model.names, send });
  for (const [agent, results] of Object.entries(agents)) {
    for (const { passed, line } of results) console.log(`${passed ? "PASS" : "FAIL"} ${line}`);
    const right = results.filter(({ passed }) => passed).length;
    console.log(`The ${agent} was right in ${right} of ${results.length} cases.\n`);
    failed += results.length - right;
  }
  console.log(`The two cost about ${dollars(usd)}.`);
  await cleanUp();
}
process.exitCode = failed > 0 ? 1 : 0;
