import { expect, test, vi } from "vitest";
import { readRelease } from "../../src/history/release.ts";
import { inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";

const json = JSON.stringify;
const changeset = (bumps: string, text = "Words.") => `---\n${bumps}\n---\n\n${text}\n`;
const CORE_MINOR = { ".changeset/one.md": changeset("core: minor") };

/** `core` and `ui` are released at 1.0.0, and `site` is private. One more commit holds `files`. */
function workspace(files, { config = {}, ui = { dependencies: { core: "~1.0.0" } }, cli = "^2.29.0" } = {}) {
  const repo = createRepo();
  repo.commit("Begin", {
    "package.json": json({ private: true, workspaces: ["p/*"], devDependencies: { "@changesets/cli": cli } }),
    ".changeset/config.json": json(config),
    ".changeset/README.md": "# Changesets\n",
    "p/core/package.json": json({ name: "core", version: "1.0.0" }),
    "p/ui/package.json": json({ name: "ui", version: "1.0.0", ...ui }),
    "p/site/package.json": json({ name: "site", version: "0.1.0", private: true, dependencies: { core: "^1.0.0" } }),
  });
  repo.tag("core@1.0.0");
  repo.tag("ui@1.0.0");
  repo.commit("Tidy up (#7)", files);
  return repo;
}

const versionsOf = async (repo, query = {}) =>
  (await readRelease(repo.dir, query)).packages.map(({ tag, name, version }) => tag ?? `${name} ${version}`);

test("a changeset decides the bump, and brings its change wherever that touched", async () => {
  const repo = workspace({
    ".changeset/one.md": `\ufeff${changeset("core: major").replaceAll("\n", "\r\n")}`,
    "docs/a.md": "1",
  });
  const commit = repo.git("rev-parse", "HEAD");
  repo.commit("Rework the inside (#8)", { "p/core/a.js": "1" });
  const release = inEnglish(await readRelease(repo.dir, {}));

  expect(release.fragments).toMatchObject([
    { path: ".changeset/one.md", tool: "changesets", text: "Words.", bumps: { core: "major" }, commit, change: "#7" },
  ]);
  expect(release.changes).toMatchObject([
    { id: "#7", breaking: true, skipped: null },
    { id: "#8", breaking: false },
  ]);
  expect(release.changes[1].skipped).not.toBeNull();
  expect(release.packages).toMatchObject([
    {
      tag: "core@2.0.0",
      changes: ["#7", "#8"],
      fragments: [".changeset/one.md"],
      previous: { tag: "core@1.0.0" },
      why: "A major release, as .changeset/one.md says.",
    },
    {
      tag: "ui@1.0.1",
      changes: [],
      updates: [{ name: "core", version: "2.0.0" }],
      why: "It must now require core 2.0.0.",
    },
    { name: "site", tag: null, version: "0.1.1" },
  ]);
});

const PEER = { peerDependencies: { core: "^1.0.0" } };
const BOTH = { ...CORE_MINOR, ".changeset/two.md": changeset("ui: patch") };
const pre = (state) => ({ ".changeset/pre.json": json({ mode: "pre", tag: "next", ...state }) });

test.each([
  ["fixed", CORE_MINOR, { config: { fixed: [["core", "u*"]] }, ui: {} }, ["core@1.1.0", "ui@1.1.0"]],
  ["linked, with one released", CORE_MINOR, { config: { linked: [["core", "ui"]] }, ui: {} }, ["core@1.1.0"]],
  ["linked, with both released", BOTH, { config: { linked: [["core", "ui"]] } }, ["core@1.1.0", "ui@1.1.0"]],
  ["ignore", BOTH, { config: { ignore: ["ui"] } }, ["core@1.1.0"]],
  ["a peer in version 2", CORE_MINOR, { ui: PEER }, ["core@1.1.0", "ui@2.0.0"]],
  ["a peer in version 3", CORE_MINOR, { ui: PEER, cli: "^3.0.0" }, ["core@1.1.0"]],
  [
    "a major in version 3",
    { ".changeset/one.md": changeset("core: major") },
    { ui: PEER, cli: "^3.0.0" },
    ["core@2.0.0", "ui@1.0.1"],
  ],
  ["a dev dependency", CORE_MINOR, { ui: { devDependencies: { core: "1.0.0" } } }, ["core@1.1.0"]],
  ["pre mode in version 2", { ...BOTH, ...pre({ changesets: ["one"] }) }, {}, ["ui@1.0.1-next.0"]],
  [
    "pre mode in version 3",
    { ".changeset/pre/one.md": changeset("core: minor"), ".changeset/two.md": changeset("ui: patch"), ...pre({}) },
    { cli: "3.0.0" },
    ["ui@1.0.1-next.0"],
  ],
  [
    "the end of pre mode",
    {
      ...CORE_MINOR,
      ...pre({ mode: "exit", changesets: ["one"] }),
      "p/core/package.json": json({ name: "core", version: "1.1.0-next.0" }),
    },
    { ui: {} },
    ["core@1.1.0"],
  ],
])("%s", async (_, files, options, expected) => {
  expect(await versionsOf(workspace(files, options))).toEqual(expected);
});

test("what a person names wins, and other packages' changesets wait", async () => {
  const repo = workspace(BOTH);
  expect(await versionsOf(repo, { overrides: ["core@3.0.0"] })).toEqual(["core@3.0.0", "ui@1.0.1", "site 0.1.1"]);
  const release = await readRelease(repo.dir, { tags: ["ui@1.5.0"] });
  expect(release).toMatchObject({ packages: [{ tag: "ui@1.5.0" }], fragments: [{ path: ".changeset/two.md" }] });
  expect(await versionsOf(repo, { path: "ui" })).toEqual(["ui@1.0.1"]);
  expect(await versionsOf(repo, { to: "ui@1.0.0" })).toEqual(["ui@1.0.0"]);
});

test("a release commit that lacks only its tags does not bump a pinned dependent again", async () => {
  const repo = workspace({
    "p/core/package.json": json({ name: "core", version: "1.0.1" }),
    "p/site/package.json": json({
      name: "site",
      version: "0.1.1",
      private: true,
      dependencies: { core: "workspace:*" },
    }),
  });
  expect(await versionsOf(repo)).toEqual(["core@1.0.1"]);
  expect(await versionsOf(repo, { version: "core@1.0.1" })).toEqual(["core@1.0.1"]);
  expect(await versionsOf(repo, { version: "core@1.0.2" })).toEqual(["core@1.0.2", "site 0.1.2"]);
});

test("with none waiting there is nothing to release, unless a version is named", async () => {
  const repo = workspace({ "p/ui/a.js": "1", ".changeset/empty.md": "---\n---\n" });
  const release = await readRelease(repo.dir, {});
  expect(release).toMatchObject({ nothingToRelease: true, warnings: [{ id: "history.no_changesets" }] });
  expect(await versionsOf(repo, { version: "ui@1.0.1" })).toEqual(["ui@1.0.1"]);
});

test("a single package keeps the form of its tags", async () => {
  const repo = createRepo();
  repo.commit("Begin", { "package.json": json({ name: "one", version: "0.3.0" }), ".changeset/config.json": "{}" });
  repo.tag("0.3.0");
  repo.commit("fix: a", { ".changeset/a.md": changeset("one: major") });
  expect(await versionsOf(repo)).toEqual(["1.0.0"]);
  expect(await readRelease(repo.dir, { version: "0.4" })).toMatchObject({
    packages: [{ tag: "0.4.0", fragments: [".changeset/a.md"] }],
  });
});

test("the planner's remarks stay off the console", async () => {
  const error = vi.spyOn(console, "error");
  await versionsOf(workspace(CORE_MINOR, { ui: { dependencies: { core: "^0.5.0" } } }));
  expect(error).not.toHaveBeenCalled();
  error.mockRestore();
});

test.each([
  [
    { ".changeset/one.md": changeset("cor: minor") },
    {},
    "unknown_package",
    /one\.md names the package "cor".*core, site, ui/,
  ],
  [{ ".changeset/one.md": changeset("core: huge") }, {}, "bad_changeset", /one\.md.*"huge"/],
  [{ ".changeset/one.md": "Words." }, {}, "bad_changeset", /one\.md.*frontmatter/],
  [{ ...CORE_MINOR, ".changeset/config.json": "{" }, {}, "bad_changesets", /config\.json cannot be read/],
  [
    { ...CORE_MINOR, ".changeset/config.json": json({ fixed: [["gone"]] }) },
    {},
    "bad_changesets",
    /config\.json.*"gone"/,
  ],
  [{ ...CORE_MINOR, ".changeset/pre.json": "{}" }, {}, "bad_changesets", /pre\.json needs/],
  [BOTH, { version: "2.0.0" }, "ambiguous_version", /p\/core\/package\.json.*p\/ui\/package\.json.*core@2\.0\.0/],
])("%j with %j is refused", async (files, query, code, message) => {
  await expect(readRelease(workspace(files).dir, query)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});
