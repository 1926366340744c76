import { expect, test } from "vitest";
import { readRelease } from "../../src/history/release.ts";
import { createRepo } from "../helpers/repo.ts";

const TOWNCRIER = '[tool.towncrier]\ndirectory = "changes"\nfilename = "CHANGELOG.md"\n';

function released(files) {
  const repo = createRepo();
  repo.commit("Start", { "CHANGELOG.md": "# Changelog\n\n## 1.2.0\n\n- The first release.\n", ...files });
  repo.tag("v1.2.0");
  return repo;
}

const read = ({ dir }) => readRelease(dir, {});
const pathsIn = ({ fragments }) => fragments.map(({ path }) => path);

test("towncrier's fragments are read by their names, and decide the bump", async () => {
  const repo = released({ "pyproject.toml": TOWNCRIER, "changes/README.md": "How to write one." });
  const sha = repo.commit("chore: rework the parser (#7)", {
    "a.py": "1",
    "changes/007.feature.1.md": "\ufeffReads YAML.\r\nAnd TOML.\r\n",
  });
  repo.commit("Add a helper (#8)", { "b.py": "1", "changes/8.misc": "" });
  repo.commit("Mend things", { "changes/+odd.bugfix": "No crash.", "changes/9.bugfx.md": "A typo." });
  const release = await read(repo);

  expect(release.fragments).toMatchObject([
    { kind: "bugfix", issues: [], text: "No crash." },
    { kind: "feature", issues: ["7"], text: "Reads YAML.\nAnd TOML.", commit: sha, change: "#7" },
    { kind: "misc", issues: ["8"] },
  ]);
  expect(release.changes.map(({ category, skipped }) => [category, skipped !== null])).toEqual([
    ["added", false],
    ["changed", true],
    ["fixed", false],
  ]);
  expect(release.packages[0].version).toBe("1.3.0");
  expect(release.warnings).toMatchObject([{ id: "news.unknown_type", args: { path: "changes/9.bugfx.md" } }]);
});

test("a title's wording does not outbid the fragments, but a prefix does", async () => {
  const repo = released({ "pyproject.toml": TOWNCRIER });
  repo.commit("Add a guard (#1)", { "a.py": "1", "changes/1.bugfix": "No crash." });
  repo.commit("Add support for tabs (#2)");
  expect((await read(repo)).packages[0].version).toBe("1.2.1");
  repo.commit("feat: read YAML (#3)");
  expect((await read(repo)).packages[0].version).toBe("1.3.0");
});

test("a renamed fragment keeps the change that wrote it, and a breaking type is a major bump", async () => {
  const repo = released({ "pyproject.toml": `${TOWNCRIER}[tool.towncrier.fragment.breaking]\n` });
  repo.commit("Rework (#4)", { "a.py": "1", "changes/+x.breaking": "The API is new." });
  repo.commit("Number it (#5)", { "changes/+x.breaking": null, "changes/2.breaking": "The API is new." });
  const release = await read(repo);
  expect(release.fragments).toMatchObject([{ change: "#4" }]);
  expect(release.packages[0].version).toBe("2.0.0");
});

test("a folder that no settings name holds fragments only once a release has emptied it", async () => {
  const repo = released({ "news/1.fix.md": "Stops the crash at start.", "news/guide.md": "How we write news." });
  repo.commit("Mend");
  expect(pathsIn(await read(repo))).toEqual([]);

  repo.commit("Release", { "news/1.fix.md": null, "CHANGELOG.md": "## 1.2.1\n\n- Stops the crash at start.\n" });
  repo.tag("v1.2.1");
  repo.commit("More", { "news/2.feature.md": "Reads YAML.", "news/1.2.1.md": "Notes.", "news/plot.png": "x" });
  expect(pathsIn(await read(repo))).toEqual(["news/2.feature.md"]);
});

test("documents that were deleted or moved beside a changelog edit prove nothing", async () => {
  const repo = released({ "news/party.md": "We had a party.", "changes/a.md": "Stops the crash at start." });
  repo.commit("Release", {
    "news/party.md": null,
    "changes/a.md": null,
    "changes/1.2.1/a.md": "Stops the crash at start.",
    "CHANGELOG.md": "## 1.2.1\n\n- Stops the crash at start.\n",
  });
  repo.commit("More", { "news/talk.md": "We gave a talk.", "changes/b.md": "Reads YAML." });
  expect(pathsIn(await read(repo))).toEqual([]);
});

test("changie's kinds state their own bumps, and a broken file is named", async () => {
  const repo = released({ ".changie.yaml": "kinds:\n  - label: Changed\n    auto: major\n" });
  repo.commit("Rework", { ".changes/unreleased/a.yaml": "kind: Changed\nbody: New API\ncustom:\n  Issue: 3\n" });
  const release = await read(repo);
  expect(release.fragments).toMatchObject([{ text: "New API", issues: ["3"] }]);
  expect(release.packages[0].version).toBe("2.0.0");

  repo.commit("Break", { ".changes/unreleased/b.yaml": "kind: Changed\n" });
  await expect(read(repo)).rejects.toThrow(".changes/unreleased/b.yaml has no body.");
});
