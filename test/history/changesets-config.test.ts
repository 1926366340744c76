import { expect, test } from "vitest";
import { readConfig } from "../../src/history/changesets/config.ts";
import { createRepo } from "../helpers/repo.ts";

test("changesets' settings are read once for a commit, and again for the next", async () => {
  const repo = createRepo();
  const first = repo.commit("Start", { ".changeset/config.json": '\ufeff{"changelog": false}\r\n' });
  const second = repo.commit("Drop them", { ".changeset/config.json": null });
  const config = await readConfig(repo.dir, first);
  expect(config).toEqual({ changelog: false });
  expect(await readConfig(repo.dir, first)).toBe(config);
  expect(await readConfig(repo.dir, second)).toEqual({});
});
