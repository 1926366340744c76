import { execa } from "execa";
import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { quickProject } from "../publish/stage.ts";

const ending = ({ stdout }) => stdout.split("\n\n").at(-1).split("\n");

test("a proposal says each thing once, and ends with its verdict and the next commands", async () => {
  const shown = await slipway(["prepare", "v2.3"], { cwd: quickProject().dir });
  for (const once of [/\bready\b/gi, /## \[2\.3\.0\]/g]) expect(shown.stdout.match(once)).toHaveLength(1);
  expect(ending(shown)).toEqual([
    expect.stringMatching(/ v2\.3\.0: ready$/),
    "Nothing was changed.",
    "To edit the files here: slipway prepare v2.3 --write",
    "To release it: slipway prepare v2.3 --publish",
  ]);
});

test("the command that follows --write works as it is printed, from a folder below the root too", async () => {
  const repo = quickProject();
  for (const key of ["user.name", "user.email"]) repo.git("config", key, "someone");
  const cwd = `${repo.dir}/src`;
  const next = ending(await slipway(["prepare", "--write"], { cwd })).at(-1);
  await execa("sh", ["-c", next.replace("Next: ", "")], { cwd });
  expect([repo.git("status", "--porcelain"), repo.git("describe", "--tags")]).toEqual(["", "v2.3.0"]);
  const after = await slipway(["prepare"], { cwd });
  expect(ending(after).at(-1)).toBe("Nothing was changed. To release anyway: slipway prepare patch");
  expect(after.stdout.match(/anyway/g)).toHaveLength(1);
});
