import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { useTool } from "../fakes/anthropic.ts";
import { BRIEFS, scriptedModel } from "../fakes/model.ts";
import { doubting, scriptedReader } from "../fakes/readers.ts";
import { ROOT } from "../helpers/cli.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";

const evaluate = (args, env) =>
  execa("tsx", ["test/eval/index.ts", ...args], { cwd: ROOT, env, preferLocal: true, reject: false });

test("the evaluation passes a right plan and fails a wrong one, here with a scripted model", async () => {
  const dir = tempDir();
  const cases = [
    "small | go on, ship | prepare v2.3.0",
    "small | anything new? | reply",
    "small | go on, ship | prepare v9.0.0",
  ];
  writeFiles(dir, { "cases.txt": `release small\n  feat: import CSV files (#12)\n\n${cases.join("\n")}\n` });
  const model = await scriptedModel({ decide: () => useTool("submit_plan", { repo: "acme/widgets", briefs: BRIEFS }) });
  const { stdout, exitCode } = await evaluate([join(dir, "cases.txt")], model.env);
  expect(stdout.match(/^(PASS|FAIL)/gm)).toEqual(["PASS", "FAIL", "FAIL"]);
  expect(stdout).toContain("-- 1/notes/batch-1/turn-1/call");
  expect(exitCode).toBe(1);
});

test("it scores the reader and the reviewer against the labels, here with a scripted model", async () => {
  const model = await scriptedModel({
    reader: (call) => scriptedReader(call, { "#1": { breaking: true } }),
    reviewer: (call) => doubting(call, /off by default|rounded to cents/, { fault: "overclaimed", why: "Scripted." }),
  });
  const { stdout, exitCode } = await evaluate(["changes"], model.env);
  expect(stdout).toContain("PASS reader #1: breaking, for breaking");
  expect(stdout).toContain("FAIL reader #3: added, for skipped");
  expect(stdout).toMatch(/^PASS reviewer #1 .*off by default.*: overclaimed, for reversed$/m);
  expect(stdout).toMatch(/^FAIL reviewer #10 .*: overclaimed, for sound$/m);
  expect(stdout).toMatch(/^FAIL reviewer #4 .*: sound, for hides_security$/m);
  expect(exitCode).toBe(1);
});

test("without a key it runs nothing, and says so", async () => {
  expect(await evaluate([])).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("ANTHROPIC_API_KEY") });
});
