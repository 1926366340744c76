import { describe, expect, test } from "vitest";
import { applyEdit } from "../../src/files/edit.ts";
import { planVersionFiles } from "../../src/files/versions.ts";
import { inEnglish } from "../helpers/release.ts";
import { NO_SETTINGS, releaseOf, releasing, wholeOf } from "./release.ts";

/** Checks that each `«before→after»` in `files` is made, and nothing else. Takes new versions by folder; gives warnings. */
async function follow(files, versions, { save = (text) => text, previousVersion = "1.2.0" } = {}) {
  const side = (group) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, save(text.replace(/«(.*?)→(.*?)»/g, group))]),
    );
  const result = side("$1");
  const { dir, release } = releasing(result);
  const packages = Object.entries(versions).map(([path, version]) =>
    releaseOf({ path, version, previousVersion, commit: release.commit }),
  );
  const settings = { ...NO_SETTINGS, version: { learn: false } };
  const { edits, warnings } = await planVersionFiles(dir, { ...release, packages }, settings, "2026-03-04");
  for (const edit of edits) result[edit.path] = applyEdit(Buffer.from(result[edit.path]), edit).toString();
  expect(result).toEqual(side("$2"));
  return inEnglish(warnings);
}

const json = (value) => JSON.stringify(value, null, 2);
const ROOT = { "package.json": json({ private: true, workspaces: ["p/*"] }) };
const member = (name, version, more = {}) => ({ [`p/${name}/package.json`]: json({ name, version, ...more }) });
const A = member("a", "«1.2.0→2.0.0»");
const RANGE = "«^1.2.0→^2.0.0»";

