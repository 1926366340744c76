import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { examineTests } from "../../src/testing/analyse.ts";
import { createSites } from "../../src/testing/setup/site.ts";
import { inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";
import { testSteps } from "../helpers/step.ts";

export const SANDBOX = { network: false, env: [], paths: [], hidden: [] };

export const canRun = (program, ...args) => spawnSync(program, args, { stdio: "ignore" }).status === 0;

export const manifest = (test, more = {}) =>
  JSON.stringify({ name: "sample", version: "1.0.0", ...more, scripts: { test, ...more.scripts } });

/** A repository whose first commit holds `files` and is tagged v1.0.0. */
export function released(files) {
  const repo = createRepo();
  repo.commit("First", { ".gitignore": "node_modules\ntarget\n", ...files });
  repo.tag("v1.0.0");
  return repo;
}

/** A workflow file with one job. A step that is a string is its `run`. */
export function workflow(steps, job = {}, { name = "ci", on = "push" } = {}) {
  const test = {
    "runs-on": "ubuntu-latest",
    ...job,
    steps: steps.map((run) => (typeof run === "string" ? { run } : run)),
  };
  return { [`.github/workflows/${name}.yml`]: JSON.stringify({ on, jobs: { test } }) };
}

/** Installs Vitest, Jest and Mocha, with no network. */
export const linkModules = (repo) =>
  symlinkSync(join(import.meta.dirname, "../../node_modules"), join(repo.dir, "node_modules"));

export function releaseOf(repo, path = "") {
  const commits = repo.git("log", "--reverse", "--format=%H %s", "v1.0.0..").split("\n").filter(Boolean);
  const changes = commits.map((line) => {
    const [, sha, title, pr] = /^(\w+) (.*?)(?: \(#(\d+)\))?$/.exec(line);
    return { id: pr ? `#${pr}` : sha.slice(0, 7), title, pr: pr ? Number(pr) : null, commits: [sha] };
  });
  const [commit, previousCommit] = repo.git("rev-parse", "HEAD", "v1.0.0").split("\n");
  return { commit, previous: { tag: "v1.0.0", commit: previousCommit }, path, changes };
}

const jobOf = (repo, { path, ...job } = {}) => ({
  step: testSteps().step,
  signal: new AbortController().signal,
  dir: async () => repo.dir,
  release: releaseOf(repo, path),
  settings: {},
  sandbox: null,
  local: true,
  reports: [],
  checks: [],
  slot: (work) => work(),
  recordFlakes: null,
  ...job,
});

export const examine = (repo, job) => examineTests(jobOf(repo, job)).then(inEnglish);

/** Gives `use` a function that opens a commit's site. */
export function withSites(repo, use) {
  const job = jobOf(repo);
  const sites = createSites(job);
  return use((commit = job.release.commit) => sites.open(commit, { timeoutMs: 60_000 })).finally(sites.close);
}

/** The ids of the living processes whose command line holds `marker`. */
export const processesWith = (marker) =>
  readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
