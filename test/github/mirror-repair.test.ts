import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { git } from "../../src/base/git.ts";
import { remoteAt, syncMirror } from "../../src/history/mirror.ts";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";

const never = new AbortController().signal;
afterEach(() => vi.unstubAllEnvs());

function setUp() {
  const source = createRepo();
  writeFiles(source.dir, { "a.txt": "one" });
  source.git("add", ".");
  source.commit("One");
  const mirror = join(tempDir(), "widgets.git");
  const sync = () => syncMirror(mirror, remoteAt(source.dir), never);
  function spoil(name, content) {
    const id = source.git("rev-parse", name);
    const file = join(mirror, "objects", id.slice(0, 2), id.slice(2));
    chmodSync(file, 0o644);
    writeFileSync(file, content);
  }
  return { source, mirror, sync, spoil, read: () => git(mirror, ["show", "HEAD:a.txt"]) };
}

test.each([
  ["an empty commit", "HEAD", ""],
  ["an empty file, which a fetch does not read", "HEAD:a.txt", ""],
  ["a garbled commit", "HEAD", "garbage"],
])("a mirror with %s is fetched again", async (_, name, content) => {
  const { sync, spoil, read } = setUp();
  await sync();
  spoil(name, content);
  await sync();
  expect(await read()).toBe("one");
});

test("damage that only a later command meets is mended by the next fetch", async () => {
  const { sync, spoil, read } = setUp();
  await sync();
  spoil("HEAD:a.txt", "garbage");
  await expect(read()).rejects.toMatchObject({ code: "git_failed" });
  await sync();
  expect(await read()).toBe("one");
});

test("the user's default hash and ban on bare repositories do not reach a mirror", async () => {
  const { sync, read } = setUp();
  const home = tempDir();
  writeFiles(home, { config: "[safe]\nbareRepository = explicit\n" });
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, "config"));
  vi.stubEnv("GIT_DEFAULT_HASH", "sha256");
  await sync();
  expect(await read()).toBe("one");
});

test("a mirror takes the hash of its remote", async () => {
  const [source, mirror] = [tempDir(), join(tempDir(), "widgets.git")];
  const inSource = (...args) => execFileSync("git", ["-C", source, ...args], { encoding: "utf8" }).trim();
  inSource("init", "-q", "--object-format=sha256");
  inSource("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-q", "--allow-empty", "-m", "One");
  await syncMirror(mirror, remoteAt(source), never);
  expect(await git(mirror, ["rev-parse", "HEAD"])).toBe(inSource("rev-parse", "HEAD"));
});

test("with a silent remote, a stopped fetch waits for no other, and leaves no git behind", async () => {
  const server = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const remote = remoteAt(`http://127.0.0.1:${server.address().port}/widgets.git`);
  const mirror = join(tempDir(), "widgets.git");
  const [first, second] = [new AbortController(), new AbortController()];
  const [ahead, behind] = [first, second].map(({ signal }) => syncMirror(mirror, remote, signal));
  const [socket] = await once(server, "connection");

  second.abort(new Error("second"));
  await expect(behind).rejects.toThrow("second");
  expect(socket.closed).toBe(false);

  const closed = new Promise((resolve) => socket.on("close", resolve));
  first.abort(new Error("first"));
  await expect(ahead).rejects.toThrow("first");
  await closed;
});
