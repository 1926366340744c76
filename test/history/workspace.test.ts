import { describe, expect, test } from "vitest";
import { readRelease } from "../../src/history/release.ts";
import { createRepo } from "../helpers/repo.ts";

const json = JSON.stringify;
const npm = (name, version, rest = {}) => ({ [`p/${name}/package.json`]: json({ name, version, ...rest }) });
const NPM_ROOT = { "package.json": json({ name: "tooling", private: true, workspaces: ["p/*"] }) };
const crate = (name, rest) => ({ [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\n${rest}\n` });

/** Each step is a commit's message, its files and its tags. */
function history(...steps) {
  const repo = createRepo();
  for (const [message, files, ...tags] of steps) {
    repo.commit(message, files);
    for (const tag of tags) repo.tag(tag);
  }
  return repo;
}

const tagsOf = async (repo, query = {}) =>
  (await readRelease(repo.dir, query)).packages.map(
    ({ tag, path, version, lockstep }) => `${lockstep ? "+" : ""}${tag ?? `${path} ${version}`}`,
  );

test("a package that was renamed, and began again, goes on from the tags of its new name", async () => {
  const repo = createRepo();
  const manifest = (name, version) => ({ "packages/old-ui/package.json": JSON.stringify({ name, version }) });
  repo.commit("Start", {
    "package.json": '{"private": true, "workspaces": ["packages/*"]}',
    ...manifest("old-ui", "5.0.0"),
  });
  repo.tag("old-ui@5.0.0");
  repo.commit("Rename", manifest("@acme/ui", "1.0.0"));
  repo.tag("@acme/ui@1.0.0");
  repo.commit("fix: mend it", { "packages/old-ui/index.js": "" });
  expect((await readRelease(repo.dir, {})).packages[0].tag).toBe("@acme/ui@1.0.1");
});

test("under Lerna, the packages that changed and their dependents take the version, and a major takes all", async () => {
  const b = (version) => npm("b", version, { dependencies: { a: "workspace:^" } });
  const repo = history(
    ["Start", { ...NPM_ROOT, "lerna.json": "{}", ...npm("a", "1.0.0"), ...b("1.0.0"), ...npm("c", "1.0.0") }, "v1.0.0"],
    ["Release", npm("c", "1.1.0"), "v1.1.0"],
    ["fix: mend a", { "p/a/index.js": "1" }],
  );
  expect(await tagsOf(repo)).toEqual(["v1.1.1", "+p/a 1.1.1", "+p/b 1.1.1"]);
  expect(await tagsOf(repo, { version: "major" })).toEqual(["v2.0.0", "+p/a 2.0.0", "+p/b 2.0.0", "+p/c 2.0.0"]);
});

test("under Lerna, a private package that was left behind does not mean that others may be", async () => {
  const at = (version) => ({ ...npm("a", version), ...npm("b", version) });
  const repo = history(
    ["Start", { ...NPM_ROOT, "lerna.json": "{}", ...at("1.0.0"), ...npm("c", "1.0.0", { private: true }) }, "v1.0.0"],
    ["Release", at("1.1.0"), "v1.1.0"],
    ["fix: mend a", { "p/a/index.js": "1" }],
  );
  expect(await tagsOf(repo)).toEqual(["v1.1.1", "+p/a 1.1.1", "+p/b 1.1.1"]);
});

test("a release that was also tagged in another form is followed in the usual one", async () => {
  const repo = history(["Start", undefined, "v1.0.0"], ["Release", undefined, "1.1.0", "v1.1.0"], ["fix: mend it"]);
  expect(await tagsOf(repo)).toEqual(["v1.1.1"]);
});

test("a root that lists itself in its workspace is a package to changesets", async () => {
  const root = {
    "package.json": json({ name: "top", version: "1.0.0" }),
    "pnpm-workspace.yaml": "packages: [p/*, ./]",
  };
  const repo = history(
    ["Start", { ...root, ...npm("a", "1.0.0"), ".changeset/config.json": "{}" }, "top@1.0.0", "a@1.0.0"],
    ["Add it", { "index.js": "1", ".changeset/add.md": "---\ntop: minor\n---\n\nAdd it\n" }],
  );
  expect(await tagsOf(repo)).toEqual(["top@1.1.0"]);
});

describe("in lockstep", () => {
  const pom = (name, rest) => `<project><artifactId>${name}</artifactId>${rest}</project>`;
  const python = (name, version) => `[project]\nname = "${name}"\nversion = "${version}"\n`;

  test.each([
    [
      "npm",
      (version) => ({ ...NPM_ROOT, ...npm("a", version), ...npm("b", version), ...npm("met", "1.1.0") }),
      ["+p/a 1.1.1", "+p/b 1.1.1"],
    ],
    [
      "Cargo",
      (version) => ({
        "Cargo.toml": `[workspace]\nmembers = ["a"]\npackage.version = "${version}"`,
        ...crate("a", "version.workspace = true"),
      }),
      ["+a 1.1.1"],
    ],
    [
      "uv",
      (version) => ({
        "pyproject.toml": `${python("top", version)}[tool.uv.workspace]\nmembers = ["a"]`,
        "a/pyproject.toml": python("a", version),
      }),
      ["+a 1.1.1"],
    ],
    [
      "Maven",
      (version) => ({
        "pom.xml": pom("top", `<version>${version}</version><modules><module>a</module></modules>`),
        "a/pom.xml": pom("a", `<parent><version>${version}</version></parent>`),
      }),
      ["+a 1.1.1"],
    ],
  ])("the %s members that kept step follow the one tag", async (_, at, followers) => {
    const repo = history(
      ["Begin", at("1.0.0"), "v1.0.0"],
      ["Release", at("1.1.0"), "v1.1.0"],
      ["fix: a", { "a/x.c": "1" }],
    );
    expect(await tagsOf(repo)).toEqual(["v1.1.1", ...followers]);
  });

  test("Go modules get their own tags if they had them, and so does a new one", async () => {
    const module = (path) => ({ [`${path}go.mod`]: `module x.test/top/${path}\n` });
    const repo = history(
      ["Begin", { ...module(""), ...module("a/"), ...module("check/") }, "v0.1.0", "a/v0.1.0"],
      ["feat: b", { ...module("b/"), "b/b.go": "1", ...module("examples/c/") }],
    );
    expect(await tagsOf(repo)).toEqual(["v0.2.0", "+a/v0.2.0", "+b/v0.2.0"]);
    expect(await tagsOf(repo, { tags: ["a/v0.3.0", "v0.3.0"] })).toEqual(["v0.3.0", "+a/v0.3.0", "+b/v0.3.0"]);
    expect(await tagsOf(repo, { to: "v0.1.0" })).toEqual(["v0.1.0"]);
  });

  test("crates that inherit one version are released together under their own tags", async () => {
    const files = {
      "Cargo.toml": '[workspace]\nmembers = ["*"]\npackage.version = "1.0.0"',
      ...crate("a", "version.workspace = true"),
      ...crate("b", "version.workspace = true"),
    };
    const repo = history(["Begin", files, "a-v1.0.0", "b-v1.0.0"], ["feat: b", { "b/x.rs": "1" }]);
    expect((await tagsOf(repo)).sort()).toEqual(["a-v1.1.0", "b-v1.1.0"]);
    expect((await tagsOf(repo, { version: "2.0.0" })).sort()).toEqual(["a-v2.0.0", "b-v2.0.0"]);
  });
});

describe("each on its own", () => {
  const monorepo = () =>
    history(
      [
        "Begin",
        {
          ...NPM_ROOT,
          ...npm("core", "1.0.0"),
          ...npm("ui", "2.0.0", { dependencies: { core: "^1.0.0" } }),
          ...npm("cli", "0.3.0"),
        },
        "core@1.0.0",
        "ui@2.0.0",
      ],
      ["fix: both (#1)", { "p/core/a.js": "1", "p/cli/a.js": "1" }, "cli@0.3.0"],
      [
        "feat: flag (#2)",
        {
          "p/cli/a.js": "2",
          "p/ui/package.json": json({ name: "ui", version: "2.0.0", dependencies: { core: "^1.0.0" }, type: "module" }),
        },
      ],
      ["fix: both again (#3)", { "p/core/a.js": "3", "p/cli/a.js": "3" }],
    );

  test("a bare request finds what has changed, each from its own last tag", async () => {
    const { packages, changes } = await readRelease(monorepo().dir, {});
    expect(packages).toMatchObject([
      { tag: "core@1.0.1", changes: ["#1", "#3"] },
      { tag: "cli@0.4.0", changes: ["#2", "#3"] },
    ]);
    expect(changes.map(({ id }) => id)).toEqual(["#1", "#2", "#3"]);
  });

  test("tags name the packages, overrides their versions, and dependents follow when they must", async () => {
    const repo = monorepo();
    expect(await tagsOf(repo, { tags: ["core@1.1.0"] })).toEqual(["core@1.1.0"]);
    expect(await tagsOf(repo, { path: "cli" })).toEqual(["cli@0.4.0"]);
    expect(await tagsOf(repo, { version: "core@2.0.0" })).toEqual(["core@2.0.0", "ui@2.0.1"]);
    expect((await tagsOf(repo, { overrides: ["cli@1.0.0"] })).sort()).toEqual(["cli@1.0.0", "core@1.0.1"]);
    expect(await tagsOf(repo, { to: "cli@0.3.0" })).toEqual(["cli@0.3.0"]);
  });

  test.each(['"node-workspace"', '{ "type": "node-workspace" }'])(
    "with release-please's plugin %s, a dependent follows within its range too",
    async (plugin) => {
      const repo = monorepo();
      repo.commit("chore: add the plugin", { "release-please-config.json": `{ "plugins": [${plugin}] }` });
      expect(await tagsOf(repo, { tags: ["core@1.1.0"] })).toEqual(["core@1.1.0", "ui@2.0.1"]);
    },
  );

  test("bad requests are refused", async () => {
    const { dir } = monorepo();
    const codeOf = (query) => readRelease(dir, query).catch(({ code }) => code);
    expect(await codeOf({ version: "3.0.0" })).toBe("ambiguous_version");
    expect(await codeOf({ tags: ["core@1.1.0", "gone@1.0.0"] })).toBe("unknown_tag");
    expect(await codeOf({ tags: ["core@1.1.0", "core@1.2.0"] })).toBe("repeated_package");
    expect(await codeOf({ tags: ["core@1.1.0", "ui@2.0.0"] })).toBe("version_taken");
  });

  test("the root does not take a separately tagged child's changes", async () => {
    const files = {
      "Cargo.toml": '[package]\nname = "top"\nversion = "1.0.0"\n[workspace]\nmembers = ["a"]',
      ...crate("a", 'version = "0.1.0"'),
    };
    const repo = history(
      ["Begin", files, "v1.0.0", "a-v0.1.0"],
      ["feat: a (#1)", { "a/x.rs": "1", "Cargo.lock": "1" }],
      ["fix: top (#2)", { "src/x.rs": "1" }],
    );
    expect((await readRelease(repo.dir, {})).packages).toMatchObject([
      { tag: "v1.0.1", name: "top", changes: ["#2"] },
      { tag: "a-v0.2.0", changes: ["#1"] },
    ]);
    expect(await tagsOf(repo, { version: "1.5.0" })).toEqual(["v1.5.0"]);
  });

  test("the plain tags are a member's when the root only holds tooling", async () => {
    const repo = history(
      ["Begin", { ...NPM_ROOT, ...npm("main", "3.0.0"), ...npm("plugin", "1.0.0") }, "v3.0.0", "plugin@1.0.0"],
      ["fix: a", { "p/main/a.js": "1" }],
    );
    expect((await readRelease(repo.dir, {})).packages).toMatchObject([{ tag: "v3.0.1", name: "main", path: "p/main" }]);
  });

  test("plain tags that the packages have left behind are not continued", async () => {
    const repo = history(
      ["Begin", { ...NPM_ROOT, ...npm("a", "1.0.0"), ...npm("b", "0.1.0") }, "v1.0.0", "a@1.0.0", "b@0.1.0"],
      ["Release", npm("a", "2.0.0"), "a@2.0.0"],
      ["fix: a", { "p/a/x.js": "1", "tool.js": "1" }],
    );
    expect(await tagsOf(repo)).toEqual(["a@2.0.1"]);
  });

  test("a root of another kind keeps its name and its tags beside a nested module", async () => {
    const repo = history(
      ["Begin", { "Cargo.toml": '[package]\nname = "top"', "go/go.mod": "module x.test/go" }, "v1.0.0"],
      ["feat: bindings", { "go/a.go": "1" }, "go/v0.1.0"],
      ["fix: top", { "src/x.rs": "1" }],
    );
    expect((await readRelease(repo.dir, {})).packages).toMatchObject([{ tag: "v1.0.1", name: "top" }]);
  });

  test("with no tags, the manifests give the first versions", async () => {
    const repo = history([
      "feat: begin",
      { ...NPM_ROOT, ...npm("a", "1.0.0"), ...npm("b", "0.2.0"), "p/a/x.js": "1", "p/b/x.js": "1" },
    ]);
    expect(await tagsOf(repo)).toEqual(["a@1.0.0", "b@0.2.0"]);
  });

  test("a package that was never tagged is pointed out, and is released when it is named", async () => {
    const repo = history(
      ["Begin", { ...NPM_ROOT, ...npm("a", "1.0.0"), ...npm("b", "2.0.0") }, "a@1.0.0", "b@2.0.0"],
      ["feat: c", { ...npm("c", "0.1.0"), "p/c/x.js": "1" }],
    );
    expect(await readRelease(repo.dir, {})).toMatchObject({
      nothingToRelease: true,
      warnings: [{ id: "history.never_released", args: { names: ["c"] } }],
    });
    expect(await tagsOf(repo, { tags: ["c@0.1.0"] })).toEqual(["c@0.1.0"]);
  });
});
