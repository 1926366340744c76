import { expect, test } from "vitest";
import { Interrupted, ReleaseError } from "../../src/base/errors.ts";
import { keepSecretsOf } from "../../src/base/secrets.ts";
import { move } from "../../src/flows/run.ts";
import { testSteps } from "../helpers/step.ts";

test("a logged step gives its result, or its failure, without running again", async () => {
  const first = testSteps();
  const refusal = new ReleaseError("no_tag", { problem: "No such tag.", fix: "Push it." });
  await first.step("good", () => ({ n: 1 }));
  await expect(first.step("bad", () => Promise.reject(refusal))).rejects.toEqual(refusal);

  const { step } = testSteps(first.log.events);
  expect(await step("good", () => ({ n: 2 }))).toEqual({ n: 1 });
  await expect(step("bad", () => "mended")).rejects.toEqual(refusal);
});

test("an interrupted step is not logged, so it runs again", async () => {
  const { step } = testSteps();
  await expect(step("work", () => Promise.reject(new Interrupted("shutdown")))).rejects.toThrow("shutdown");
  expect(await step("work", () => "done")).toBe("done");
});

test("a credential is removed before the caller or the log sees a result", async () => {
  keepSecretsOf({
    GITHUB_PRIVATE_KEY: "dummy\nprivate\nkey",
    SLACK_BOT_TOKEN: "xoxb-dummy-token\n",
    HOME: "/home/someone",
  });
  const { step, log } = testSteps();
  expect(await step("read", () => "xoxb-dummy-token, dummy\nprivate\nkey, /home/someone")).toBe(
    "[redacted], [redacted], /home/someone",
  );
  expect(JSON.stringify(log.events)).not.toContain("dummy");
});

test("a move that the table of states does not have is refused", async () => {
  const run = testSteps();
  await move(run, "preparing");
  await expect(move(run, "published")).rejects.toThrow("cannot go from preparing to published");
});