const WORKSPACES = {
  npm: {
    ...ROOT,
    ...A,
    ...member("b", "1.2.0", { devDependencies: { a: RANGE, other: "^1.2.0" } }),
    ...member("old", "1.0.0", { dependencies: { a: "^0.9.0" } }),
    "example/package.json": json({ dependencies: { a: "^1.2.0" } }),
    "package-lock.json": json({
      lockfileVersion: 2,
      packages: {
        "node_modules/other": { version: "1.2.0", dependencies: { a: "^1.2.0" } },
        "p/a": { version: "«1.2.0→2.0.0»" },
        "p/b": { version: "1.2.0", devDependencies: { a: RANGE, other: "^1.2.0" } },
      },
      dependencies: { b: { version: "file:p/b", requires: { a: RANGE } } },
    }),
  },
  pnpm: {
    "pnpm-workspace.yaml": "packages: [p/*]\n",
    ...A,
    ...member("b", "1.0.0", { dependencies: { a: `workspace:${RANGE}` } }),
    ...member("c", "1.0.0", { peerDependencies: { a: `workspace:${RANGE}` } }),
    "pnpm-lock.yaml": `lockfileVersion: '9.0'\n\nimporters:\n\n${["b", "c"]
      .map(
        (name) =>
          `  p/${name}:\n    dependencies:\n      a:\n        specifier: workspace:${RANGE}\n        version: link:../a\n\n`,
      )
      .join("")}packages:\n  not: [parsed\n`,
  },
  Bun: {
    "package.json": json({ workspaces: ["p/*"], devDependencies: { a: RANGE } }),
    ...A,
    ...member("b", "1.2.0", { dependencies: { a: `workspace:${RANGE}` }, peerDependencies: { a: RANGE } }),
    "bun.lock": `{
  "workspaces": {
    "": { "devDependencies": { "a": "${RANGE}", }, },
    "p/a": { "name": "a", "version": "«1.2.0→2.0.0»", },
    "p/b": {
      "version": "1.2.0",
      "dependencies": { "a": "workspace:${RANGE}", },
      "peerDependencies": { "a": "${RANGE}", },
    },
  },
  "packages": {
    "a": ["a@workspace:p/a"],
    "b": ["b@workspace:p/b", { "dependencies": { "a": "workspace:${RANGE}" } }],
    "other": ["other@1.2.0", "", { "dependencies": { "a": "^1.2.0" } }, "sha512-"],
  }
}`,
  },
  Yarn: {
    ...ROOT,
    ...A,
    ...member("b", "1.0.0", { devDependencies: { a: RANGE }, peerDependencies: { a: RANGE } }),
    ...member("c", "1.0.0", { dependencies: { a: "workspace:^" } }),
    "yarn.lock": `__metadata:
  version: 8

"a@npm:${RANGE}, a@workspace:^, a@workspace:p/a":
  resolution: "a@workspace:p/a"

"b@workspace:p/b":
  resolution: "b@workspace:p/b"
  dependencies:
    a: "npm:${RANGE}"
  peerDependencies:
    a: ${RANGE}
`,
  },
  Cargo: {
    "Cargo.toml":
      '[workspace]\nmembers = ["p/*"]\n[workspace.dependencies]\na = { path = "p/a", version = "«1.1→2.0.0»" }\n',
    "p/a/Cargo.toml": '[package]\nname = "a"\nversion = "«1.2.0→2.0.0»"\n',
    "p/b/Cargo.toml":
      '[dependencies]\na.workspace = true\n[dev-dependencies]\nold = { package = "a", version = "1.2.0" }\n',
    "fixture/Cargo.toml": '[dependencies]\na = { path = "a", version = "0.1.0" }\n',
    "fuzz/Cargo.toml": '[workspace]\n[dependencies]\na = { path = "../p/a" }\n',
    "stale/Cargo.toml": '[workspace]\n[dependencies]\na = { path = "../p/a" }\n',
    "stale/Cargo.lock": '[[package]]\nname = "a"\nversion = "1.0.0"\n',
    "fuzz/Cargo.lock": '[[package]]\nname = "a"\nversion = "«1.2.0→2.0.0»"\n',
    "Cargo.lock": '[[package]]\nname = "a"\nversion = "«1.2.0→2.0.0»"\n',
  },
  uv: {
    "pyproject.toml":
      '[project]\ndependencies = ["My_A[x]==«1.2.0→2.0.0»; os_name == \'nt\'"]\n[tool.uv.workspace]\nmembers = ["p/*"]\n',
    "p/a/pyproject.toml": '[project]\nname = "my-a"\nversion = "«1.2.0→2.0.0»"\n',
    "p/b/pyproject.toml":
      '[project]\ndependencies = ["my-a~=«1.1→2.0.0»"]\n[dependency-groups]\ndev = ["my-a>=1.0", "my-a"]\n',
    "uv.lock": '[[package]]\nname = "my-a"\nversion = "«1.2.0→2.0.0»"\nsource = { editable = "p/a" }\n',
  },
  Maven: {
    "p/a/pom.xml": "<project><groupId>g</groupId><artifactId>a</artifactId><version>«1.2.0→2.0.0»</version></project>",
    "p/b/pom.xml": `<project><dependencies>
      <dependency><groupId>g</groupId><artifactId>a</artifactId><version>«1.2.0→2.0.0»</version></dependency>
      <dependency><groupId>g</groupId><artifactId>a</artifactId><version>[«1.2.0→2.0.0»]</version></dependency>
      <dependency><groupId>theirs</groupId><artifactId>a</artifactId><version>1.2.0</version></dependency>
    </dependencies></project>`,
    "pom.xml":
      "<project><artifactId>top</artifactId><properties><a>«1.2.0→2.0.0»</a><z>1.2.0</z></properties></project>",
    "p/c/pom.xml": `<project><parent><artifactId>top</artifactId></parent><dependencies>
      <dependency><groupId>g</groupId><artifactId>a</artifactId><version>\${a}</version></dependency>
    </dependencies></project>`,
  },
};

describe.each(Object.entries(WORKSPACES))("with %s", (_, files) => {
  test("ranges and lock files follow a package", async () =>
    expect(await follow(files, { "p/a": "2.0.0" })).toEqual([]));

  test("a BOM and CRLF make no difference", async () => {
    const save = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    expect(await follow(files, { "p/a": "2.0.0" }, { save })).toEqual([]);
  });
});

test("a range that still holds follows only if it named the old version, and is no peer's", async () => {
  const ranges = [
    "~«1.2.0→1.2.1»",
    "«1.2.0→1.2.1»",
    "workspace:>=«1.2.0→1.2.1»",
    "^1.1.0",
    "1.x",
    "*",
    "workspace:*",
    "file:../a",
  ];
  const files = {
    ...ROOT,
    ...member("a", "«1.2.0→1.2.1»"),
    ...member("peer", "1.0.0", { peerDependencies: { a: "^1.2.0" } }),
    ...Object.assign({}, ...ranges.map((a, i) => member(`b${i}`, "1.0.0", { dependencies: { a } }))),
  };
  expect(await follow(files, { "p/a": "1.2.1" })).toEqual([]);
});

