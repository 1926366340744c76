import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeObjects, readObjects } from "../../src/base/objects.ts";
import { createRepo, tempDir } from "../helpers/repo.ts";

const contentsOf = ({ objects }) => Object.fromEntries([...objects].map(([name, { bytes }]) => [name, String(bytes)]));

test("objects come whole, whatever their size and however much they look like git's own headers", async () => {
  const repo = createRepo();
  const files = { large: randomBytes(700_000), empty: "", tricky: `${"a".repeat(40)} blob 3\nabc\nHEAD:x missing\n` };
  repo.commit("Files", files);

  const { objects, failure } = await readObjects(repo.dir, ["HEAD:tricky", "HEAD:large", "HEAD:empty", "HEAD:large"]);
  expect(failure).toBeNull();
  expect(objects.size).toBe(3);
  for (const [path, content] of Object.entries(files))
    expect(objects.get(`HEAD:${path}`).bytes.equals(Buffer.from(content))).toBe(true);
  const described = (await describeObjects(repo.dir, ["HEAD:large"])).objects.get("HEAD:large");
  expect(described).toMatchObject({ id: repo.git("rev-parse", "HEAD:large"), type: "blob", size: 700_000 });
});

test("questions that are asked together each get their own answers, without what is missing", async () => {
  const repo = createRepo();
  repo.commit("Files", { a: "one", b: "two" });

  const answers = await Promise.all(
    [["HEAD:gone", "HEAD:a"], ["HEAD:b", "HEAD:a\nHEAD:b", "HEAD:no such file"], ["HEAD:gone"], []].map((names) =>
      readObjects(repo.dir, names),
    ),
  );
  expect(answers.map(contentsOf)).toEqual([{ "HEAD:a": "one" }, { "HEAD:b": "two" }, {}, {}]);
});

test("a repository that was made anew in the same folder is read as it is now", async () => {
  const first = createRepo();
  await readObjects(first.dir, [`${first.commit("Old", { a: "old" })}:a`]);
  rmSync(first.dir, { recursive: true });
  const second = createRepo(tempDir());
  const name = `${second.commit("New", { a: "new" })}:a`;
  second.git("clone", "-q", ".", first.dir);

  expect(contentsOf(await readObjects(first.dir, [name]))).toEqual({ [name]: "new" });
});

test("a git that ends early is a failure, and not a missing object", async () => {
  const { objects, failure } = await readObjects(join(tempDir(), "gone"), ["HEAD"]);
  expect(objects.size).toBe(0);
  expect(failure.stderr).toContain("cannot change to");
});
