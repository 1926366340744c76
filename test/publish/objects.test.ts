import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editFromContents } from "../../src/files/edit.ts";
import { commitSubject, tagMessage } from "../../src/flows/publish/messages.ts";
import { makeCommit, makeTag, releaseTree, restore } from "../../src/flows/publish/objects.ts";
import { wholeOf } from "../files/release.ts";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";

const by = { name: "Test Bot", email: "bot@example.com", signingKey: null };
const today = new Date().toISOString().slice(0, 10);

const releaseAfter = (commit) => ({
  version: "2.3.0",
  tag: "v2.3.0",
  previous: { version: "2.2.0", tag: "v2.2.0", commit },
  commit,
  path: "",
  fragments: [],
  changes: [],
  updates: [],
});

const messagesFor = async (dir, repo, release) => ({
  commit: await commitSubject(dir, repo, wholeOf(release)),
  tag: await tagMessage(dir, repo, release),
});

test.each([
  ["2.2.0", "2.3.0"],
  ["chore(release): v2.2.0 [skip ci]", "chore(release): v2.3.0"],
  ["Prepare widgets 2.2.0 (#41)", "Prepare widgets 2.3.0"],
  ["🔖 Release version 2.2.0 (2025-01-02)", `🔖 Release version 2.3.0 (${today})`],
  ["v2.2.0: fix the parser", "Release v2.3.0"],
  ["Bump lodash to 2.2.0", "Release v2.3.0"],
  ["Release 12.2.0", "Release v2.3.0"],
  ["Release 2.2.0-rc.1", "Release v2.3.0"],
])("after %j, the release commit says %j", async (earlier, subject) => {
  const repo = createRepo();
  const commit = repo.commit(earlier);
  repo.tag("v2.2.0");
  const release = releaseAfter(commit);
  expect(await messagesFor(repo.dir, "acme/widgets", release)).toEqual({ commit: subject, tag: "v2.3.0" });
});

test.each([
  [true, "Release v2.3.0"],
  [false, "Release v2.3.0, cli-v2.3.0"],
])("with a second tag whose lockstep is %j, the release commit says %j", async (lockstep, subject) => {
  const repo = createRepo();
  const release = wholeOf(releaseAfter(repo.commit("Start")));
  release.packages.push({ ...release.packages[0], path: "cli", tag: "cli-v2.3.0", lockstep });
  expect(await commitSubject(repo.dir, "acme/widgets", release)).toBe(subject);
});

test("a tag's message follows the previous tag's, and settings outrank both", async () => {
  const repo = createRepo();
  const commit = repo.commit("Start");
  repo.git("tag", "-m", "Widgets 2.2.0\n\nOld notes.", "v2.2.0");
  const release = releaseAfter(commit);
  expect((await messagesFor(repo.dir, "acme/widgets", release)).tag).toBe("Widgets 2.3.0");
  release.commit = repo.commit("Set", {
    ".github/slipway.yml": "release:\n  commit: Ship $VERSION\n  tagMessage: Tag $TAG\n",
  });
  expect(await messagesFor(repo.dir, "acme/widgets", release)).toEqual({ commit: "Ship 2.3.0", tag: "Tag v2.3.0" });
});

test("the release's tree has its edits and keeps modes, from any folder of a checkout that is left as it was", async () => {
  const repo = createRepo();
  writeFiles(repo.dir, { "bin/ver sion*.sh": "1\n", "news/1.md": "Note\n" });
  chmodSync(join(repo.dir, "bin/ver sion*.sh"), 0o755);
  const commit = repo.commit("Start", {});
  writeFiles(repo.dir, { staged: "work in progress" });
  repo.git("add", "staged");
  const state = () => [repo.git("status", "--porcelain"), repo.git("for-each-ref")];
  const before = state();
  const edits = [
    editFromContents("bin/ver sion*.sh", Buffer.from("1\n"), Buffer.from("2\n")),
    editFromContents("news/1.md", Buffer.from("Note\n"), null),
    editFromContents("CHANGELOG.md", null, Buffer.from("New\r\n")),
  ];
  repo.git("config", "core.autocrlf", "true");
  const tree = await releaseTree(join(repo.dir, "bin"), { release: { commit }, edits });
  await makeTag(repo.dir, by, "v1", (await makeCommit(repo.dir, by, tree, [commit], "Release")).sha, "v1");

  expect(repo.git("ls-tree", "-r", "--format=%(objectmode) %(objectsize) %(path)", tree)).toBe(
    "100644 5 CHANGELOG.md\n100755 2 bin/ver sion*.sh",
  );
  expect(state()).toEqual(before);
});

function sshKey() {
  const path = join(tempDir(), "key");
  try {
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path]);
    return path;
  } catch {
    return null;
  }
}

test.for(["path", "text"])(
  "objects signed with an SSH key's %s are made again elsewhere, and verify",
  async (form, { skip }) => {
    const key = sshKey() ?? skip("ssh-keygen is not installed");
    const [here, there] = [createRepo(), createRepo()];
    const [start] = [here.commit("Start"), there.commit("Start")];
    const signer = { ...by, signingKey: form === "path" ? key : readFileSync(key, "utf8") };
    const commit = await makeCommit(here.dir, signer, `${start}^{tree}`, [start], "Release é");
    const tag = await makeTag(here.dir, signer, "v1.0.0", commit.sha, "# One");
    for (const object of [commit, tag]) await restore(there.dir, JSON.parse(JSON.stringify(object)));

    writeFiles(there.dir, { signers: `${by.email} ${readFileSync(`${key}.pub`)}` });
    there.git("config", "gpg.ssh.allowedSignersFile", "signers");
    expect(there.git("log", "-1", "--format=%G? %s", commit.sha)).toBe("G Release é");
    expect(there.git("verify-tag", "-v", tag.sha)).toContain("# One");
  },
);
