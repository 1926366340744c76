import { describe, expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { createRepo, tempDir } from "../helpers/repo.ts";
import { lines, npm } from "./compare.ts";

const exporting = (...names) => lines(...names.map((name) => `export function ${name}() {}`));
const index = (...names) => ({ "src/index.ts": exporting(...names) });
const api = (repo, ...args) => slipway(["api", ...args], { cwd: repo.dir });

function released(files) {
  const repo = createRepo();
  repo.commit("Start", { "package.json": npm(), ...files });
  repo.tag("v1.0.0");
  return repo;
}

/** The change of each break, by its name. */
async function traced(repo, ...args) {
  const { removed, changed } = (await api(repo, "--json", ...args)).json;
  return Object.fromEntries([...removed, ...changed].map(({ name, change }) => [name, change]));
}

describe("the command", () => {
  test("prints what changed since the last release, and exits with 1 for a break", async () => {
    const repo = released({ "src/index.ts": lines("export class Pool { end() {} }", "export function connect() {}") });
    repo.commit("Tidy up (#12)", index("connect", "listen"));
    repo.commit("Take a port (#13)", {
      "src/index.ts": `export function connect(port: number) {}\n${exporting("listen")}`,
    });

    const [json, text] = await Promise.all([api(repo, "--json"), api(repo)]);
    const file = "src/index.ts";
    expect(json.json).toEqual({
      removed: [{ name: "Pool", file, change: "#12", members: ["Pool.end"] }],
      changed: [{ name: "connect", file, change: "#13", how: "requires `port`" }],
      added: [{ name: "listen", file }],
      unseen: [],
    });
    expect(text.stdout).toContain("Public API since v1.0.0: 1 removed, 1 changed, 1 added.");
    expect(text.stdout).toContain("connect requires `port` (src/index.ts, #13)");
    expect([json.exitCode, text.exitCode]).toEqual([1, 1]);
  });

  test("exits with 0 for additions, and takes its range from --from and --to", async () => {
    const repo = released(index("a"));
    const grown = repo.commit("Add b", index("a", "b"));
    repo.commit("Take b back", index("a"));
    const runs = await Promise.all([api(repo), api(repo, "--to", grown), api(repo, "--from", grown)]);
    expect(runs.map(({ exitCode, stdout }) => [exitCode, stdout.split("\n")[0]])).toEqual([
      [0, "Public API since v1.0.0: No name or parameter has changed."],
      [0, "Public API since v1.0.0: 1 added."],
      [1, `Public API since ${grown.slice(0, 7)}: 1 removed.`],
    ]);
  });

  test("says why nothing was compared", async () => {
    const first = createRepo();
    first.commit("Start", { "package.json": npm(), ...index("a") });
    const application = released({ "package.json": npm({ private: true }), ...index("a", "b") });
    application.commit("Drop b", index("a"));
    const off = released(index("a", "b"));
    off.commit("Drop b", { ...index("a"), ".github/slipway.yml": "api: false\n" });
    const runs = await Promise.all([api(first), api(application, "--json"), api(off, "--json")]);
    expect(runs[0].stdout).toBe("Nothing was compared.\nThere is no earlier release to compare with.");
    expect(runs[1].json).toEqual({ removed: [], changed: [], added: [], unseen: [expect.stringContaining("private")] });
    expect(runs[2]).toMatchObject({ stdout: "null", stderr: expect.stringContaining("`api: false`") });
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  });

  test("bad input exits with 2, and names its cause", async () => {
    const repo = released(index("a"));
    const shallow = tempDir();
    repo.git("clone", "-q", "--depth=1", `file://${repo.dir}`, shallow);
    const cases = [
      [["--from", "v9"], 'no branch, tag or commit "v9"'],
      [["--from", "v1.0.0", "--path", "nowhere"], 'no folder or package "nowhere"'],
      [["--repo", tempDir()], "cannot be read as a git repository"],
      [["--repo", shallow], "git fetch --unshallow"],
    ];
    for (const [args, cause] of cases)
      expect(await api(repo, ...args)).toMatchObject({
        exitCode: 2,
        stdout: "",
        stderr: expect.stringContaining(cause),
      });
  });
});

describe("a break is traced", () => {
  test("to the squashed change that made it, not to others that mention the name", async () => {
    const repo = released({
      "src/index.ts": 'export { a, b, c } from "./all";',
      "src/all.ts": exporting("a", "b", "c"),
    });
    repo.commit("Move the code (#1)", {
      "src/index.ts": 'export { a, b, c } from "./core";',
      "src/all.ts": null,
      "src/core.ts": exporting("a", "b", "c"),
    });
    repo.commit("Stop exporting b (#2)", { "src/index.ts": 'export { a, c } from "./core";' });
    repo.commit("Delete dead code (#3)", { "src/core.ts": exporting("a", "c") });
    const direct = repo.commit("Stop exporting c", { "src/index.ts": 'export { a } from "./core";' });
    expect(await traced(repo)).toEqual({ b: "#2", c: direct.slice(0, 7) });
  });

  test("to a merged pull request, also one that came by way of another branch", async () => {
    const repo = released(index("a", "b", "c"));
    const merge = (number, ...names) => {
      repo.git("checkout", "-qb", `topic-${number}`);
      repo.commit("Prepare");
      repo.commit("Simplify", index(...names));
      repo.git("checkout", "-q", "-");
      repo.git("merge", "-q", "--no-ff", "-m", `Merge pull request #${number} from acme/topic\n\nSimplify`, "-");
    };
    merge(5, "a", "c");
    repo.git("checkout", "-qb", "develop");
    merge(6, "a", "c", "d");
    merge(7, "a", "d");
    repo.git("checkout", "-q", "main");
    repo.git("merge", "-q", "--no-ff", "-m", "Merge branch 'develop'", "develop");
    expect(await traced(repo)).toEqual({ b: "#5", c: "#7" });
  });

  test("to the last removal of a name that came back in between, and not at all if it stayed", async () => {
    const repo = released(index("a", "b", "c"));
    repo.commit("Drop b and c (#1)", index("a"));
    for (const number of [2, 3, 4]) repo.commit(`Other work (#${number})`);
    repo.commit("Restore b and c (#5)", index("a", "b", "c"));
    repo.commit("Drop b for good (#6)", index("a", "c"));
    expect(await traced(repo)).toEqual({ b: "#6" });
  });

  test("past a commit that does not parse", async () => {
    const repo = released(index("a", "b"));
    repo.commit("Break the manifest (#1)", { "package.json": "{" });
    repo.commit("Mend it (#2)", { "package.json": npm() });
    repo.commit("Drop b (#3)", index("a"));
    expect(await traced(repo)).toEqual({ b: "#3" });
  });

  test("also while the package was marked private between releases", async () => {
    const crate = (line) => ({ "Cargo.toml": lines("[package]", 'name = "kit"', line) });
    const repo = released({ ...index("a", "b"), ...crate(""), "src/lib.rs": "pub fn a() {} pub fn b() {}" });
    repo.commit("Start on 2.0 (#1)", { "package.json": npm({ private: true }), ...crate("publish = false") });
    repo.commit("Drop b (#2)", { ...index("a"), "src/lib.rs": "pub fn a() {}" });
    repo.commit("Get ready (#3)", { "package.json": npm(), ...crate("") });
    expect(await traced(repo)).toEqual({ b: "#2", "kit::b": "#2" });
  });

  test("to no change, when the name was only ever on the earlier release's branch", async () => {
    const repo = released(index("a", "b"));
    repo.git("checkout", "-qb", "1.x");
    repo.commit("Add a stopgap (#1)", index("a", "b", "stopgap"));
    repo.tag("v1.0.1");
    repo.git("checkout", "-q", "main");
    repo.commit("Drop b (#2)", index("a"));
    expect(await traced(repo, "--from", "v1.0.1")).toEqual({ b: "#2", stopgap: null });
  });
});

describe("in a workspace", () => {
  const source = (name, ...names) => ({ [`packages/${name}/src/index.ts`]: exporting(...names) });
  const member = (name, fields) => ({
    [`packages/${name}/package.json`]: npm({ name, ...fields }),
    ...source(name, "kept", `${name}Old`, `${name}Older`),
  });
  function workspace(uiVersion) {
    const repo = createRepo();
    repo.commit("Start", {
      "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
      ...{ ...member("core"), ...member("ui", { version: uiVersion }), ...member("site", { private: true }) },
    });
    return repo;
  }

  test("each package is compared with its own last release", async () => {
    const repo = workspace("3.0.0");
    repo.tag("core@1.0.0");
    repo.commit("Trim both (#1)", { ...source("core", "kept", "coreOld"), ...source("ui", "kept", "uiOld") });
    repo.tag("ui@3.0.0");
    repo.commit("Trim more (#2)", { ...source("ui", "kept"), ...source("site", "kept") });
    expect(await traced(repo)).toEqual({ coreOlder: "#1", uiOld: "#2" });
    expect(await traced(repo, "--path", "ui")).toEqual({ uiOld: "#2" });
    expect(await traced(repo, "--from", "core@1.0.0")).toEqual({ coreOlder: "#1" });
  });

  test("a release's tag stands for the packages that it released, and any other ref for all", async () => {
    const repo = workspace("0.2.0");
    repo.tag("v1.0.0");
    repo.tag("ui@0.2.0");
    repo.commit("Trim both (#1)", { ...source("core", "kept", "coreOld"), ...source("ui", "kept", "uiOld") });
    expect(await traced(repo, "--from", "v1.0.0")).toEqual({ coreOlder: "#1" });
    expect(await traced(repo, "--from", "HEAD~")).toEqual({ coreOlder: "#1", uiOlder: "#1" });
  });
});
