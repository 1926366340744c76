import * as writers from "../../../agents/writing/index.ts";
import { inEnglish, readLead } from "../../helpers/release.ts";
import { createRepo } from "../../helpers/repo.ts";
import { testSteps } from "../../helpers/step.ts";

/** A release with a feature, a fix, a breaking change and a documentation change. */
export async function sampleRelease() {
  const repo = createRepo();
  repo.git("remote", "add", "origin", "https://github.com/acme/widgets.git");
  repo.commit("Start", { "src/cli.js": "const untouchedNeighbour = true;\n" });
  repo.tag("v1.0.0");
  repo.commit(
    "feat: add a CSV importer (#1)\n\nIt reads 500 rows at a time.\n<!-- hidden words -->\n\nSigned-off-by: Test Author",
    {
      "src/cli.js": 'const untouchedNeighbour = true;\noption("--import-csv", importRows);\n',
    },
  );
  repo.commit("fix: stop a crash on empty tables (#2)");
  repo.commit(
    "feat!: rename the output option (#3)\n\nBREAKING CHANGE: Use `--out-dir`\nin place of `--out`.\nRefs: #9",
  );
  repo.commit("docs: explain the importer (#4)", { "README.md": "Importer\n" });
  return { repo, release: await readLead(repo.dir, {}) };
}

/** A writer's job at `1/writer`. Pass `log` to go on in an earlier job's log, under `revision`. */
export function jobFor({ repo, release }, { log: earlier, revision = "writer", ...overrides } = {}) {
  const { log, step } = testSteps(earlier?.events);
  return {
    log,
    step: step.under(revision),
    model: null,
    dir: async () => repo.dir,
    release,
    readings: new Map(),
    doubts: [],
    survey: { path: "CHANGELOG.md", recentEntries: [], described: [] },
    brief: "Describe the release.",
    rules: [],
    allowanceUsd: 1,
    previous: null,
    instruction: null,
    dropped: [],
    ...overrides,
  };
}

// Only the warnings: a later revision reads the ids of the reasons for skipping.
const warningsInEnglish = (draft) => ({ ...draft, warnings: inEnglish(draft.warnings) });
export const writeNotes = (job) => writers.writeNotes(job).then(warningsInEnglish);
export const writeChangelog = (job) => writers.writeChangelog(job).then(warningsInEnglish);

export const notesIn = (log) => log.events.filter(({ type }) => type === "note").map(({ data }) => data.text.en);

export const changeOf = (id, fields = {}) => ({
  id,
  title: `Change ${id.slice(1)}`,
  scope: null,
  pr: id.startsWith("#") ? Number(id.slice(1)) : null,
  commits: [],
  authors: [],
  category: "fixed",
  breaking: false,
  skipped: null,
  ...fields,
});

export const entryOf = (text, changes, fields = {}) => ({
  section: "fixes",
  text,
  changes,
  breaking: false,
  ...fields,
});

export const textsOf = (draft) => draft.entries.map(({ text }) => text);
