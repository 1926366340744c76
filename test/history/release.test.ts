import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";
import { listed, mergePull, onBranch, readRelease, released } from "./support.ts";

afterEach(() => vi.useRealTimers());

/** One release for each tag, in the order given, and then one more commit. */
function history(tags, message = "fix: one") {
  const repo = createRepo();
  for (const tag of tags) {
    repo.commit("fix: earlier");
    repo.tag(tag);
  }
  repo.commit(message);
  return repo;
}

describe("the next version", () => {
  test.each([
    [["v1.2.3"], "fix: a", "v1.2.4"],
    [["1.2.3"], "Add a", "1.3.0"],
    [["v1.2.3"], "feat!: a", "v2.0.0"],
    [["v0.2.3"], "feat!: a", "v0.3.0"],
    [["v1.9.0", "v1.10.0", "nightly", "v1", "nightly-2026.01.01", "v2.0.0-nightly.5"], "fix: a", "v1.10.1"],
    [["2019.03.01", "v1.2.0"], "fix: a", "v1.2.1"],
    [["1.0.0", "v1.1.0"], "fix: a", "v1.1.1"],
    [["v1.0.0", "other@9.0.0"], "fix: a", "v1.0.1"],
    [["release-1.4"], "feat: a", "release-1.5"],
    [["tool-1.4.0"], "fix: a", "tool-1.4.1"],
    [["v1.0.0", "v2.0.0-beta.8", "v2.0.0-beta.9"], "fix: a", "v2.0.0-beta.10"],
    [["2.0.0rc1", "2.3.x"], "fix: a", "2.0.0rc2"],
    [["v8.1.0.rc1", "v8.1.3", "v8.1.3.1"], "fix: a", "v8.1.4"],
    [["2026.01.05", "2026.02.17"], "feat!: a", "2026.03.09"],
    [["2026.03.09"], "fix: a", "2026.03.09.1"],
    [["v9.0.0", "2026.2.0", "2026.2.1"], "fix: a", "2026.3.0"],
    [["2026.3.0", "2026.3.1"], "fix: a", "2026.3.2"],
    [["2025.1", "2025.2"], "fix: a", "2026.1"],
  ])("after %j, %j gives %s", async (tags, message, tag) => {
    vi.useFakeTimers({ now: Date.UTC(2026, 2, 9), toFake: ["Date"] });
    expect(await readRelease(history(tags, message).dir, {})).toMatchObject({ tag, warnings: [] });
  });

  test.each([
    ["v2.3", "v2.3.0"],
    ["2.3.0", "v2.3.0"],
    ["v3", "v3.0.0"],
    ["Major", "v2.0.0"],
    ["minor", "v1.3.0"],
    [" patch ", "v1.2.4"],
    ["2.0.0-rc.1", "v2.0.0-rc.1"],
  ])("asking for %j gives %s", async (version, tag) => {
    expect(await readRelease(history(["v1.2.3"]).dir, { version })).toMatchObject({ tag, previousTag: "v1.2.3" });
  });

  test("it says why, and warns when a request hides a breaking change", async () => {
    const { dir } = history(["v1.0.0"], "feat!: new API (#4)");
    expect((await readRelease(dir, {})).versionReason).toBe(
      "A major release after 1.0.0, because of the breaking change #4.",
    );
    expect((await readRelease(dir, { version: "1.1.0" })).warnings).toEqual([expect.stringMatching(/breaking.*#4/)]);
  });

  test("a prerelease lists what is new since the last one, and the stable release lists everything", async () => {
    const repo = released();
    repo.commit("feat: A");
    repo.tag("v2.0.0-alpha.0");
    repo.commit("feat: B");
    const alpha = await readRelease(repo.dir, { version: "2.0.0-alpha.1" });
    expect([listed(alpha), alpha.prerelease]).toEqual([["B"], true]);
    for (const version of ["2.0.0", "major", "patch"]) {
      const stable = await readRelease(repo.dir, { version });
      expect([stable.version, listed(stable), stable.previousTag]).toEqual(["2.0.0", ["A", "B"], "v1.0.0"]);
    }
  });

  test("a prerelease that later stable releases were built on has been given up", async () => {
    const repo = released();
    repo.commit("feat: A");
    repo.tag("v2.0.0-beta.0");
    repo.commit("feat: B");
    repo.tag("v1.1.0");
    repo.commit("fix: C");
    expect(await readRelease(repo.dir, {})).toMatchObject({ version: "1.1.1", previousTag: "v1.1.0" });
  });

  test("with no tags it is a first release, at the manifest's version if there is one", async () => {
    const repo = history([], "feat: all");
    expect(await readRelease(repo.dir, {})).toMatchObject({ tag: "v0.1.0", previousTag: null, previousCommit: null });
    repo.commit("Add a manifest", { "package.json": '\ufeff{"name":"a","version":"1.4.0"}' });
    const release = await readRelease(repo.dir, {});
    expect([release.version, listed(release)]).toEqual(["1.4.0", ["all", "Add a manifest"]]);
  });

  test.each([
    ["package.json", '{ // private\n "version": "1.4.0", }'],
    ["pyproject.toml", "[tool.other]\nversion = '9.0'\n[project]\nversion = '1.4.0'"],
  ])("a first version is found in %s without a name", async (file, text) => {
    const repo = createRepo();
    repo.commit("Begin", { [file]: text });
    expect(await readRelease(repo.dir, {})).toMatchObject({ version: "1.4.0" });
  });

  test("chores, or no commits at all, are nothing to release unless a version is asked for", async () => {
    for (const { dir } of [history(["v1.0.0"], "chore: tidy"), released()]) {
      expect(await readRelease(dir, {})).toMatchObject({ nothingToRelease: true, tagged: false, version: "1.0.1" });
      expect(await readRelease(dir, { version: "patch" })).toMatchObject({ nothingToRelease: false });
    }
  });

  test("an existing release's notes can be drafted", async () => {
    const { dir } = history(["v1.0.0", "v1.1.0", "v1.2.0"]);
    for (const query of [{ to: "v1.1.0" }, { to: "v1.1.0", version: "1.1" }, { from: "v1.0.0", to: "HEAD~2" }]) {
      const release = await readRelease(dir, query);
      expect(release).toMatchObject({ tag: "v1.1.0", tagged: true, previousTag: "v1.0.0", branch: null });
      expect(release.changes).toHaveLength(1);
    }
  });

  test("so can those of a release in an abandoned scheme", async () => {
    const release = await readRelease(history(["2019.1.0", "2019.2.0", "v1.0.0"]).dir, { to: "2019.2.0" });
    expect(release).toMatchObject({ tag: "2019.2.0", tagged: true, previousTag: "2019.1.0" });
  });

  test("an older start widens the range, but the version still follows the latest tag", async () => {
    const release = await readRelease(history(["v1.0.0", "v1.1.0"]).dir, { from: "v1.0.0" });
    expect([release.version, release.previousTag, release.changes.length]).toEqual(["1.1.1", "v1.0.0", 2]);
  });

  test("a tag from unrelated history is not a release of this project", async () => {
    const repo = history(["v1.0.0"]);
    repo.git("tag", "v9.0.0", repo.git("commit-tree", "HEAD^{tree}", "-m", "Elsewhere"));
    expect(await readRelease(repo.dir, {})).toMatchObject({ version: "1.0.1" });
  });
});

describe("maintenance branches", () => {
  test("a new one starts from its own tag, whatever main has released", async () => {
    const repo = history(["v1.4.0", "v2.0.0"]);
    onBranch(repo, "old", "v1.4.0", () => repo.commit("fix: for old"));
    const release = await readRelease(repo.dir, { to: "old" });
    expect(release).toMatchObject({ version: "1.4.1", previousTag: "v1.4.0", backport: true, branch: "old" });
    expect(listed(release)).toEqual(["for old"]);
  });

  test.each([
    ["stable", ["v1.4.0", "v1.5.0"]],
    ["1-4-stable", ["v1.4.0"]],
  ])("a feature on %s does not leave its line", async (branch, tags) => {
    const repo = history(tags);
    onBranch(repo, branch, "v1.4.0", () => repo.commit("feat: small"));
    expect(await readRelease(repo.dir, { to: branch })).toMatchObject({ version: "1.4.1" });
  });

  test("a branch that only the remote has can be released", async () => {
    const repo = history(["v3.1.3", "v4.0.0"]);
    const commit = onBranch(repo, "stable", "v3.1.3", () => repo.commit("fix: patch"));
    const clone = tempDir();
    repo.git("clone", "-q", "--no-checkout", ".", clone);
    for (const to of ["stable", "origin/stable"]) {
      const release = await readRelease(clone, { version: "3.1.4", to });
      expect(release).toMatchObject({ tag: "v3.1.4", previousTag: "v3.1.3", commit, branch: "stable" });
    }
  });

  test("main follows releases that were all cut from side branches", async () => {
    const repo = history(["v1.0.0"], "feat: in 1.1");
    onBranch(repo, "1.1.x", "main", () => [repo.commit("Release 1.1.0"), repo.tag("v1.1.0")]);
    repo.commit("feat: in 1.2");
    const release = await readRelease(repo.dir, {});
    expect([release.version, listed(release)]).toEqual(["1.2.0", ["in 1.2"]]);
  });
});

describe("packages", () => {
  function monorepo() {
    const repo = released("v5.0.0", {
      "packages/ui/package.json": '{"name":"@acme/ui","version":"1.2.0"}',
      "packages/core/package.json": '{"name":"core","version":"5.1.0"}',
      "crates/fresh/Cargo.toml": '[package]\r\nname = "fresh-crate"\r\n',
      "exp/go.mod": "module example.com/acme/exp\n",
    });
    repo.tag("ui@1.2.0");
    repo.tag("exp/v0.3.0");
    repo.commit("feat: button", { "packages/ui/a.js": "1" });
    repo.commit("fix: kit", { "packages/ui-kit/a.js": "1" });
    repo.commit("fix: slices", { "exp/a.go": "1", "packages/core/a.js": "1" });
    return repo;
  }

  test.each([
    [{ path: "packages/ui" }, "ui@1.3.0", "packages/ui", ["button"]],
    [{ path: "./packages/ui/" }, "ui@1.3.0", "packages/ui", ["button"]],
    [{ path: "@acme/ui" }, "ui@1.3.0", "packages/ui", ["button"]],
    [{ path: "ui", from: "v5.0.0" }, "ui@1.3.0", "packages/ui", ["button"]],
    [{ version: "ui@2.0.0" }, "ui@2.0.0", "packages/ui", ["button"]],
    [{ path: "exp" }, "exp/v0.3.1", "exp", ["slices"]],
    [{ path: "core" }, "v5.0.1", "packages/core", ["slices"]],
    [{ path: "fresh-crate" }, "fresh-crate@0.1.0", "crates/fresh", ["Begin"]],
    [{ path: "." }, "v5.0.1", "", ["kit", "slices"]],
  ])("%j counts only its own tags and paths", async (query, tag, path, titles) => {
    const release = await readRelease(monorepo().dir, query);
    expect([release.tag, release.path, listed(release)]).toEqual([tag, path, titles]);
  });

  test("a path may be relative to a subfolder", async () => {
    expect(await readRelease(join(monorepo().dir, "packages/ui"), { path: "." })).toMatchObject({ tag: "ui@1.3.0" });
  });

  test("a repository with only packages' tags says so", async () => {
    const release = await readRelease(history(["a@1.0.0", "b@2.0.0"]).dir, {});
    expect(release).toMatchObject({ previousTag: null, warnings: [expect.stringContaining("--path")] });
  });
});

describe("bad input", () => {
  test.each([
    [{ version: "soon" }, "bad_version"],
    [{ version: "2.3.x" }, "bad_version"],
    [{ version: "about 2.3.0" }, "bad_version"],
    [{ version: "1.1" }, "version_taken"],
    [{ version: "1.0.5" }, "version_backwards"],
    [{ version: "1.1.0-rc.1" }, "version_backwards"],
    [{ to: "nowhere" }, "unknown_ref"],
    [{ to: "--all" }, "unknown_ref"],
    [{ from: "v1.0.0..v1.1.0" }, "unknown_ref"],
    [{ from: "HEAD\nHEAD" }, "unknown_ref"],
    [{ path: "missing" }, "unknown_package"],
    [{ path: "../.." }, "unknown_package"],
  ])("%j is %s", async (query, code) => {
    await expect(readRelease(history(["v1.0.0", "v1.1.0"]).dir, query)).rejects.toMatchObject({ code });
  });

  test("no repository, and no commits", async () => {
    await expect(readRelease(tempDir(), {})).rejects.toMatchObject({ code: "no_repository" });
    await expect(readRelease(join(tempDir(), "gone"), {})).rejects.toMatchObject({ code: "no_repository" });
    await expect(readRelease(createRepo().dir, {})).rejects.toMatchObject({ code: "no_commits" });
  });

  test("a shallow clone names the command to run", async () => {
    const [repo, clone] = [history(["v1.0.0"]), tempDir()];
    repo.git("clone", "-q", "--depth=1", `file://${repo.dir}`, clone);
    await expect(readRelease(clone, {})).rejects.toThrow("git fetch --unshallow --tags");
  });

  test.each(["1".repeat(40), "rubbish"])("a tag that holds %s is an error, not a guessed version", async (content) => {
    const { dir } = history(["v1.0.0"]);
    writeFileSync(join(dir, ".git/refs/tags/v2.0.0"), `${content}\n`);
    await expect(readRelease(dir, {})).rejects.toMatchObject({ code: "git_failed" });
  });
});

test("configuration, a subfolder, a worktree, a mirror and a detached HEAD change nothing", async () => {
  const repo = history(["v1.0.0"], "feat: naïve (#1)");
  repo.git("tag", "-a", "-m", "Annotated", "v1.1.0");
  repo.commit("Explain", { "docs/é.md": "1" });
  repo.commit("Tune it", { "lib/b.js": "1" });
  repo.git("notes", "add", "-m", "BREAKING CHANGE: a note");
  const expected = await readRelease(repo.dir, {});
  expect(listed(expected)).toEqual(["Tune it"]);

  const settings =
    "color.ui=always color.diff=always log.showSignature=true core.quotePath=true diff.relative=true log.showRoot=false format.pretty=oneline log.decorate=full i18n.logOutputEncoding=latin1 diff.orderFile=missing log.diffMerges=separate";
  for (const setting of settings.split(" ")) repo.git("config", ...setting.split("="));
  writeFiles(repo.dir, { "package.json": "uncommitted" });
  const [worktree, mirror] = [tempDir(), tempDir()];
  repo.git("worktree", "add", "-q", "--detach", worktree);
  repo.git("clone", "-q", "--mirror", ".", mirror);
  for (const dir of [repo.dir, join(repo.dir, "docs"), mirror]) expect(await readRelease(dir, {})).toEqual(expected);
  expect(await readRelease(worktree, {})).toEqual({ ...expected, branch: null });
});

test.each([
  ["git@github.com:acme/widgets.git", "https://github.com/acme/widgets"],
  ["https://user:dummy@password@example.com/acme/widgets.git/", "https://example.com/acme/widgets"],
  ["ssh://git@example.com:2222/group/sub/widgets", "https://example.com/group/sub/widgets"],
  ["/srv/git/widgets.git", null],
])("the remote %s is on the web at %s", async (url, webUrl) => {
  const repo = released();
  repo.git("remote", "add", "origin", url);
  expect(await readRelease(repo.dir, {})).toMatchObject({ webUrl });
});

test.each(["tool-parent-", "parent-", "tool-"])("a Maven project's %s tags follow its plain ones", async (prefix) => {
  const pom = "<project><parent><artifactId>other</artifactId></parent><artifactId>tool-parent</artifactId></project>";
  const repo = released("1.7.0", { "pom.xml": pom });
  repo.commit("feat!: a");
  repo.tag(`${prefix}2.0.0`);
  repo.commit("fix: b");
  expect(await readRelease(repo.dir, {})).toMatchObject({ tag: `${prefix}2.0.1`, warnings: [] });
});

test("a leftover plain tag beside a package's many gets a warning", async () => {
  const repo = released("v0.1.0");
  for (const minor of [1, 2, 3, 4, 5]) repo.tag(`ui@1.${minor}.0`);
  repo.commit("fix: a");
  expect((await readRelease(repo.dir, {})).warnings).toEqual([expect.stringContaining("ui@1.5.0 were not counted")]);
});

test("a merged branch is breaking only for the package that it breaks", async () => {
  const repo = released("v1.0.0", { "ui/a.js": "1", "core/a.js": "1" });
  onBranch(repo, "both", "main", () => {
    repo.commit("fix: a", { "ui/a.js": "2" });
    repo.commit("feat!: b", { "core/a.js": "2" });
  });
  mergePull(repo, "both", 3, "Fix both");
  expect((await readRelease(repo.dir, { path: "ui" })).version).toBe("1.0.1");
  expect((await readRelease(repo.dir, { path: "core" })).version).toBe("2.0.0");
});

test.each([
  ["4.6.2", "ui@4.6.3"],
  ["4.6.3", "ui@4.6.3"],
  ["4.7.0", "v4.7.1"],
])("a package at %s, with tags of its own and later plain ones, gets %s", async (version, tag) => {
  const repo = released("ui@4.6.2", { "ui/package.json": JSON.stringify({ name: "ui", version }) });
  repo.commit("feat: a");
  repo.tag("v4.7.0");
  repo.commit("fix: b", { "ui/a.js": "1" });
  expect((await readRelease(repo.dir, { path: "ui" })).tag).toBe(tag);
});

test("a module does not take the tags of another folder with its name", async () => {
  const repo = released("sdk/log/v0.2.0", { "sdk/log/a.go": "1", "log/a.go": "1" });
  repo.commit("feat: a");
  repo.tag("log/v0.5.0");
  repo.commit("fix: b", { "sdk/log/a.go": "2" });
  expect((await readRelease(repo.dir, { path: "sdk/log" })).tag).toBe("sdk/log/v0.2.1");
});

test("a first release beside tags such as v2 says that they were not counted", async () => {
  const { warnings } = await readRelease(released("v2").dir, {});
  expect(warnings).toEqual([expect.stringContaining("v2 were not counted")]);
});
