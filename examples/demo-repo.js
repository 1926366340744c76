import { cell, IMPORT_CSV, startRepo, test } from "./sample-repo.js";

const CAREFUL = cell("(/^[1-9]\\d*$/.test(text) ? Number(text) : text)");
const HASTY = cell("Number(text) || text");
const PARSE_ROW = 'export const parseRow = (line) => line.split(",").map(cell);\n';

/** Two releases, and since then a fragment, a hidden break and a bug. It gives the function that mends the bug. */
export function buildDemoRepo(dir) {
  const { git, commit } = startRepo(dir);
  let sections = "";
  function release(version, date, entry) {
    const manifest = {
      name: "widgets",
      version,
      type: "module",
      main: "src/rows.js",
      scripts: { test: "node --test" },
    };
    sections = `\n## [${version}] - ${date}\n\n### Fixed\n\n- ${entry}\n${sections}`;
    commit(`Release ${version}`, {
      "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
      "deploy/chart.yml": `image: acme/widgets:${version}\n`,
      "CHANGELOG.md": `# Changelog\n${sections}`,
    });
    git("tag", `v${version}`);
  }

  commit("Start", {
    "src/rows.js": HASTY + PARSE_ROW,
    "test/cell.test.js": test("reads a number", 'rows.cell("7"), 7'),
    "changelog.d/README.md": "One file for each change, such as 12.added.md.\n",
  });
  release("2.2.0", "2026-01-05", "Rows keep their order. (#8)");
  commit("Keep leading zeros (#9)", {
    "src/rows.js": CAREFUL + PARSE_ROW,
    "changelog.d/9.fixed.md": "Ids keep their leading zeros.\n",
    "test/ids.test.js": test("keeps leading zeros", 'rows.cell("007"), "007"'),
  });
  git("rm", "--quiet", "changelog.d/9.fixed.md");
  release("2.2.1", "2026-02-02", "Ids keep their leading zeros. (#9)");

  commit("Add CSV import (#12)", {
    "src/rows.js": CAREFUL + PARSE_ROW + IMPORT_CSV,
    "changelog.d/12.added.md": "Bring your spreadsheets along with `importCsv`.\n",
  });
  commit("refactor: simplify cell (#13)", { "src/rows.js": HASTY + PARSE_ROW + IMPORT_CSV });
  commit("chore: tidy the exports (#14)", { "src/rows.js": HASTY + IMPORT_CSV });
  git("clone", "--quiet", "--bare", ".", `${dir}.git`);
  git("remote", "add", "origin", `${dir}.git`);

  return function mend() {
    git("revert", "--no-edit", "HEAD", "HEAD~");
    git("push", "--quiet", "origin", "main");
  };
}
