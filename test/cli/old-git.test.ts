import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { createProject } from "../helpers/project.ts";
import { tempDir } from "../helpers/repo.ts";

test("a git that is too old is named as the cause, by prepare and by doctor", async () => {
  const { dir } = createProject();
  const bin = tempDir();
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo git version 2.30.2\nexec ${real} "$@"\n`;
  writeFileSync(join(bin, "git"), script, { mode: 0o755 });
  writeFileSync(join(bin, "slipway.config.yml"), `repos:\n  - repo: acme/widgets\n    url: ${dir}\n`);
  const options = { cwd: bin, env: { PATH: `${bin}:${process.env.PATH}`, SLIPWAY_SANDBOX: "none" } };
  const cause = "Git 2.30.2 is too old: Slipway needs 2.31 or later.";

  expect((await slipway(["prepare", "--repo", dir, "--no-tests"], options)).stderr).toContain(cause);
  const { stdout } = await slipway(["doctor"], options);
  expect(stdout).toContain(`✗ ${cause}`);
  expect(stdout).toContain("1 problem to mend.");
});
