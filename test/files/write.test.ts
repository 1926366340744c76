import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editFromContents } from "../../src/files/edit.ts";
import { writeEdits } from "../../src/files/write.ts";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";
import { releasing } from "./release.ts";

const [OLD, NEW] = ["1.2.0\na\nb\nc\n", "1.3.0\na\nb\nc\n"];
const edit = (path, before = OLD, after = NEW) =>
  editFromContents(path, before && Buffer.from(before), after && Buffer.from(after));

function checkout(uncommitted = {}) {
  const { dir, release } = releasing({ one: OLD, two: OLD, "src/three": OLD });
  writeFiles(dir, uncommitted);
  const read = (path) => readFileSync(join(dir, path), "utf8");
  return { dir, read, write: (...edits) => writeEdits(join(dir, "src"), release.commit, edits) };
}

test("files are changed, created and deleted, once", async () => {
  const { dir, read, write } = checkout();
  const edits = [edit("one"), edit("docs/new", null), edit("two", OLD, null)];
  expect(await write(...edits)).toEqual(["one", "docs/new", "two"]);
  expect([read("one"), read("docs/new"), existsSync(join(dir, "two"))]).toEqual([NEW, NEW, false]);
  expect(await write(...edits)).toEqual([]);
});

test.each([
  ["a CRLF checkout", (text) => text.replaceAll("\n", "\r\n")],
  ["an uncommitted edit", (text) => text.replace("c", "mine")],
  ["an uncommitted edit on the next line", (text) => text.replace("a", "mine")],
  ["uncommitted lines on both sides", (text) => `above\n${text.replace("a", "below\na")}`],
  ["both", (text) => text.replace("c", "mine").replaceAll("\n", "\r\n")],
])("%s is kept", async (_, locally) => {
  const { read, write } = checkout({ one: locally(OLD) });
  await write(edit("one"));
  expect(read("one")).toBe(locally(NEW));
  expect(await write(edit("one"))).toEqual([]);
});

test.each([
  [{ two: OLD.replace("1.2.0", "5.0.0") }, edit("two")],
  [{ two: `mine\n${OLD}` }, edit("two", OLD, `ours\n${OLD}`)],
  [{ two: null }, edit("two")],
  [{ new: "Mine\n" }, edit("new", null)],
])("a conflict with %j changes nothing", async (uncommitted, second) => {
  const { read, write } = checkout(uncommitted);
  await expect(write(edit("one"), second)).rejects.toThrow(
    `${second.path} has changes in the working tree that conflict`,
  );
  expect(read("one")).toBe(OLD);
});

test("a file is deleted from a CRLF checkout, but not once it was edited", async () => {
  const { dir, write } = checkout({ one: OLD.replaceAll("\n", "\r\n"), two: `${OLD}mine\n` });
  await expect(write(edit("two", OLD, null))).rejects.toThrow("conflict");
  expect(await write(edit("one", OLD, null))).toEqual(["one"]);
  expect([existsSync(join(dir, "one")), existsSync(join(dir, "two"))]).toEqual([false, true]);
});

test("deleting a link leaves the file that it names", async () => {
  const repo = createRepo();
  symlinkSync("one", join(repo.dir, "link"));
  const commit = repo.commit("Link", { one: OLD });
  expect(await writeEdits(repo.dir, commit, [edit("link", "one", null)])).toEqual(["link"]);
  expect(readdirSync(repo.dir).sort()).toEqual([".git", "one"]);
});

test("a write that fails takes back those before it", async () => {
  const { read, write } = checkout();
  await expect(write(edit("one"), edit("two/below-a-file", null))).rejects.toThrow("could not be written");
  expect(read("one")).toBe(OLD);
});

test("nothing is written through a link that leaves the repository, or into .git", async () => {
  const [{ dir, write }, outside] = [checkout(), tempDir()];
  writeFiles(outside, { one: OLD });
  rmSync(join(dir, "one"));
  for (const [name, target] of [
    ["one", "one"],
    ["folder", ""],
    ["dangling", "absent"],
  ])
    symlinkSync(join(outside, target), join(dir, name));
  for (const each of [
    edit("one"),
    ...["folder/new", "dangling", "../new", ".git/new"].map((path) => edit(path, null)),
  ]) {
    await expect(write(each)).rejects.toThrow("leads outside");
  }
  expect([readdirSync(outside), readFileSync(join(outside, "one"), "utf8")]).toEqual([["one"], OLD]);
});
