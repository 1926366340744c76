import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { startBot } from "../helpers/bot.ts";

test("undo returns to earlier words, a revision at a time, without a model call for them", async () => {
  const { model, service, propose, say } = await startBot({
    script: {
      decide: () => useTool("revise", { notes: "Lead with the leading zeros" }),
    },
  });
  const { thread } = await propose();
  await say(thread, "undo", /No earlier revision has other words/);
  await say(thread, "please lead with the zeros", /evision 2/);
  await say(thread, "drop #12", /evision 3/);
  await say(thread, "make it 3.0", /evision 4/);
  const calls = model.callsBy("notes").length;
  await say(thread, "undo", /evision 5/);
  await say(thread, "undo", /evision 6/);
  await say(thread, "undo", /No earlier revision has other words/);

  const [{ id }] = await service.runs();
  const made = (await service.events(id)).filter(({ type }) => type === "proposal").map(({ data }) => data);
  const words = made.map(({ documents }) => documents[0].notes.draft.entries.map(({ text }) => text));
  expect(new Set(words.slice(0, 3).map(String)).size).toBe(3);
  expect(words.slice(4)).toEqual([words[1], words[0]]);
  expect(made[5].release.packages[0].version).toBe("3.0.0");
  expect(model.callsBy("notes")).toHaveLength(calls);
});
