// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these tools' settings hold such templates
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { findMoves } from "../../src/cli/moving/moves.ts";
import { parseRepoSettings } from "../../src/settings/repo-schema.ts";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";

const json = (value) => JSON.stringify(value, null, "\t");
const workflow = (...jobs) =>
  `on: { push: { branches: [main] } }\njobs:\n${jobs.map((step, i) => `  job${i}: { steps: [${step}] }\n`).join("")}`;

function project(files) {
  const repo = createRepo();
  return { ...repo, head: repo.commit("Start", { "package.json": json({ name: "widgets" }), ...files }) };
}

async function moveOf(files) {
  const { dir, head } = project(files);
  const [move, another] = await findMoves(dir, head, "main");
  expect(another).toBeUndefined();
  return { ...move, lost: move.lost.map(({ key }) => key) };
}

async function init(files, ...args) {
  const { dir } = project(files);
  const { stdout, stderr } = await slipway(["init", ...args], { cwd: dir });
  const read = (path) => readFileSync(join(dir, path));
  expect(stderr).toBe("");
  return { stdout, read, settings: parseRepoSettings("slipway.yml", read(".github/slipway.yml")) };
}

test("from release-please, the workflow goes and Slipway finishes the release itself", async () => {
  const { stdout, read, settings } = await init({
    ".github/workflows/release.yml": workflow("{ uses: googleapis/release-please-action@v4 }", "{ run: npm publish }"),
    "release-please-config.json": json({
      "pull-request-title-pattern": "chore${scope}: release${component} ${version}",
      "changelog-sections": [{ type: "feat" }, { type: "docs" }, { type: "ci", hidden: true }],
      signoff: "Someone",
      packages: {
        ".": { "changelog-path": "docs/NEWS.md", "extra-files": ["a.js", { type: "json", path: "jsr.json" }] },
      },
    }),
  });
  expect(settings).toMatchObject({
    changelog: "docs/NEWS.md",
    changes: { include: ["documentation"] },
    version: { files: ["jsr.json"] },
    release: { commit: "chore(main): release $VERSION" },
  });
  expect(parse(read("slipway.config.yml").toString()).repos[0].finish).toBeUndefined();
  expect(stdout).toMatch(/no equivalent:\n {2}- signoff: .*\n\n/);
  expect(stdout).toMatch(/Remove the job job0 from \.github\/workflows\/release\.yml.* Keep the steps that follow/);
});

test("from semantic-release, a script is read without being run, and its branches reach the workflow", async () => {
  const script = `throw new Error("ran");
    const git = ["@semantic-release/git", { message: "release: \${nextRelease.gitTag}\\n\\n\${nextRelease.notes}" }];
    const config = {
      branches: ["+([0-9])?(.{+([0-9]),x}).x", "master", "main", { name: "next", prerelease: "rc" }], // ours
      plugins: ["@semantic-release/npm", ["@semantic-release/changelog", { changelogFile: process.env.LOG }], git],
    } satisfies Options;
    export default config;`;
  const files = {
    "release.config.ts": script,
    "package.json": json({ name: "widgets", scripts: { ship: "tsc && semantic-release" } }),
    ".github/workflows/ship.yml": workflow("{ run: npm run ship }"),
    ".github/workflows/try.yml": workflow("{ run: npx semantic-release --dry-run }", "{ run: npm i semantic-release }"),
  };
  const { stdout, read, settings } = await init(files, "--action", "acme/slipway@v1");
  expect(settings).toMatchObject({ prereleases: { next: "rc" }, release: { commit: "release: $TAG" } });
  const { on, jobs } = parse(read(".github/workflows/slipway.yml").toString());
  expect([on.push.branches, jobs.slipway.steps[1].with.finish]).toEqual([["main", "*.x", "next"], "tag"]);
  expect(stdout).toMatch(/plugins: npm: .*uploads no package.*\n.*changelog\.changelogFile: It is computed/);
  expect(stdout.match(/Remove \S+/g)).toEqual(["Remove .github/workflows/ship.yml,"]);
});

test("semantic-release with no settings keeps no changelog", async () =>
  expect(await moveOf({ ".travis.yml": "script:\n  - npx semantic-release\n" })).toMatchObject({
    uses: [{ path: ".travis.yml" }],
    carried: { changelog: false },
    lost: ["plugins: npm"],
  }));

