import { classify } from "../../src/history/classify.ts";
import { readRelease as read } from "../../src/history/release.ts";
import { slipway } from "../helpers/cli.ts";
import { flat, inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";

/** A repository with one release behind it. */
export function released(tag = "v1.0.0", files = undefined) {
  const repo = createRepo();
  repo.commit("Begin", files);
  repo.tag(tag);
  return repo;
}

/** Does `work` on a new branch that starts at `from`, then returns to `main`. */
export function onBranch(repo, name, from, work) {
  repo.git("switch", "-q", "-c", name, from);
  const result = work();
  repo.git("switch", "-q", "main");
  return result;
}

export function mergePull(repo, branch, number, title) {
  repo.git("merge", "-q", "--no-ff", branch, "-m", `Merge pull request #${number} from someone/${branch}\n\n${title}`);
  return repo.git("rev-parse", "HEAD");
}

export const listed = (release) => release.changes.filter(({ skipped }) => !skipped).map(({ title }) => title);

export const pull = (number, title, more = {}) => ({ number, title, body: "", labels: [], author: "tester", ...more });

export const pullsOf = (pulls) => async () => new Map(Object.entries(pulls));

export const readRelease = async (...args) => flat(await read(...args));

export const judge = (title, more = {}) =>
  inEnglish(classify({ title, body: "", labels: [], paths: ["src/a.js"], author: null, ...more }));

/** What the built program proposes. */
export const propose = async (repo) =>
  (await slipway(["prepare", "--repo", repo.dir, "--no-model", "--no-tests", "--no-api", "--json"])).json;
