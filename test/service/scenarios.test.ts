import { describe, expect, test } from "vitest";
import { hasPostgres, POSTGRES } from "../helpers/postgres.ts";
import { held } from "./fleet.ts";
import { burstScenario } from "./scenarios/burst.ts";
import { growthScenario } from "./scenarios/growth.ts";
import { killScenario } from "./scenarios/kills.ts";
import { workersScenario } from "./scenarios/workers.ts";

// Short forms of the benchmarks of the same names.

for (const [name, shared] of [
  ["SQLite", false],
  [POSTGRES, true],
]) {
  describe.skipIf(shared && !hasPostgres)(name, () => {
    test("kills at random moments lose no request, and duplicate no tag, release or card", async () => {
      const { problems, releases } = await killScenario({ shared, kills: 8, lanes: 2, seed: shared ? 2 : 1 });
      expect(problems).toEqual([]);
      expect(releases).toBeGreaterThanOrEqual(2);
    });

    test("a long history gives a start nothing to do, and a listing only its newest runs", async () => {
      const { stored, sample } = await growthScenario({ shared, runs: 100 });
      const { toDo, listed } = await sample();
      expect([stored, toDo, listed.length, listed.at(-1)]).toEqual([100, [], 20, "copy-19"]);
    });
  });
}

test("a burst of mentions is acknowledged, and each gets one card within Slack's rate limits", async () => {
  const burst = await burstScenario({ repos: 2, branches: 6 });
  expect(burst).toMatchObject({ states: { proposed: 12 }, releases: 12, messages: 12, refused: [] });
  expect(burst.ackMs).toHaveLength(12);
});

test.skipIf(!hasPostgres)(`workers on ${POSTGRES} share a backlog, and do each run once`, async () => {
  // No plan is answered until three are asked for, which takes all three workers at once.
  const gate = held();
  let asked = 0;
  const plan = (...args) => {
    if (++asked === 3) gate.open();
    return gate(...args);
  };
  const { byWorker, modelCalls } = await workersScenario({ workers: 3, backlog: 4, each: 1, script: { plan } });
  expect([byWorker.sort(), modelCalls]).toEqual([[1, 1, 2], 24]);
});
