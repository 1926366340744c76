import { describe, expect, test } from "vitest";
import { applyEdit } from "../../src/files/edit.ts";
import { forgottenFiles, usualFiles } from "../../src/files/versions/forgotten.ts";
import { planVersionFiles } from "../../src/files/versions.ts";
import { inEnglish, readLead } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";
import { NO_SETTINGS, releasing, wholeOf } from "./release.ts";

/** Checks that each § in `files` goes from one version to the other and that nothing else changes. Returns warnings. */
async function bump(files, { from = "1.2.0", to = "1.3.0", globs, save = Buffer.from, ...more } = {}) {
  const at = (version) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text.replaceAll("§", version))]));
  const { dir, release } = releasing(at(from), more);
  const settings = { ...NO_SETTINGS, version: { files: globs } };
  const { edits, warnings } = await planVersionFiles(dir, wholeOf(release), settings, "2026-03-04");
  const result = at(from);
  for (const edit of edits) result[edit.path] = applyEdit(result[edit.path], edit);
  const shown = (all) => Object.entries(all).map(([path, bytes]) => [path, bytes.toString("latin1")]);
  expect(shown(result)).toEqual(shown(at(to)));
  return inEnglish(warnings);
}

const locked = (name, version, rest = "") => `[[package]]\nname = "${name}"\nversion = "${version}"\n${rest}\n`;
const pom = (inside) =>
  `<?xml version="1.0"?>\n<project xmlns="x">\n<!-- <version>1.2.0</version> -->${inside}\n</project>\n`;
const parent = (name, version) =>
  `<parent><artifactId>${name}</artifactId><relativePath/><version>${version}</version></parent>`;

const PROJECTS = {
  "setup.cfg with an attribute": {
    "setup.cfg": "[metadata]\nversion = attr: shop.__version__\n",
    "shop/__init__.py": '__version__ = "§"\n',
  },
  "setup.cfg with a file": { "setup.cfg": "[metadata]\nversion = file: shop/V.txt\n", "shop/V.txt": "§\n" },
  "build metadata": { "Cargo.toml": '[package]\nname = "zlob-sys"\nversion = "§+zlob-8.2.0"\n' },
  npm: {
    "package.json": '{\n\t"config": {"version": "1.2.0"},\n\t"a": "\\"version\\": {",\n\t"version" : "§"\n}',
    "package-lock.json": '{"version":"§","packages":{"":{"version":"§"},"node_modules/a":{"version":"1.2.0"}}}\n',
    "examples/package.json": '{"version":"1.2.0"}',
  },
  uv: {
    "pyproject.toml": `[tool.x]\nversion = "1.2.0"\n[project] # ours\nname = "My_App"\nreadme = """\nversion = "1.2.0"\n"""\nversion = '§'\n`,
    "uv.lock": `version = 1\n\n${locked("a", "1.2.0")}${locked("my-app", "§", 'source = { editable = "." }\n')}`,
  },
  poetry: { "pyproject.toml": '[tool.poetry]\nversion = "§"\n\n[tool.poetry.dependencies.a]\nversion = "1.2.0"\n' },
  hatch: {
    "pyproject.toml": '[project]\ndynamic = ["version"]\n[tool.hatch.version]\npath = "a/v.py"\n',
    "a/v.py": '__version__: str = "§"\n',
  },
  setuptools: {
    "pyproject.toml": '[tool.setuptools.dynamic]\nversion = {attr = "a.__version__"}\n',
    "src/a/__init__.py": "__version__ = '§'\n",
  },
  flit: {
    "pyproject.toml": '[build-system]\nrequires = ["flit_core"]\n[project]\nname = "a-b"\n',
    "a_b.py": '__version__ = "§"\n',
  },
  "a Cargo workspace": {
    "Cargo.toml":
      '[workspace.package]\nversion = "§"\n\n[workspace.dependencies]\na = { path = "a", version = "=§" }\nc = { version = "1.2.0" }\n',
    "a/Cargo.toml": '[package]\nname = "a"\nversion.workspace = true\n',
    "b/Cargo.toml":
      '[package]\nname = "b"\nversion = "1.2.0"\n\n[dependencies.x]\npackage = "a"\npath = "../a"\nversion = "§"\n',
    "Cargo.lock":
      locked("a", "0.9.0", 'source = "registry"\n') +
      locked("a", "§") +
      locked("b", "1.2.0", 'dependencies = [\n "a 0.9.0",\n "a §",\n]\n'),
  },
  "Maven modules": {
    "pom.xml": pom(`${parent("theirs", "1.2.0")}<artifactId>top</artifactId>\n<version>\n  §\n</version>`),
    "a/pom.xml": pom(
      `${parent("top", "§")}<artifactId>a</artifactId><dependencies><dependency><version>1.2.0</version></dependency></dependencies>`,
    ),
    "a/b/pom.xml": pom(`${parent("a", "§")}<version>§</version>`),
    "other/pom.xml": pom(parent("theirs", "1.2.0")),
  },
  "a Maven property": {
    "pom.xml": pom(`<version>\${revision}</version><properties><a>1.2.0</a><revision>§</revision></properties>`),
  },
  Gradle: { "gradle.properties": "kotlin.version=1.2.0\n# version=1.2.0\nversion = §\n" },
  ".NET": {
    "src/A/A.csproj":
      "<Project><PropertyGroup><Version>§</Version></PropertyGroup><ItemGroup><PackageReference><Version>1.2.0</Version></PackageReference></ItemGroup></Project>",
    "src/B/B.csproj": "<Project><PropertyGroup><Version>4.0.0</Version></PropertyGroup></Project>",
  },
  Helm: {
    "Chart.yaml": 'dependencies:\n  - name: a\n    version: 1.2.0\nversion: "§" # ours\nappVersion: 1.2.0\n',
    "charts/a/Chart.yaml": "version: 1.2.0\n",
  },
  VERSION: { VERSION: "v§\n" },
};

