import { expect, test } from "vitest";
import { readManifest } from "../../src/packages/manifest.ts";
import { readWorkspace } from "../../src/packages/workspace.ts";

const pom = (name: string, rest: string): string => `<project><artifactId>${name}</artifactId>${rest}</project>`;
const PARENT = "<parent><artifactId>top</artifactId><version>1.0.0</version></parent>";

test.each<[string, Record<string, string>, string[]]>([
  ["one package", { "package.json": '{"name": "top"}', "fixture/package.json": "{}" }, []],
  [
    "pnpm",
    {
      "pnpm-workspace.yaml": "packages: ['p/**']",
      "p/a/package.json": '{"name": "a", "version": "1.0.0"}',
      "p/a/node_modules/x/package.json": "{}",
    },
    ["p/a a 1.0.0"],
  ],
  [
    "Cargo",
    {
      "Cargo.toml": '[workspace]\npackage.version = "1.0.0"\n[dependencies]\na.path = "a"',
      "a/Cargo.toml": '[package]\nname = "a"\nversion.workspace = true',
    },
    [" null null", "a a 1.0.0"],
  ],
  [
    "uv",
    {
      "pyproject.toml": '[tool.uv.workspace]\nmembers = ["p/*"]\nexclude = ["p/b"]',
      "p/a/pyproject.toml": '[project]\nname = "a"\nversion = "1.0"',
      "p/b/pyproject.toml": "",
    },
    [" null null", "p/a a 1.0"],
  ],
  [
    "Maven",
    {
      "pom.xml": pom("top", "<version>1.0.0</version><modules><module>a</module></modules>"),
      "a/pom.xml": pom("a", `${PARENT}<modules><module>b</module></modules>`),
      "a/b/pom.xml": pom("b", PARENT),
    },
    [" top 1.0.0", "a a 1.0.0", "a/b b 1.0.0"],
  ],
  [
    "Go",
    { "go.mod": "module x.test/top", "a/go.mod": "module x.test/top/a/v2", "testdata/go.mod": "module t" },
    [" x.test/top null", "a x.test/top/a null"],
  ],
])("the members of %s", async (_, files, expected) => {
  const members = await readWorkspace(Object.keys(files), async (paths) =>
    paths.map((path) => ({ path, text: files[path] ?? "" })),
  );
  expect(members.map(({ path, name, version }) => `${path} ${name} ${version}`)).toEqual(expected);
});

test.each([
  ["package.json", '{"peerDependencies": {"a": "workspace:^1.2.0"}}', "peer", "workspace:^1.2.0", false],
  ["Cargo.toml", '[workspace.dependencies]\na = { path = "a", version = "1.2" }', "shared", "1.2", true],
  [
    "pyproject.toml",
    "[project.optional-dependencies]\nx = [\"a[b] >=1.2, <2 ; os_name == 'nt'\"]\n[tool.uv.sources]\nA.workspace = true",
    "optional",
    ">=1.2, <2",
    true,
  ],
  ["go.mod", "require (\r\n\ta/v2 v2.1.0 // indirect\r\n)\r\nreplace a/v2 => ../\r\n", "runtime", "v2.1.0", true],
  [
    "pom.xml",
    pom(
      "top",
      "<dependencies><dependency><artifactId>a</artifactId><version>1.2</version><scope>test</scope></dependency></dependencies>",
    ),
    "dev",
    "1.2",
    false,
  ],
])("a dependency in %s has its kind and the place of its requirement", async (path, text, kind, value, isLocal) => {
  const requirement = { at: text.indexOf(value), value };
  expect((await readManifest(path, text)).dependencies).toEqual([{ name: "a", kind, requirement, isLocal }]);
});
