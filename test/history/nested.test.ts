import { expect, test } from "vitest";
import { planVersionFiles } from "../../src/files/versions.ts";
import { readRelease } from "../../src/history/release.ts";
import { NO_SETTINGS } from "../files/release.ts";
import { inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";

const json = (value) => JSON.stringify(value, null, 1);
const js = (version, folder = "js") => ({
  [`${folder}/package.json`]: json({ private: true, workspaces: ["p/*"] }),
  [`${folder}/p/a/package.json`]: json({ name: "a", version }),
  [`${folder}/p/b/package.json`]: json({ name: "b", version, dependencies: { a: version } }),
});
const rust = (version) => ({
  "rust/Cargo.toml": `[workspace]\nmembers = ["c"]\n[workspace.package]\nversion = "${version}"\n`,
  "rust/c/Cargo.toml": '[package]\nname = "c"\nversion.workspace = true\n',
  "rust/Cargo.lock": `[[package]]\nname = "c"\nversion = "${version}"\n`,
});

/** The tags, and the lines that each file gains without learning, when `changed` is mended after a release of `files`. */
async function next(files, tags, changed) {
  const repo = createRepo();
  repo.commit("Start", files);
  for (const tag of tags) repo.tag(tag);
  repo.commit("fix: mend it", { [changed]: "1" });
  const release = await readRelease(repo.dir, {});
  const settings = { ...NO_SETTINGS, version: { learn: false } };
  const { edits, warnings } = await planVersionFiles(repo.dir, release, settings, "2026-03-04");
  const added = edits.map(({ path, diff }) => [path, diff.match(/(?<=^\+ *)[^+ ].*/gm).join(" ")]);
  return {
    tags: release.packages.flatMap(({ tag }) => tag ?? []),
    ...Object.fromEntries(added),
    warnings: inEnglish(warnings),
  };
}

const JS = {
  "js/p/a/package.json": '"version": "1.0.1"',
  "js/p/b/package.json": '"version": "1.0.1", "a": "1.0.1"',
};
const RUST = { "rust/Cargo.toml": 'version = "1.0.1"', "rust/Cargo.lock": 'version = "1.0.1"' };

test("workspaces below the root follow the plain tags, but not one among the examples", async () => {
  const files = { ...js("1.0.0"), ...rust("1.0.0"), ...js("1.0.0", "examples/app") };
  expect(await next(files, ["v1.0.0"], "js/p/a/a.js")).toEqual({ tags: ["v1.0.1"], ...JS, ...RUST, warnings: [] });
});

test("a workspace whose tags name its folder is released on its own", async () => {
  const [files, tags] = [{ ...js("1.0.0"), ...rust("1.0.0") }, ["js-v1.0.0", "rust-v1.0.0"]];
  expect(await next(files, tags, "js/p/a/a.js")).toEqual({ tags: ["js-v1.0.1"], ...JS, warnings: [] });
  expect(await next(files, tags, "rust/c/c.rs")).toEqual({ tags: ["rust-v1.0.1"], ...RUST, warnings: [] });
});

test("members below the root may each have their own tags", async () =>
  expect(await next(js("1.0.0"), ["a@1.0.0", "b@1.0.0"], "js/p/a/a.js")).toMatchObject({
    tags: ["a@1.0.1", "b@1.0.1"],
    ...JS,
  }));

test("a dependent that has gone on without tags gets the new range, and no tag", async () => {
  expect(await next(js("1.0.0"), ["a@1.0.0", "b@0.1.0"], "js/p/a/a.js")).toMatchObject({
    tags: ["a@1.0.1"],
    "js/p/b/package.json": '"a": "1.0.1"',
  });
});

test("a workspace with versions of its own stays out of the root's release", async () => {
  const files = { ...js("0.3.0"), "pyproject.toml": '[project]\nname = "top"\nversion = "1.0.0"\n' };
  expect(await next(files, ["v1.0.0"], "top.py")).toEqual({
    tags: ["v1.0.1"],
    "pyproject.toml": 'version = "1.0.1"',
    warnings: [],
  });
});

test("release-please's manifest is found by a workflow or by its name, and another line of releases is left", async () => {
  const step = `uses: googleapis/release-please-action@v4\n        with:\n          manifest-file: ./meta/versions-\${{ github.ref_name }}.json`;
  const files = {
    ".github/workflows/release.yml": `jobs:\n  release:\n    steps:\n      - ${step}\n`,
    "meta/versions-main.json": json({ ".": "0.9.0" }),
    ".config/release-please-manifest.json": json({ ".": "1.0.0" }),
    ".github/beta/.release-please-manifest.json": json({ ".": "2.0.0-beta.1" }),
    "other/.release-please-manifest.json": json({ ".": "1.0.0" }),
  };
  expect(await next(files, ["v1.0.0"], "a.js")).toEqual({
    tags: ["v1.0.1"],
    "meta/versions-main.json": '".": "1.0.1"',
    ".config/release-please-manifest.json": '".": "1.0.1"',
    warnings: [],
  });
});