describe("a range that still holds follows the sibling's last release", () => {
  const crates = (version, ranges) => ({
    "Cargo.toml": '[workspace]\nmembers = ["*"]\n',
    "a/Cargo.toml": `[package]\nname = "a"\nversion = "${version}"\n`,
    ...Object.fromEntries(
      ranges.map((range, at) => [`b${at}/Cargo.toml`, `[dependencies]\na = { path = "../a", version = "${range}" }\n`]),
    ),
  });

  test.each([
    ["which raised it", ["1.2.0", "1.0.0"], ["1.2.0", "1.0.0"], "1.3.0", ["b0"]],
    ["which left it, though it was raised later", ["1.0.0", "1.2.0"], ["1.2.0", "1.2.0"], "1.3.0", ["b1"]],
    ["which passed over another", ["1.2.0", "1.1.0"], ["1.2.0", "1.1.0"], "1.3.0", []],
    ["unlike one that is outgrown", ["1.1.0", "1.1.0"], ["1.2.0", "1.1.0"], "2.0.0", ["b0", "b1"]],
  ])("%s", async (_, then, now, version, raised) => {
    const { dir, commit, release: last } = releasing(crates("1.2.0", then));
    const more = { path: "a", version, previousCommit: last.commit, beforePrevious: { version: "1.1.0" } };
    const release = wholeOf(releaseOf({ ...more, commit: commit("Work", crates("1.2.0", now)) }));
    const { edits } = await planVersionFiles(dir, release, { ...NO_SETTINGS, version: { learn: false } }, "2026-03-04");
    expect(edits.map(({ path }) => path)).toEqual(["a", ...raised].map((name) => `${name}/Cargo.toml`));
  });

  test("and the one before it", async () => {
    const { dir, commit, release: before } = releasing(crates("1.1.0", ["1.0.0", "1.1.0"]));
    const last = commit("Release", crates("1.2.0", ["1.2.0", "1.2.0"]));
    const beforePrevious = { version: "1.1.0", commit: before.commit };
    const release = wholeOf(releaseOf({ path: "a", commit: last, previousCommit: last, beforePrevious }));
    const { edits } = await planVersionFiles(dir, release, { ...NO_SETTINGS, version: { learn: false } }, "2026-03-04");
    expect(edits.map(({ path }) => path)).toEqual(["a/Cargo.toml", "b1/Cargo.toml"]);
  });
});

test("an outgrown range with two ends is left to its maintainers, who are told", async () => {
  const files = { ...ROOT, ...A, ...member("b", "1.0.0", { dependencies: { a: ">=1.0.0 <2" } }) };
  expect(await follow(files, { "p/a": "2.0.0" })).toEqual([
    expect.stringContaining("p/b/package.json asks for a >=1.0.0 <2, which does not admit 2.0.0."),
  ]);
});

test("a sibling that pnpm takes from the registry keeps its range", async () => {
  const files = {
    ...ROOT,
    ...A,
    ...member("b", "1.0.0", { dependencies: { a: "^1.2.0" } }),
    "pnpm-lock.yaml": "importers:\n  p/b:\n    dependencies:\n      a: {specifier: ^1.2.0, version: 1.2.0}\n",
  };
  expect(await follow(files, { "p/a": "2.0.0" })).toEqual([expect.stringContaining("takes a from the registry")]);
});

