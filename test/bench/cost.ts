import { parseArgs } from "node:util";
import { dollars, usageOf } from "../../src/model/cost.ts";
import { roleOf, scriptedModel } from "../fakes/model.ts";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";

const TARGET_USD = 0.1;
const ASSUMED_THINKING_TOKENS = 1000;
const AREAS = ["importer", "exporter", "scheduler", "search", "billing", "webhooks", "dashboard", "cli"];
const CHANGES = [
  ["feat", "let a dry run show what the AREA would change, without writing"],
  ["fix", "stop the AREA from dropping the last row of a file with no final newline"],
  ["fix", "report the real cause when the AREA cannot reach its database"],
  ["perf", "read settings once in the AREA instead of for every item"],
  ["fix", "keep time zones when the AREA resumes after a restart"],
];

/** The calls, tokens and cost of one release: 40 generated changes, or `--repo DIR --from REF --to REF`. */
export default async function (args: string[]) {
  const options = { repo: { type: "string" }, from: { type: "string" }, to: { type: "string" } };
  const { repo = sampleRepository(), ...range } = parseArgs({ args, options }).values;
  const replies = new Map();
  const model = await scriptedModel({ all: (call, reply) => replies.set(call, reply(call)).get(call) });
  const flags = Object.entries(range).flatMap(([name, value]) => [`--${name}`, value]);
  const run = await slipway(["prepare", "--no-tests", "--json", "--repo", repo, ...flags], { env: model.env });
  if (run.exitCode !== 0) throw new Error(run.stderr);
  const { changes, notes, changelog, usage } = run.json;
  if (notes.draftedBy !== "model") throw new Error(`Rules wrote some of the notes: ${run.json.warnings.join(" ")}`);

  const rows = model.calls.map((call) => {
    const [input, output] = [call.body, replies.get(call).content].map((json) =>
      Buffer.byteLength(JSON.stringify(json)),
    );
    const { inputTokens, outputTokens, usd } = usageOf(call.body.model, { input: input >> 2, output: output >> 2 });
    const dear = { input: 0, cacheWrite: input / 3, output: output / 3 + ASSUMED_THINKING_TOKENS };
    return { agent: roleOf(call), inputTokens, outputTokens, usd, cautious: usageOf(call.body.model, dear).usd };
  });
  const written = changes.filter(({ skipped }) => !skipped).length;
  console.log(`${changes.length} changes, ${written} of them for users; CHANGELOG drafted by ${changelog.draftedBy}.`);
  console.log("The replies are scripted and pass at the first try. Tokens are estimated, at four bytes each.");
  console.table(rows.map(({ cautious: _, ...row }) => ({ ...row, usd: dollars(row.usd) })));
  console.log(
    `In all: ${usage.calls} calls, ${usage.inputTokens} tokens in, ${usage.outputTokens} out, ${dollars(usage.usd)}. ` +
      `The target for 40 changes is $${TARGET_USD}.`,
  );
  console.log(
    `Assuming three bytes a token, all input at the price of a cache write, and ${ASSUMED_THINKING_TOKENS} tokens of ` +
      `thinking a call: $${rows.reduce((sum, { cautious }) => sum + cautious, 0).toFixed(3)}.`,
  );
}

/** Forty squashed pull requests, all for users, each with a description longer than the reader is shown. */
function sampleRepository() {
  const repo = createRepo();
  const earlier = AREAS.map((area, at) => `- Fix a crash in the ${area} when its settings file is empty (#${at + 1})`);
  repo.commit("Release 1.0.0", {
    "CHANGELOG.md": `# Changelog\n\n## [1.0.0] - 2026-01-01\n\n### Fixed\n\n${earlier.join("\n")}\n`,
  });
  repo.tag("v1.0.0");
  let number = 100;
  for (const area of AREAS) {
    for (const [type, title] of CHANGES) {
      number += 1;
      const message = [
        `${type}(${area}): ${title.replace("AREA", area)} (#${number})`,
        `Several people have run into this with large workspaces, where the ${area} works through a queue in the background and the first sign of trouble is a result that looks complete but is not.`,
        "The cause was that state was kept for each item and rebuilt whenever the queue was drained. It now lives beside the queue, is written before the item is acknowledged, and is read again on start.",
        "Nothing changes for those who use the defaults. Anyone who had worked around it with a wrapper script can remove the script, and should see the same output as before.",
        "I tested it against a copy of a real workspace, and added a regression test that fails without the change.",
      ];
      const code = Array.from(
        { length: 30 },
        (_, line) => `export const step${line} = (state) => advance(state, ${line});\n`,
      );
      repo.commit(message.join("\n\n"), {
        [`src/${area}/part-${number}.js`]: code.join(""),
        [`test/${area}/part-${number}.test.js`]: `test("part ${number}", () => {});\n`,
      });
    }
  }
  return repo.dir;
}