describe.each(Object.entries(PROJECTS))("in %s", (_, files) => {
  test("only the package's own version changes", async () => expect(await bump(files)).toEqual([]));

  test("a BOM and CRLF make no difference", async () => {
    expect(await bump(files, { save: (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`) })).toEqual([]);
  });
});

test.each([
  ["a private workspace root", '{"private": true, "version": "1.0.0"}', []],
  ["a version that comes from the tag", '{"version": "0.0.0-development"}', []],
  ["a version that is set already", '{"version": "1.3.0"}', []],
  [
    "an unrelated version",
    '{"version": "7.0.0"}',
    ["package.json is left as it is: its version, 7.0.0, does not follow from v1.2.0."],
  ],
])("%s is left alone", async (_, manifest, warnings) =>
  expect(await bump({ "package.json": manifest })).toEqual(warnings),
);

test.each([
  ["pom.xml", pom("<version>§</version>"), { from: "1.2.1-SNAPSHOT" }],
  ["package.json", '{"version":"§"}', { from: "1.3.0-rc.2" }],
  ["package.json", '{"version":"§"}', { from: "1.2.4" }],
  ["package.json", '{"version":"§"}', { from: "0.1.0", previousVersion: null }],
  ["package.json", '{"version":"§"}', { version: "1.3" }],
  ["package.json", '{"version":"§"}', { version: "1.3.0rc1", to: "1.3.0-rc.1" }],
  ["pyproject.toml", '[project]\nversion = "§"', { version: "1.3.0-beta.1", to: "1.3.0b1" }],
  ["gradle.properties", 'version="§"', {}],
  ["VERSION", "§", { tagged: true, to: "1.2.0" }],
])("%s, holding %j, follows %j", async (path, text, options) =>
  expect(await bump({ [path]: text }, options)).toEqual([]),
);

test.each([
  ["Cargo.toml", { "Cargo.toml": '[package\nversion = "1.2.0"\n' }],
  ["package.json", { "package.json": "" }],
  ["pom.xml", { "pom.xml": "<project><name>A & B</name><version>1.2.0</version></project>" }],
  ["package-lock.json", { "package.json": '{"version":"§"}', "package-lock.json": '{"packages":{' }],
  ["uv.lock", { "pyproject.toml": '[project]\nname = "a"\nversion = "§"', "uv.lock": locked("a", "1.2.0", "<<<<") }],
  [
    "a/Cargo.toml",
    {
      "Cargo.toml": '[workspace]\nmembers = ["a"]\npackage.version = "§"\n',
      "a/Cargo.toml": "[package\nversion.workspace = true\n",
      "template/Cargo.toml": "[package]\nname = {{name}}\n",
    },
  ],
])("a version that bad syntax hides in %s is not lost in silence", async (path, files) => {
  const warnings = await bump(files);
  expect(warnings.map((warning) => warning.split(" is not valid ")[0])).toEqual([path]);
});

test.each([
  ["package.json", '{\n  // Ours.\n  "version": "§",\n}'],
  ["pom.xml", `\n${pom("<name>S&oslash;ren 🚀</name><version><!-- 1.2.0 -->§</version>")}`],
  ["Cargo.toml", 'package = { description = "🚀",\n  version = "§" }'],
  ["setup.cfg", "[other]\nversion = 1.2.0\n[metadata]\nversion = § # ours\n[more]\nversion = 1.2.0\n"],
])("%s is bumped though it is written as %j", async (path, text) => expect(await bump({ [path]: text })).toEqual([]));

test("a workspace's package changes with its entry in the root's lockfile", async () => {
  const files = {
    "package.json": '{"version":"1.2.0"}',
    "package-lock.json": '{"version":"1.2.0","packages":{"":{"version":"1.2.0"},"packages/ui":{"version":"§"}}}',
    "packages/ui/package.json": '{"version":"§"}',
  };
  expect(await bump(files, { path: "packages/ui" })).toEqual([]);
});

test("a sibling crate's requirement changes once it no longer admits the version", async () => {
  const sibling = (version) => `[dependencies]\na = { path = "../a", version = "${version}" }\n`;
  const crate = { "a/Cargo.toml": '[package]\nname = "a"\nversion = "§"\n' };
  await bump({ ...crate, "b/Cargo.toml": sibling("1.1") }, { path: "a" });
  const { dir, release } = releasing(
    { "a/Cargo.toml": crate["a/Cargo.toml"].replace("§", "1.2.0"), "b/Cargo.toml": sibling("1.1") },
    { path: "a", version: "2.0.0" },
  );
  expect((await planVersionFiles(dir, wholeOf(release), NO_SETTINGS, "2026-03-04")).edits[1].diff).toContain(
    '+a = { path = "../a", version = "2.0.0" }',
  );
});

test("files named by glob have their whole mentions changed, and those without one are reported", async () => {
  const files = {
    "lib/version.rb": '# Since 1.2.0\nVERSION = "§"\n',
    "lib/skip.rb": 'VERSION = "1.2.0"\n',
    "lib/other.rb": "",
    "README.md": "Install v§, not 11.2.0, 1.2.0.1 or 1.2.0-rc.1. This is §.\n",
    "CHANGELOG.md": "## 1.2.0\n",
    "Cargo.lock": locked("a", "1.2.0"),
    "ui/package.json": '{"dependencies":{"a":"1.2.0"}}',
  };
  expect(
    await bump(files, { globs: ["lib/*.rb", "!lib/skip.rb", "*.{md,lock}", "*/package.json", "absent/*"] }),
  ).toEqual([
    "No file matches absent/* in version.files.",
    "lib/other.rb is named in version.files, but the previous version is not in it.",
  ]);
});

describe("files that the last two release commits changed", () => {
  function history(filesOf) {
    const repo = createRepo();
    for (const version of ["1.0.0", "1.1.0", "1.2.0"]) {
      repo.commit("Work");
      repo.commit("Release", filesOf(version));
      repo.git("tag", "-a", "-m", version, `v${version}`);
    }
    async function warnings(edited, files) {
      repo.commit("Work", files);
      const release = await readLead(repo.dir, { version: "1.3.0" });
      const suspects = (await usualFiles(repo.dir, release)).filter((path) => !edited.includes(path));
      return inEnglish(await forgottenFiles(repo.dir, release, suspects));
    }
    return { warnings };
  }
  const releaseCommit = (version) => ({ VERSION: version, "app.c": version, once: String(version === "1.2.0") });

  test("are named when this release leaves them out", async () => {
    const { warnings } = history(releaseCommit);
    expect(await warnings(["VERSION"])).toEqual([expect.stringContaining("v1.1.0 and v1.2.0 changed app.c, and")]);
    expect(await warnings(["VERSION", "app.c"])).toEqual([]);
    expect(await warnings(["VERSION"], { "app.c": "1.3.0" })).toEqual([]);
  });

  test("do not count when the tags are on ordinary commits", async () => {
    expect(await history((version) => ({ "app.c": version.replaceAll(".", "") })).warnings([])).toEqual([]);
  });
});

test("a named Gemfile.lock has only the gem's own entry bumped, and an unknown lock file is pointed out", async () => {
  const files = {
    "Gemfile.lock": "PATH\n  remote: .\n  specs:\n    shop (§)\n\nGEM\n  specs:\n    zlob (1.2.0)\n",
    "mix.lock": '%{"a": "1.2.0"}\n',
  };
  expect(await bump(files, { globs: ["*.lock"] })).toEqual([expect.stringContaining("mix.lock is in version.files")]);
});

test.each([
  ["1.2.0-rc.1", "rc.1", "1.2.0-rc.2", "1.2.0", "rc.2"],
  ["1.2.0-rc.1", "rc.1", "1.2.0", "1.2.0", ""],
  ["1.2.0", "", "1.3.0-beta.1", "1.3.0", "beta.1"],
  ["1.2.0", "dev", "1.3.0", "1.3.0", "dev"],
])("after %s with the suffix %j, .NET gets %s as %s and %j", async (previousVersion, old, version, prefix, suffix) => {
  const props = (numbers, words) =>
    `<Project><PropertyGroup><VersionPrefix>${numbers}</VersionPrefix><VersionSuffix>${words}</VersionSuffix></PropertyGroup></Project>`;
  const { dir, release } = releasing({ "Directory.Build.props": props("1.2.0", old) }, { version, previousVersion });
  const { edits } = await planVersionFiles(dir, wholeOf(release), NO_SETTINGS, "2026-03-04");
  expect(String(applyEdit(Buffer.from(props("1.2.0", old)), edits[0]))).toBe(props(prefix, suffix));
});