test("a sibling that Bun takes from the registry keeps its range, and a broken bun.lock is reported", async () => {
  const files = { ...ROOT, ...A, ...member("b", "1.0.0", { dependencies: { a: "^1.2.0" } }) };
  const lock = json({
    workspaces: { "p/b": { dependencies: { a: "^1.2.0" } } },
    packages: { a: ["a@workspace:p/a"], "b/a": ["a@1.2.0", "", {}, "sha512-"] },
  });
  expect(await follow({ ...files, "bun.lock": lock }, { "p/a": "2.0.0" })).toEqual([
    expect.stringContaining("bun.lock takes a from the registry"),
  ]);
  expect(await follow({ ...ROOT, ...A, "bun.lock": "{\n<<<<<<< HEAD\n}" }, { "p/a": "2.0.0" })).toEqual([
    expect.stringMatching(/bun\.lock.*not valid JSON \(line 2/),
  ]);
});

test("yarn.lock keeps a descriptor that a published package still asks for", async () => {
  const files = {
    ...ROOT,
    ...member("a", "«1.2.0→1.3.0»"),
    ...member("b", "1.0.0", { dependencies: { a: "^«1.2.0→1.3.0»" } }),
    "yarn.lock": `__metadata:\n  version: 6\n
"a@^1.2.0, «→a@^1.3.0, »a@workspace:p/a":\n  resolution: "a@workspace:p/a"\n
"b@workspace:p/b":\n  resolution: "b@workspace:p/b"\n  dependencies:\n    a: ^«1.2.0→1.3.0»\n
"plugin@npm:1.0.0":\n  dependencies:\n    a: ^1.2.0\n`,
  };
  expect(await follow(files, { "p/a": "1.3.0" })).toEqual([]);
});

describe("under changesets", () => {
  const RAISED = "«^1.0.0→^1.2.1»";
  const workspace = (config, needs) => ({
    ...ROOT,
    ".changeset/config.json": json(config),
    ...member("a", "«1.2.0→1.2.1»"),
    ...member("b", "«1.2.0→1.3.0»", needs),
  });
  const release = (files) => follow(files, { "p/a": "1.2.1", "p/b": "1.3.0" });
  const peersOnlyIfOutgrown = {
    ___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH: { onlyUpdatePeerDependentsWhenOutOfRange: true },
  };

  test.each([
    [{}, { dependencies: { a: `workspace:${RAISED}` }, peerDependencies: { a: RAISED }, devDependencies: { a: "*" } }],
    [
      { updateInternalDependencies: "minor" },
      { dependencies: { a: "^1.2.0" }, devDependencies: { a: "«1.2.0→1.2.1»" } },
    ],
    [peersOnlyIfOutgrown, { peerDependencies: { a: "^1.0.0" }, devDependencies: { a: RAISED } }],
    [
      { bumpVersionsWithWorkspaceProtocolOnly: true },
      { dependencies: { a: "1.2.0" }, devDependencies: { a: `workspace:${RAISED}` } },
    ],
  ])("a released package's ranges follow %j", async (config, needs) =>
    expect(await release(workspace(config, needs))).toEqual([]),
  );

  test.each([
    ["^2.29.6", RAISED],
    ["^2.31.0", "^1.0.0"],
  ])("a workspace: range follows a patch as it does with the CLI at %s", async (cli, range) => {
    const files = {
      ...workspace({ updateInternalDependencies: "minor" }, { dependencies: { a: `workspace:${range}` } }),
      "package.json": json({ private: true, workspaces: ["p/*"], devDependencies: { "@changesets/cli": cli } }),
    };
    expect(await release(files)).toEqual([]);
  });

  test("another package is edited only if it is ignored, or one of its ranges is outgrown", async () => {
    const files = {
      ...workspace({ ignore: ["site*"] }, {}),
      ...member("content", "1.0.0", { dependencies: { a: "^1.2.0" } }),
      ...member("site", "1.0.0", { dependencies: { a: RAISED } }),
      ...member("tool", "1.0.0", { devDependencies: { a: RAISED, b: "~«1.2.0→1.3.0»" } }),
    };
    expect(await release(files)).toEqual([]);
  });
});

test("Go modules that are released together require each other's new versions", async () => {
  const module = (name, version, replace = "replace x.org/m => ../\n") => ({
    [`${name}/go.mod`]: `module x.org/m/${name}\n${replace}require (\n\tx.org/m ${version}\n\tx.org/other v1.2.0\n)\n`,
  });
  const files = {
    "go.mod": "module x.org/m\n",
    ...module("a", "«v1.2.0→v1.3.0»"),
    ...module("fetched", "v1.2.0", ""),
    ...module("unversioned", "v0.0.0-00010101000000-000000000000"),
    ...module("example", "v1.2.0"),
  };
  expect(await follow(files, { "": "1.3.0", a: "1.3.0", fetched: "1.3.0", unversioned: "1.3.0" })).toEqual([]);
});
