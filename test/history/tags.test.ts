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

test.each([
  [["rel_1_9_0", "rel_1_10_0", "snap_2020_01_05"], "rel_1_10_1"],
  [["v1_9_0", "v1.10.0"], "v1.10.1"],
])("underscores for dots are read, and kept while they are in use: %s", async (tags, tag) => {
  const repo = createRepo();
  for (const name of tags) {
    repo.commit("feat: a");
    repo.tag(name);
  }
  repo.commit("fix: b");
  const [released] = (await readRelease(repo.dir, { version: "patch" })).packages;
  expect(released).toMatchObject({ tag, version: "1.10.1", previous: { version: "1.10.0" } });
});