test.each([
  [".release-it.json", `\ufeff${json({ git: { tagAnnotation: "Out: ${version}" }, hooks: { "after:bump": "make" } })}`],
  [
    ".release-it.json",
    '// Ours\n{ "git": { "tagAnnotation": "Out: ${version}", "commitMessage": null }, /* x */ "hooks": { "after:bump": "make" }, }',
  ],
  [".release-it.yml", "git:\r\n  tagAnnotation: 'Out: ${version}'\r\nhooks:\r\n  after:bump: make\r\n"],
  [".release-it.toml", '[git]\ntagAnnotation = "Out: ${version}"\n[hooks]\n"after:bump" = "make"\n'],
  [".release-it.cjs", "module.exports = { git: { tagAnnotation: 'Out: ${version}' }, hooks: { 'after:bump': make } };"],
])("release-it's settings are read from %s", async (path, text) =>
  expect(await moveOf({ [path]: text })).toMatchObject({
    tool: "release-it",
    carried: { tagMessage: "Out: $VERSION", finish: "tag" },
    lost: ["npm", "hooks.after:bump"],
  }),
);

test.each([
  [".releaserc.js", "module.exports = require('./shared');"],
  [".releaserc", "{ branches: ["],
])("%s, which cannot be read, is named and nothing is guessed", async (path, text) => {
  const { carried, lost } = await moveOf({ [path]: text });
  expect([carried.changelog, lost]).toEqual([undefined, [path]]);
});

test("from changesets, only what Slipway does not read itself is mentioned", async () =>
  expect(
    await moveOf({
      ".changeset/config.json": json({ changelog: "./mine.js", fixed: [["a", "b"]], baseBranch: "develop" }),
      ".github/workflows/release.yml": workflow("{ uses: changesets/action@v1, with: { commit: 'ci: release' } }"),
    }),
  ).toMatchObject({
    uses: [{ isShared: false }],
    carried: { branches: ["develop"], commit: "ci: release" },
    lost: ["changeset publish", "changelog"],
  }));

test("release-please in two steps, of which each skips the other's part, still ends in a release", async () => {
  const step = (skipped) => `{ uses: googleapis/release-please-action@v4, with: { skip-github-${skipped}: true } }`;
  const both = await moveOf({ ".github/workflows/a.yml": workflow(step("pull-request"), step("release")) });
  expect([both.carried.finish, both.lost]).toEqual([undefined, []]);
  const { stdout } = await init({ ".github/workflows/a.yml": workflow(step("release")) }, "--action");
  expect(stdout).toContain("Slipway will make no tag. Unless something else does, take `finish: commit` out.");
});

test.each([
  [["@semantic-release/git"], "chore(release): $VERSION"],
  [[["@semantic-release/git", { message: "[ci skip] Out: ${nextRelease.version} [skip ci]" }]], "Out: $VERSION"],
])("a release commit does not skip the CI that must publish it: %j", async (plugins, commit) =>
  expect((await moveOf({ ".releaserc": json({ plugins }) })).carried.commit).toBe(commit),
);

test("a workflow that may reach the tool through another is named, as is a script that people run", async () => {
  const reusable = "jobs: { ship: { uses: acme/shared/.github/workflows/ship.yml@v1 } }";
  const files = { ".github/workflows/publish.yml": reusable, ".github/workflows/ci.yml": reusable };
  const indirect = await init({ ".changeset/config.json": "{}", ...files });
  expect(indirect.stdout.match(/\S+ may run .*? indirectly/g)).toEqual([
    ".github/workflows/publish.yml may run changesets indirectly",
  ]);
  const byHand = await init({ "package.json": json({ name: "widgets", scripts: { ship: "release-it" } }) });
  expect(byHand.stdout).toContain("No workflow runs release-it. Stop running it, as `npm run ship` does");
});

test("release-it's command line can name its settings, and ask for a GitHub release", async () => {
  const scripts = { ship: "release-it --config ./etc/ship.json --github.release" };
  const settings = json({ git: { commitMessage: "Out: ${version}" } });
  const { sources, carried } = await moveOf({ "package.json": json({ scripts }), "etc/ship.json": settings });
  expect([sources, carried.commit, carried.finish]).toEqual([["etc/ship.json"], "Out: $VERSION", undefined]);
});
