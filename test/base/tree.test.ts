import { expect, test } from "vitest";
import { listFiles, readFiles } from "../../src/base/tree.ts";
import { createRepo } from "../helpers/repo.ts";

test("files come in the order asked for, whether or not they were read before, and never from another commit", async () => {
  const repo = createRepo();
  const old = repo.commit("One", { a: "old", b: "b" });
  const now = repo.commit("Two", { a: "new", big: "x".repeat(3 << 20) });
  const read = async (commit, ...paths) =>
    (await readFiles(repo.dir, commit, paths)).map(({ path, bytes }) => `${path} ${bytes.subarray(0, 3)}`);
  await listFiles(repo.dir, now);
  expect(await read(now, "a", "gone")).toEqual(["a new"]);
  expect(await read(now, "b", "gone", "big", "a")).toEqual(["b b", "big xxx", "a new"]);
  expect(await read(now, "big", "b")).toEqual(["big xxx", "b b"]);
  expect(await read(old, "a", "big")).toEqual(["a old"]);
});
