import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { createRepo, writeFiles } from "../helpers/repo.ts";

/** Three releases. The last is tagged a commit late, and is the first to bump `app.cfg`. */
function released() {
  const repo = createRepo();
  let sections = "";
  function release(version, entry, more) {
    sections = `## ${version} (2020-01-0${version[2]})\n\n- ${entry}\n\n${sections}`.replace("-00", "-09");
    const manifest = JSON.stringify({ name: "widgets", version });
    repo.commit(`Release ${version}`, {
      "package.json": manifest,
      "CHANGELOG.md": `# Changes\n\n${sections}`,
      ...more,
    });
  }
  release("1.0.0", "Start");
  repo.tag("v1.0.0");
  repo.commit("feat: import files (#1)");
  release("1.1.0", "In our own words (#1)");
  repo.tag("v1.1.0");
  repo.commit("fix: keep zeros (#2)", { "app.cfg": "version = 1.1.0\n", "src/zeros.js": "" });
  repo.commit("docs: explain zeros (#3)", { "README.md": "Zeros" });
  release("1.2.0", "Keep zeros (#2)\n- Explain zeros (#3)", { "app.cfg": "version = 1.2.0\n", "notes.txt": "Lunch" });
  repo.commit("ci: mend the upload", { ".github/workflows/up.yml": "" });
  repo.tag("v1.2.0");
  return repo;
}

test("it shows where past releases would have differed, and the settings that it names mend that", async () => {
  const repo = released();
  const state = () => repo.git("for-each-ref") + repo.git("count-objects") + repo.git("status", "--porcelain");
  const before = state();
  const { stdout, exitCode } = await slipway(["prepare", "--check", "2"], { cwd: repo.dir });
  expect([exitCode, state()]).toEqual([1, before]);
  expect(stdout).toMatch(/^v1\.2\.0: differs[\s\S]*^v1\.1\.0: same[\s\S]*^1 of 2 releases came out the same/m);
  expect(stdout).toMatch(/app\.cfg: Slipway would have left it alone\.\n +yours +version = 1\.2\.0/);
  expect(stdout).toContain("Unasked, Slipway would have chosen v1.1.1.");
  expect(stdout).toContain("Other work in your release commit: notes.txt");

  const settings = [...stdout.matchAll(/^ +setting +(.*)/gm)].map(([, line]) => line);
  expect(settings).toEqual(["changes: { include: [documentation] }", "version: { files: [app.cfg] }"]);
  writeFiles(repo.dir, { ".github/slipway.yml": settings.join("\n") });
  const again = await slipway(["prepare", "--check", "1", "--json"], { cwd: repo.dir });
  expect([again.exitCode, again.json]).toMatchObject([0, [{ tags: ["v1.2.0"], differences: [] }]]);
});

test("a release that was only a tag is compared with no edits at all", async () => {
  const repo = createRepo();
  for (const tag of ["v1.0.0", "v1.0.1"]) {
    repo.commit("fix: mend it");
    repo.tag(tag);
  }
  const { json } = await slipway(["prepare", "--check", "1", "--json"], { cwd: repo.dir });
  expect(json[0].differences).toMatchObject([{ path: "CHANGELOG.md", mend: "changelog: false" }]);
});

test.each([
  [["--check", "0"], "from 1 up"],
  [["--check", "2", "--write"], "cannot be used with"],
  [["--check", "2"], "has no tagged release"],
])("%j is refused where nothing was released", async (args, said) => {
  const repo = createRepo();
  repo.commit("Start");
  const { stderr, exitCode } = await slipway(["prepare", ...args], { cwd: repo.dir });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(said)]);
});

test("a committed bundle is one difference", async () => {
  const repo = createRepo();
  for (const version of ["1.0.0", "1.0.1"]) {
    repo.commit("fix: mend it");
    const built = ["a", "b", "c"].map((name) => [`dist/${name}.js`, version === "1.0.0" ? "old()" : "mended()"]);
    repo.commit(version, {
      "package.json": JSON.stringify({ name: "widgets", version }),
      ...Object.fromEntries(built),
    });
    repo.tag(`v${version}`);
  }
  const { stdout } = await slipway(["prepare", "--check", "1"], { cwd: repo.dir });
  expect(stdout.match(/.*dist\/.*/g)).toEqual(["  Slipway would not have built dist/a.js, dist/b.js and 1 more."]);
});

test("the release commit is the one that ends a development version, and its lock file may update others", async () => {
  const repo = createRepo();
  const lock = (own, other) =>
    `[[package]]\nname = "other"\nversion = "${other}"\n\n[[package]]\nname = "widgets"\nversion = "${own}"\nsource = { editable = "." }\n`;
  const at = (version, other = "7.0.0") => ({
    "pyproject.toml": `[project]\nname = "widgets"\nversion = "${version}"\n`,
    "uv.lock": lock(version, other),
  });
  repo.commit("Start", { ...at("1.0.0"), ".github/slipway.yml": "changelog: false\n" });
  repo.tag("1.0.0");
  repo.commit("Start 1.0.1", at("1.0.1.dev0"));
  repo.commit("fix: mend it", { "widgets.py": '"""\n.. versionchanged:: 1.0.1\n"""\n' });
  repo.commit("Release 1.0.1", at("1.0.1", "7.1.0"));
  repo.tag("1.0.1");
  const { json } = await slipway(["prepare", "--check", "1", "--json"], { cwd: repo.dir });
  expect(json).toMatchObject([{ same: ["pyproject.toml", "uv.lock"], unrelated: [], differences: [] }]);
});

test("today's date is not held against a past calendar version", async () => {
  const repo = createRepo();
  for (const tag of ["2019.1.0", "2020.1.0"]) {
    repo.commit("fix: mend it");
    repo.tag(tag);
  }
  const { stdout } = await slipway(["prepare", "--check", "1"], { cwd: repo.dir });
  expect([/Unasked/.test(stdout), /their choice is not compared/.test(stdout)]).toEqual([false, true]);
});
