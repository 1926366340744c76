import { expect, test } from "vitest";
import { editTomlLock } from "../../src/packages/locks/toml.ts";
import { readManifest } from "../../src/packages/manifest.ts";
import { membersOf } from "../../src/packages/workspace.ts";

test.each([
  ["package.json", '{"author": {"name": "x"}, "name": "a", "version": "1.2.0"}', "a"],
  ["Cargo.toml", "[[bin]]\nname = 'x'\n[package]\n'name' = 'a'\nversion = '''1.2.0'''", "a"],
  ["pyproject.toml", '[tool]\r\npoetry.name = "a"\r\npoetry.version = "1.2.0"\r\n', "a"],
  ["pom.xml", "<project>\r\n<artifactId>a</artifactId>\r\n<version><![CDATA[1.2.0]]></version></project>", "a"],
  ["Chart.yaml", "description: |\r\n  version: 9\r\n'version': '1.2.0'\r\n", null],
])("%s gives its name, and the place of its version", async (path, text, name) => {
  const versions = [{ at: text.indexOf("1.2.0"), value: "1.2.0" }];
  expect(await readManifest(path, text)).toMatchObject({ name, versions, problem: null });
});

test("a Go module's name has no major version or comment", async () => {
  expect((await readManifest("go.mod", "module example.test/a/v2 // ours\n")).name).toBe("example.test/a");
});

test("a version that is spelled with an escape has no place to splice", async () => {
  expect((await readManifest("package.json", String.raw`{"version": "1\u002e2.0"}`)).versions).toEqual([]);
});

test.each([
  ["package.json", "{ name", "not valid JSON ("],
  ["Cargo.toml", "[package]\nname = a", "not valid TOML (line 2: "],
  ["pom.xml", "<project>\n</other>", "not valid XML (line 2: "],
  ["Chart.yaml", "a: 1\na: 2", "not valid YAML (line 2: "],
])("a broken %s says what is wrong", async (path, text, start) => {
  expect((await readManifest(path, text)).problem).toContain(start);
});

test("a crate's dependencies are found in every table and spelling", async () => {
  const text = `[dependencies]\na = "1"\nb.path = "b"\nb.version = "=2"\n[target.'cfg(unix)'.dev-dependencies.x]\npackage = "c"`;
  expect((await readManifest("Cargo.toml", text)).dependencies).toEqual([
    { name: "a", kind: "runtime", requirement: { at: text.indexOf("1"), value: "1" }, isLocal: false },
    { name: "b", kind: "runtime", requirement: { at: text.indexOf("=2"), value: "=2" }, isLocal: true },
    { name: "c", kind: "dev", requirement: null, isLocal: false },
  ]);
});

test.each([
  ["pyproject.toml", "[project]\nkeywords = ['x']\ndependencies = ['a>=1']\n[dependency-groups]\ndev = ['b[c]']"],
  ["pyproject.toml", "[tool.poetry.dependencies]\na = '^1'\n[tool.poetry.group.dev.dependencies.b]\nversion = '1'"],
  ["requirements.txt", "# x\n-r x.txt\na==1\nb ; python_version < '4'\n"],
])("%s names Python's dependencies in %j", async (path, text) => {
  expect((await readManifest(path, text)).dependencies.map(({ name }) => name)).toEqual(["a", "b"]);
});

test.each([
  ["package.json", '{"workspaces": {"packages": ["p/*", "!p/old"]}}', "package.json"],
  ["pnpm-workspace.yaml", "packages: [p/*, '!p/old']", "package.json"],
  ["Cargo.toml", '[workspace]\nmembers = ["p/*"]\nexclude = ["p/old"]', "Cargo.toml"],
])("%s gives its workspace's members", async (path, text, name) => {
  const paths = ["top/p/a", "top/p/old", "p/a"].map((folder) => `${folder}/${name}`);
  expect(membersOf([await readManifest(`top/${path}`, text)], name, paths)).toEqual([`top/p/a/${name}`]);
});

test("only the wanted tables of a lock file are parsed", async () => {
  const text = '[[package]]\nname = "x"\nnot TOML\n\n[[package]]\nname = "a"\nversion = "1.2.0"\n';
  const splices = [{ at: text.indexOf("1.2.0"), value: "1.2.0", text: "1.3.0" }];
  expect(await editTomlLock(text, new Map([["a", { to: "1.3.0" }]]))).toEqual({ splices, problem: null });
});
