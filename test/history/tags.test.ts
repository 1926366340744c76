import { expect, test } from "vitest";
import { readRelease } from "../../src/history/release.ts";
import { createRepo } from "../helpers/repo.ts";

test("an earlier tag form with the repository's name gets no warning", async () => {
  const repo = createRepo();
  repo.git("remote", "add", "origin", "https://github.com/acme/tool.git");
  for (const tag of ["tool-1.0.0", "tool-1.1.0", "tool-1.2.0", "tool-1.3.0", "v1.4.0"]) {
    repo.commit("feat: a");
    repo.tag(tag);
  }
  repo.commit("fix: b");
  expect(await readRelease(repo.dir, {})).toMatchObject({ packages: [{ tag: "v1.4.1" }], warnings: [] });
});
