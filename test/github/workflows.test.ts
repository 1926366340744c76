import { expect, test } from "vitest";
import { readWorkflows, surveyAutomation } from "../../src/github/workflows.ts";
import { inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";

const workflow = (on, step = "run: npm test") => `name: Test\n${on}\njobs:\n  job:\n    steps:\n      - ${step}\n`;

function survey(files, { config, release, ...setting } = {}, repo = createRepo()) {
  const paths = Object.entries(files).map(([name, text]) => [`.github/workflows/${name}.yml`, text]);
  const commit = repo.commit("Add workflows", Object.fromEntries(paths));
  return surveyAutomation(
    repo.dir,
    { commit, tag: "v2.3.0", branch: "main", previous: null, ...release },
    { config: { publish: "direct", finish: "release", ...config }, onGitHub: true, signs: false, ...setting },
  ).then(inEnglish);
}

test("a workflow that waits for a tag is not promised when over three are pushed together", async () => {
  const files = { publish: workflow("on:\n  push:\n    tags: ['ui@*']"), ci: workflow("on: push") };
  const tags = ["core@1.0.1", "ui@2.0.0", "cli@1.1.0"];
  expect(await survey(files, { tags })).toEqual({
    workflows: [
      ".github/workflows/ci.yml, on the push to main and the tag",
      ".github/workflows/publish.yml, on the tag",
    ],
    watched: [".github/workflows/ci.yml", ".github/workflows/publish.yml"],
    warnings: [],
  });
  expect(await survey(files, { tags: [...tags, "docs@1.0.1"] })).toEqual({
    workflows: [".github/workflows/ci.yml, on the push to main"],
    watched: [],
    warnings: [expect.stringContaining(".github/workflows/publish.yml will not run for these 4 tags")],
  });
});

test.each([
  ["on: push", "the push to main and the tag"],
  ["on: [pull_request, create]", "the tag"],
  ["'on':\n  push:\n    branches: [main]", "the push to main"],
  ["on:\n  push:\n    branches-ignore: [main]", null],
  ["on:\n  push:\n    tags: v*", "the tag"],
  ["on:\n  push:\n    tags: ['v[0-9]+.[0-9]+.[0-9]+']", "the tag"],
  ["on:\n  push:\n    tags: ['v*', '!v2.*']", null],
  ["on:\n  push:\n    tags: ['*/v*', '+(']", null],
  ["on:\n  push:\n    branches: ['**']\n    paths: ['docs/**']", null],
  ["on:\n  push:\n    branches: ['**']\n    paths: ['**/*.md']", "the push to main"],
  ["on:\n  push:\n    branches: [main]\n    paths-ignore: ['*.md']", null],
  ["on:\n  release:\n    types: [published]", "the release"],
  ["on:\n  release:\n    types: [created]", null],
  ["on:\n  release:\n    types: [prereleased]", null],
  ["on: {\n  release: {}\n}", "the release"],
  ["env:\n  B: &b main\non:\n  push:\n    branches:\n      - *b", "the push to main"],
  ["on: [push", null],
])("%j is triggered by %s", async (on, cause) => {
  const { workflows } = await survey({ ci: workflow(on) }, { paths: ["CHANGELOG.md"] });
  expect(workflows).toEqual(cause ? [`.github/workflows/ci.yml, on ${cause}`] : []);
});

test("the mode and `finish` decide what is triggered", async () => {
  const files = { all: workflow("on: [pull_request, push, release]") };
  const causes = async (options) => (await survey(files, options)).workflows[0]?.split(", on ")[1];
  expect(await causes({ config: { publish: null, finish: "commit" } })).toBe(
    "the release pull request and the push to main",
  );
  expect(await causes({ release: { tagged: true } })).toBe("the release");
  expect(await causes({ config: { finish: "draft" } })).toBe("the push to main and the tag");
});

test("a triggered workflow that releases or tags by itself gives a warning, until `finish` leaves that to it", async () => {
  const files = {
    binaries: workflow("on:\n  push:\n    tags: ['v*']", "uses: goreleaser/goreleaser-action@v6"),
    idle: workflow("on: workflow_dispatch", "run: gh release create"),
    mention: workflow("on: push", "run: git tag --list # then gh release create"),
    tagger: workflow("on:\n  push:\n    branches: [main]", "run: git tag v$VERSION"),
  };
  expect((await survey(files)).warnings).toEqual([
    expect.stringMatching(/binaries.yml creates releases itself.*`finish: tag`/),
    expect.stringMatching(/tagger.yml makes tags itself.*`finish: commit`/),
  ]);
  expect((await survey(files, { config: { finish: "commit" } })).warnings).toEqual([]);
});

test("a workflow that waits for `created`, which a draft never fires, gives a warning", async () => {
  const files = {
    both: workflow("on:\n  release:\n    types: [created, published]"),
    npm: workflow("on:\n  release:\n    types: [created]"),
  };
  expect((await survey(files)).warnings).toEqual([expect.stringContaining("npm.yml will not run")]);
});

test("an unsigned tag after a signed one gives a warning", async () => {
  const repo = createRepo();
  repo.commit("Start");
  repo.git("tag", "-m", "v2.2.0\n-----BEGIN SSH SIGNATURE-----\ndummy\n-----END SSH SIGNATURE-----", "v2.2.0");
  const release = { previous: { tag: "v2.2.0" } };
  expect((await survey({}, { release }, repo)).warnings).toEqual([
    expect.stringContaining("v2.2.0 is signed and v2.3.0 will not be"),
  ]);
  expect((await survey({}, { release, signs: true }, repo)).warnings).toEqual([]);
});

test("a workflow reads the same however it was saved", async () => {
  const text = "on:\n  push:\n    tags: [v*]\n\n# Comment\njobs: {}\n";
  const forms = [
    text,
    `\ufeff${text}`,
    text.replaceAll("\n", "\r\n"),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    text.replace(/^(?=.)/gm, "  "),
    `---\n${text.trim()}`,
  ];
  const repo = createRepo();
  const commit = repo.commit("Add", Object.fromEntries(forms.map((form, i) => [`.github/workflows/${i}.yaml`, form])));
  expect((await readWorkflows(repo.dir, commit)).map(({ on }) => on)).toEqual(
    forms.map(() => ({ push: { tags: ["v*"] } })),
  );
});
