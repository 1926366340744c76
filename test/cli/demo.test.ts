import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT } from "../helpers/cli.ts";

const timeless = (text) => text.replace(/\d{4}-\d\d-\d\d|\b[0-9a-f]{7}\b/g, "…");

test("the demo prints what the README shows", async () => {
  const { stdout } = await execa(process.execPath, [join(ROOT, "examples/demo.js")]);
  expect(stdout).toMatch(/Fragment.*Learned.*API break.*Bisection.*#13.*blocked.*published/s);
  expect(timeless(readFileSync(join(ROOT, "README.md"), "utf8"))).toContain(timeless(stdout));
});
