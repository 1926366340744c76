import { expect, test } from "vitest";
import { z } from "zod";
import { createSend } from "../../src/model/client.ts";
import { silenceIn, usageIn } from "../../src/model/logged.ts";
import { runAgent } from "../../src/model/loop.ts";
import { submitTool, tool } from "../../src/model/tool.ts";
import { fakeAnthropic, inOrder, say, useTool, useTools } from "../fakes/anthropic.ts";
import { testSteps } from "../helpers/step.ts";

const done = () => useTool("submit", {});

async function startModel(script, planner = "claude-haiku-5-5") {
  const fake = await fakeAnthropic(script);
  const { step, log } = testSteps();
  const read = [];
  const tools = [
    tool({
      name: "read",
      description: "Reads.",
      schema: z.object({ n: z.number() }),
      run: ({ n }) => `${read.push(n)}`,
    }),
    submitTool({ name: "submit", description: "Hands in.", schema: z.object({}), check: () => [] }),
  ];
  const send = createSend({ apiKey: fake.env.ANTHROPIC_API_KEY, baseUrl: fake.url }, new AbortController().signal, 100);
  const ask = (path, seconds = 60) =>
    runAgent(
      { step: step.under(path), model: { names: { planner }, send } },
      {
        name: "main",
        role: "planner",
        effort: "low",
        tools,
        budget: { turns: 3, seconds, maxTokens: 100, retries: 0 },
      },
      { text: "Go." },
    );
  return { fake, log, read, ask };
}

test("once a call goes unanswered, the others in flight end and no more are made", async () => {
  const { ask, log } = await startModel(() => new Promise(() => {}));
  const [first, patient] = await Promise.all([ask("first", 1), ask("patient", 300)]);
  const later = await ask("later", 300);
  expect([first.ending, patient.ending, later.ending]).toEqual(["silent", "silent", "given_up"]);
  expect(later.reason).toMatch(/^the model did not answer in time/);
  expect(silenceIn(log.events)).toBe(later.reason);
  expect(usageIn(log.events)).toMatchObject({ calls: 2, usd: 0 });
});

test("only twelve of a turn's tool calls are run, and the others are told so", async () => {
  const many = useTools(...Array.from({ length: 60 }, (_, n) => ["read", { n }]));
  const { ask, fake, read } = await startModel(inOrder(many, done()));
  expect((await ask("first")).ending).toBe("accepted");
  expect(read).toHaveLength(12);
  expect(fake.calls[1].results.filter((result) => result.includes("too_many_calls"))).toHaveLength(48);
  expect(fake.refused).toEqual([]);
});

test("an enormous answer is refused, and neither logged nor asked for again", async () => {
  const { ask, fake, log } = await startModel(() => say("x".repeat(3_000_000)));
  expect((await ask("first")).reason).toBe("the model's answer was too large, at over 1 MB");
  expect(fake.calls).toHaveLength(1);
  expect(JSON.stringify(log.events).length).toBeLessThan(20_000);
});

test.each([
  ["claude-haiku-4-5", 0],
  ["an-alias-of-haiku", 1],
])("%s, which refuses effort, is asked without it", async (name, refusals) => {
  const { ask, fake } = await startModel(done, name);
  expect([(await ask("first")).ending, (await ask("second")).ending]).toEqual(["accepted", "accepted"]);
  expect(fake.refused).toHaveLength(refusals);
});
