import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadConfig, parseConfig } from "../../src/settings/config.ts";
import { parseRepoSettings } from "../../src/settings/repo-schema.ts";
import { ROOT, slipway } from "../helpers/cli.ts";
import { addRemote, createProject } from "../helpers/project.ts";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";

const init = (cwd, env) => slipway(["init"], { cwd, env });
const read = (dir, path) => readFileSync(join(dir, path), "utf8");
const uncommented = (text) => Buffer.from(text.replace(/# (?=[a-z]+: )/g, ""));
const linkTo = (stdout, part) => new URL(stdout.split("\n").find((line) => /^http/.test(line) && line.includes(part)));

test("it writes what it finds, as comments where a value would change what Slipway does", async () => {
  const manifest = JSON.stringify({ version: "2.2.1", scripts: { test: "vitest" }, devDependencies: { vitest: "4" } });
  const repo = createProject({ files: { "package.json": manifest, "package-lock.json": "{}" } });
  repo.git("remote", "add", "origin", "git@github.com:acme/widgets.git");
  repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk");
  const { stdout, exitCode } = await init(join(repo.dir, "src"));

  expect(exitCode).toBe(0);
  expect(stdout).toContain("Give the bot a folder of its own");
  expect(stdout).not.toContain("Copy .env.example");
  expect(loadConfig(repo.dir).repos).toMatchObject([
    { repo: "acme/widgets", url: null, branch: null, finish: "release" },
  ]);
  expect(parseConfig(uncommented(read(repo.dir, "slipway.config.yml"))).repos[0].branch).toBe("trunk");
  const settings = read(repo.dir, ".github/slipway.yml");
  expect(parseRepoSettings("slipway.yml", Buffer.from(settings))).toEqual({ tests: {}, version: {}, release: {} });
  expect(parseRepoSettings("slipway.yml", uncommented(settings))).toMatchObject({
    tests: { setup: "npm ci", command: "npm test" },
    changelog: "CHANGELOG.md",
  });
});

test("doctor accepts its files, with every line of .env.example in use and no warning", async () => {
  const repo = createProject();
  addRemote(repo);
  await init(repo.dir);
  writeFiles(repo.dir, { ".env": read(repo.dir, ".env.example").replace(/# (?=[A-Z_]+=)/g, "") });
  const { stdout, exitCode } = await slipway(["doctor"], { cwd: repo.dir, env: { SLIPWAY_SANDBOX: "none" } });
  expect(stdout).toContain("git can fetch main");
  expect(stdout).not.toContain("not a setting");
  expect(exitCode).toBe(0);
});

test.each([
  ["on: { push: { branches: [main] } }", "git tag $VERSION", "commit"],
  ["on: { push: { tags: ['v*'] } }", "gh release create $TAG", "tag"],
  ["on: { release: { types: [published] } }", "npm publish", "release"],
  ["on: workflow_dispatch", "git tag $VERSION", "release"],
])("a workflow `%s` that runs `%s` gives finish: %s", async (on, run, finish) => {
  const workflow = `${on}\njobs:\n  release:\n    steps:\n      - run: ${run}\n`;
  const { dir } = createProject({ files: { ".github/workflows/release.yml": workflow } });
  const { stdout } = await init(dir);
  expect(loadConfig(dir).repos[0].finish).toBe(finish);
  expect(stdout.includes(".github/workflows/release.yml")).toBe(finish !== "release");
});

test("the links carry the manifest, and the permissions and events that Slipway needs", async () => {
  const { stdout } = await init(tempDir());
  const manifest = linkTo(stdout, "api.slack.com/apps?new_app=1&").searchParams.get("manifest_json");
  expect(JSON.parse(manifest)).toEqual(parse(read(ROOT, "manifest.yml")));
  const { searchParams } = linkTo(stdout, "https://github.com/settings/apps/new?");
  expect(Object.fromEntries(searchParams)).toMatchObject({
    contents: "write",
    workflows: "write",
    pull_requests: "write",
    checks: "read",
  });
  expect(searchParams.getAll("events[]")).toEqual([
    "push",
    "pull_request",
    "issue_comment",
    "check_suite",
    "status",
    "workflow_run",
  ]);

  const enterprise = await init(tempDir(), { GITHUB_API_URL: "https://git.example.com/api/v3" });
  expect(linkTo(enterprise.stdout, "/settings/apps/new").host).toBe("git.example.com");
});

test("it replaces no file, and hides no .yaml behind a .yml", async () => {
  const { dir } = createProject();
  const mine = { "slipway.config.yml": "# mine\n", ".github/slipway.yaml": "# mine\n", ".env.example": "MINE=\n" };
  writeFiles(dir, mine);
  expect((await init(dir)).stdout.match(/^Kept /gm)).toHaveLength(3);
  for (const [path, text] of Object.entries(mine)) expect(read(dir, path)).toBe(text);
  expect(existsSync(join(dir, ".github/slipway.yml"))).toBe(false);
});

test("an origin's password is left out, even before the first commit", async () => {
  const repo = createRepo();
  repo.git("remote", "add", "origin", "https://bot:dummy-password@git.example.com/team/widgets.git");
  const { stdout } = await init(repo.dir);
  const url = "https://git.example.com/team/widgets.git";
  expect(loadConfig(repo.dir).repos).toMatchObject([{ repo: "team/widgets", url }]);
  expect(stdout + read(repo.dir, "slipway.config.yml")).not.toContain("dummy-password");
});

test("outside a repository it writes a form to fill in, and says so", async () => {
  const dir = tempDir();
  const { stdout, exitCode } = await init(dir);
  expect(exitCode).toBe(0);
  expect(stdout).toContain("This folder is not a git repository");
  expect(readdirSync(dir).sort()).toEqual([".env.example", "slipway.config.yml"]);
  expect(loadConfig(dir).repos[0].repo).toBe("YOUR_ORG/YOUR_REPO");
});

test("in the bot's folder it adds repositories, and leaves every other line as it is", async () => {
  const [dir, clone] = [tempDir(), createProject()];
  clone.git("remote", "add", "origin", "https://git.example.com/team/tools.git");
  const add = (...named) => slipway(["init", ...named], { cwd: dir });
  await init(dir);
  await add("acme/widgets");
  expect(loadConfig(dir).repos.map(({ repo }) => repo)).toEqual(["acme/widgets"]);

  const mine =
    "repos:\r\n- repo: acme/widgets # ours\r\n  branch: 1.10\r\n\r\n# For all\r\ndefaults: {channels: [C01]}";
  writeFiles(dir, { "slipway.config.yml": mine });
  const { stdout } = await add("https://github.com/acme/gadgets", clone.dir, "Acme/Widgets");
  expect(stdout).toMatch(/Added acme\/gadgets.*\nAdded team\/tools.*\n.* has Acme\/Widgets already/);
  expect(read(dir, "slipway.config.yml").replace(/- repo: acme\/gadgets.*main\r\n/s, "")).toBe(mine);
  expect(loadConfig(dir).repos.slice(1)).toMatchObject([
    { repo: "acme/gadgets", url: null, channels: ["C01"] },
    { repo: "team/tools", url: "https://git.example.com/team/tools.git" },
  ]);
  expect((await add("gadgets")).stderr).toContain("neither a clone nor the name of a repository");
});

test.each(["DATABASE_URL=postgres://app", "SLACK_BOT_TOKEN=xoxb-dummy"])(
  "nobody is told to replace %s",
  async (line) => {
    const dir = tempDir();
    writeFiles(dir, { ".env": line });
    expect((await slipway(["init", "acme/widgets"], { cwd: dir })).stdout).not.toMatch(/copy .*to \.env/i);
  },
);
