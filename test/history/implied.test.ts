import { expect, test } from "vitest";
import { english } from "../../src/base/said.ts";
import { parseCommand } from "../../src/flows/talk/parse.ts";
import { readRelease } from "../../src/history/release.ts";
import { createRepo } from "../helpers/repo.ts";

/** Each step is a tag, or else the message of a commit. */
function history(steps, files) {
  const repo = createRepo();
  repo.commit("Start", files);
  for (const step of steps) step.includes(":") ? repo.commit(step) : repo.tag(step);
  return repo;
}

const lead = async ({ dir }, query = {}) => (await readRelease(dir, query)).packages[0];

test.each([
  [["v1.2.0", "feat: a"], "beta", "v1.3.0-beta.1"],
  [["v1.2.0", "fix: a"], "RC", "v1.2.1-rc.1"],
  [["v1.2.0", "feat: a", "v1.3.0-beta.9", "fix: b"], "beta", "v1.3.0-beta.10"],
  [["v1.2.0", "feat: a", "v1.3.0-beta.1"], "rc", "v1.3.0-rc.1"],
  [["v1.2.0", "feat: a", "v1.3.0-rc.1", "fix: b"], "prerelease", "v1.3.0-rc.2"],
  [["v1.2.0", "feat: a", "v1.3.0-beta.1", "feat!: b"], "beta", "v2.0.0-beta.1"],
  [["v1.2.0-beta.0", "fix: a", "v1.2.0", "feat: b"], "rc", "v1.3.0-rc.0"],
  [["1.2.0rc1", "fix: a", "1.2.0", "feat: b"], "beta", "1.3.0b1"],
  [["v1.2.0-RC1", "fix: a", "v1.2.0", "feat: b"], "rc", "v1.3.0-RC1"],
  [["v1.2.0", "fix: a\n\nRelease-As: 3.0.0"], "beta", "v3.0.0-beta.1"],
  [["feat: a"], "alpha", "v0.1.0-alpha.1"],
])("after %j, %s gives %s", async (steps, version, tag) =>
  expect(await lead(history(steps), { version })).toMatchObject({ tag, prerelease: true }),
);

test("a stage cannot go back", () =>
  expect(lead(history(["v1.3.0-rc.1", "fix: a"]), { version: "beta" })).rejects.toThrow("lower than 1.3.0-rc.1"));

test("Slack reads a stage as a version, and after `from` as a branch", () =>
  expect(parseCommand("prepare RC from beta")).toEqual({ kind: "prepare", version: "rc", to: "beta" }));

test("a prerelease branch makes prereleases, and its merge a stable release of all since the last one", async () => {
  const repo = history(["v1.2.0"], { ".github/slipway.yml": "prereleases:\n  next: rc\n" });
  repo.git("checkout", "-qb", "next");
  expect((await readRelease(repo.dir, {})).nothingToRelease).toBe(true);
  repo.commit("feat: a");
  repo.tag((await lead(repo)).tag);
  repo.git("checkout", "-q", "main");
  repo.git("merge", "-q", "next");
  expect(repo.git("tag")).toBe("v1.2.0\nv1.3.0-rc.1");
  expect(await lead(repo)).toMatchObject({ tag: "v1.3.0", previous: { tag: "v1.2.0" }, changes: [expect.any(String)] });
});

test("a branch named beta needs no setting", async () => {
  const repo = history(["v1.2.0", "fix: a"]);
  repo.git("checkout", "-qb", "beta");
  expect((await lead(repo)).tag).toBe("v1.2.1-beta.1");
});

test("an empty commit with a footer makes that release, unless a person asks for another", async () => {
  const repo = history(["v0.9.0"]);
  repo.commit("chore: release 1.0.0\n\nrelease-as: 1.0.0", {});
  const { nothingToRelease, packages } = await readRelease(repo.dir, {});
  expect([nothingToRelease, packages[0].tag]).toEqual([false, "v1.0.0"]);
  expect(english(packages[0].why)).toMatch(/has the footer Release-As: 1\.0\.0/);
  expect((await lead(repo, { version: "patch" })).tag).toBe("v0.9.1");
});

test("the newest footer counts, but none that is reverted, stale or only an example", async () => {
  const repo = history(["v1.2.0", "fix: a\n\nRelease-As: 3.0.0", "fix: b\n\nRelease-As: 2.0.0"]);
  expect((await lead(repo)).tag).toBe("v2.0.0");
  repo.git("revert", "--no-edit", "HEAD");
  repo.commit("fix: c\n\n```\nRelease-As: 9.0.0\n```");
  expect((await lead(repo)).tag).toBe("v3.0.0");
  repo.commit("fix: d\n\nRelease-As: 1.1.0");
  const { packages, warnings } = await readRelease(repo.dir, {});
  expect([packages[0].tag, warnings.map(english)]).toEqual(["v1.2.1", [expect.stringContaining("1.1.0")]]);
});

function workspace(files) {
  const manifest = (name, more) => JSON.stringify({ name, version: "1.0.0", ...more });
  const repo = history(["core@1.0.0", "ui@1.0.0", "cli@1.0.0"], {
    "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
    "packages/core/package.json": manifest("core"),
    "packages/cli/package.json": manifest("cli"),
    "packages/ui/package.json": manifest("ui", { dependencies: { core: "1.0.0" } }),
    ...files,
  });
  return { ...repo, tags: async (query) => (await readRelease(repo.dir, query)).packages.map(({ tag }) => tag).sort() };
}

test("in a workspace a footer is its own package's, and a prerelease's dependents are prereleases", async () => {
  const repo = workspace();
  repo.commit("feat: a", { "packages/core/index.js": "" });
  expect(await repo.tags({ version: "beta" })).toEqual(["core@1.1.0-beta.1", "ui@1.0.1-beta.1"]);
  repo.commit("fix: b\n\nRelease-As: 5.0.0", { "packages/cli/index.js": "" });
  expect(await repo.tags({})).toEqual(["cli@5.0.0", "core@1.1.0", "ui@1.0.1"]);
});

test("with changesets, a prerelease needs their own mode", () => {
  const repo = workspace({ ".changeset/config.json": "{}", ".changeset/a.md": '---\n"cli": minor\n---\n\nAdd\n' });
  return expect(repo.tags({ version: "beta" })).rejects.toThrow("changeset pre enter beta");
});
