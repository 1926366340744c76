import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { planChangelog } from "../../src/files/changelog.ts";
import { applyEdit } from "../../src/files/edit.ts";
import { NO_SETTINGS, releasing } from "../files/release.ts";
import { inEnglish } from "../helpers/release.ts";

const FOLDER = fileURLToPath(new URL("../../../shared/changelogs", import.meta.url));
const ENTRIES = ["added", "fixed"].map((category) => ({ category, markdown: `Something was ${category}` }));
const present = existsSync(FOLDER);
const [columns, ...rows] = present
  ? readFileSync(join(FOLDER, "INDEX.tsv"), "utf8")
      .trimEnd()
      .split("\n")
      .map((row) => row.split("\t"))
  : [];
const files = rows.map((row) => Object.fromEntries(row.map((value, i) => [columns[i], value])));

const linesOf = (bytes) =>
  bytes
    .toString()
    .replace(/^\ufeff/, "")
    .split("\n");
const shapeOf = (heading) =>
  heading
    .replace(/\(https?:.*?\)/, "(link)")
    .replace(/\d+/g, "0")
    .trim();
const plan = ({ dir, release }) => planChangelog(dir, release, NO_SETTINGS, ENTRIES, "2027-03-04").then(inEnglish);

if (!present) test.skip("real changelogs: ../shared/changelogs is absent", () => {});

for (const { file, path, style, latest_version: previousVersion, line_of_latest_release_heading: line } of files) {
  const before = readFileSync(join(FOLDER, file));
  if (!previousVersion) {
    test(`${file} is declined with a reason`, async () => {
      expect(await plan(releasing({ [basename(path)]: before }))).toMatchObject({
        edit: null,
        warnings: [expect.stringContaining("points elsewhere")],
      });
    });
    continue;
  }
  test(`${file} takes a release in its place and style, and loses nothing`, async () => {
    const [major, minor] = previousVersion.split(".");
    const version = `${major}.${Number(minor) + 1}.0`;
    const repo = releasing({ [basename(path)]: before }, { version, previousVersion });
    const { edit, section } = await plan(repo);
    const after = applyEdit(before, edit);
    const [old, now] = [linesOf(before), linesOf(after)];
    const heading = section.split("\n")[0];

    // Only Unreleased's own link, or the line that marked a version as unreleased, may go.
    const left = [...now];
    const lost = old.filter((text) => text.trim() && !(left.includes(text) && left.splice(left.indexOf(text), 1)));
    expect(lost.filter((text) => !/unreleased|in progress/i.test(text))).toEqual([]);
    const released = old.slice(style === "oldest-first" ? 0 : line - 1, style === "oldest-first" ? line : undefined);
    const withoutLinks = (lines) => lines.filter((text) => !/^\[[^\]]+\]: /.test(text)).join("\n");
    expect(withoutLinks(now)).toContain(withoutLinks(released));

    const [at, latest] = [now.findIndex((text) => text.trimEnd() === heading), now.indexOf(old[line - 1])];
    expect(at).toBeGreaterThanOrEqual(0);
    expect(Math.sign(latest - at)).toBe(style === "oldest-first" ? -1 : 1);
    expect(heading).toContain(version);
    expect(
      old
        .slice(line - 1, Number(line) + 60)
        .map(shapeOf)
        .map((shape) => shape.replace("-preview0", "")),
    ).toContain(shapeOf(heading));
    for (const { markdown } of ENTRIES) {
      const [bullet] = now.find((text) => text.includes(markdown)).split(markdown);
      expect(old.slice(0, Number(line) + 40).some((text) => text.startsWith(bullet))).toBe(true);
    }
    if (before.includes("\r\n")) expect(after.toString()).not.toMatch(/[^\r]\n/);

    const commit = repo.commit("Release", { [basename(path)]: after });
    expect((await plan({ ...repo, release: { ...repo.release, commit } })).edit).toBeNull();
  });
}
