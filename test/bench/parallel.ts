import { scriptedModel } from "../fakes/model.ts";
import { slipway } from "../helpers/cli.ts";
import { createProject, passingTest } from "../helpers/project.ts";

const CALL_MS = 2000;
const TESTS_MS = 6000;
const ROUNDS = 3;

const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** The whole `slipway prepare` process against its critical path, with a scripted model and really run tests. */
export default async function () {
  const slow = passingTest("slow", `await new Promise((resolve) => setTimeout(resolve, ${TESTS_MS}));`);
  const repo = createProject({ files: { "test/rows.test.js": slow } });
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const model = await scriptedModel({}, { delayMs: CALL_MS });
    const { json, durationMs } = await slipway(["prepare", "--json"], { cwd: repo.dir, env: model.env });
    if (json.verdict !== "ready" || json.notes.draftedBy !== "model")
      throw new Error("The run did not go as scripted.");
    // Only the set delays count, so starting Node, npm and the test runner is charged to Slipway.
    const time = (role) => model.callsBy(role).length * CALL_MS;
    const longest = (...roles) => Math.max(...roles.map(time));
    const words = longest("plan", "reader") + longest("notes", "changelog") + time("reviewer");
    const critical = Math.max(TESTS_MS, words) + time("summary");
    rounds.push({ durationMs, critical, serial: TESTS_MS + model.calls.length * CALL_MS, calls: model.calls.length });
  }
  const { durationMs, critical, serial, calls } = rounds.sort((a, b) => a.durationMs - b.durationMs)[ROUNDS >> 1];
  console.log(
    `${calls} scripted model calls of ${seconds(CALL_MS)}, tests of ${seconds(TESTS_MS)}; median of ${ROUNDS}`,
  );
  console.log(`one after another  ${seconds(serial)}`);
  console.log(`critical path      ${seconds(critical)}`);
  console.log(
    `wall time          ${seconds(durationMs)}, ${(durationMs / critical).toFixed(3)} × the critical path (target 1.1)`,
  );
}
