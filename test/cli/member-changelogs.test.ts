import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";

const changelog = (...sections) => `# Changelog\n\n${sections.join("\n")}`;
const section = (version, body = "- Earlier work") => `## ${version}\n\n${body}\n`;
const BOTH = [section("1.1.0"), section("1.0.0")];

/** Releases 1.1.1 with a fix in each member of `changed`. Gives the members' changelogs, and the warnings. */
async function release(changelogs, changed, ...flags) {
  const names = Object.keys(changelogs);
  const each = (file, textOf) => Object.fromEntries(names.map((name) => [`p/${name}/${file}`, textOf(name)]));
  const manifests = (version) => each("package.json", (name) => JSON.stringify({ name: `@x/${name}`, version }));
  const repo = createRepo();
  repo.commit("Start", { "package.json": '{"private":true,"workspaces":["p/*"]}', ...manifests("1.0.0") });
  repo.tag("v1.0.0");
  repo.commit("Release", manifests("1.1.0"));
  repo.tag("v1.1.0");
  const texts = each("CHANGELOG.md", (name) => changelog(...changelogs[name]));
  repo.commit("docs: keep changelogs", texts);
  for (const [at, name] of changed.entries())
    repo.commit(`fix: mend ${name} (#${at + 1})`, { [`p/${name}/a.js`]: "1" });
  const args = ["prepare", "--no-model", "--no-tests", "--write", "--json", ...flags];
  const { json } = await slipway(args, { cwd: repo.dir });
  const read = (name) => readFileSync(join(repo.dir, `p/${name}/CHANGELOG.md`), "utf8");
  return {
    ...Object.fromEntries(names.map((name) => [name, read(name)])),
    hasRoot: existsSync(join(repo.dir, "CHANGELOG.md")),
    warnings: json.warnings.filter((warning) => warning.includes("CHANGELOG")),
  };
}

test("each member in lockstep gets its own entries, or the note that earlier releases used", async () => {
  const note = (name) => `**Note:** Version bump only for package @x/${name}`;
  const a = [section("1.1.0", note("a")), section("1.0.0")];
  const byHand = [section("Unreleased", "- In our own words"), ...BOTH];
  const behind = [section("1.0.0")];
  expect(await release({ a, b: BOTH, byHand, behind }, ["a", "byHand", "behind"])).toEqual({
    a: changelog(section("1.1.1", "- Mend a (#1)"), ...a),
    b: changelog(section("1.1.1", note("b")), ...BOTH),
    byHand: expect.stringContaining([section("1.1.1", "- In our own words"), ...BOTH].join("\n")),
    behind: changelog(...behind),
    hasRoot: false,
    warnings: [expect.stringContaining("p/behind/CHANGELOG.md is left as it is: it has no section for 1.1.0")],
  });
});

test("where members are only written about when they change, an unchanged one is left alone", async () => {
  const [a, b] = [[section("1.0.0")], [section("1.1.0"), section("0.9.0")]];
  expect(await release({ a, b, c: BOTH, d: BOTH }, ["a"])).toMatchObject({
    a: changelog(section("1.1.1", "- Mend a (#1)"), ...a),
    b: changelog(...b),
    c: changelog(...BOTH),
    warnings: [],
  });
});

test("members that had every release get this one too, unless no changelog is wanted", async () => {
  const members = { a: BOTH, b: BOTH };
  expect((await release(members, ["a"])).b).toBe(changelog(section("1.1.1", "Version bump only."), ...BOTH));
  expect((await release(members, ["a"], "--no-changelog")).a).toBe(changelog(...BOTH));
});
