import { createHash } from "node:crypto";
import type { ReleaseError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { pinned } from "../../engine/persist.ts";
import { readOnly } from "../../history/commits.ts";
import { isNamed, probablyMissing, readUnshipped, sourcesOf, type Unshipped } from "../../history/fixes.ts";
import { releaseThatShipped } from "../../history/lookup.ts";
import { findLine, type Line } from "../../history/maintenance.ts";
import { isAncestor } from "../../history/repository.ts";
import { errorFor, say } from "../../messages/say.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { withdrawnRelease } from "../../record/marks.ts";
import type { GitObject } from "../../record/publishing.ts";
import type { Run } from "../run.ts";
import { commitPick, pickTree } from "./cherry-pick.ts";
import { type CutPlan, openTrunk } from "./trunk.ts";

type Hotfix = NonNullable<ReleaseRequest["hotfix"]>;

/** All that git says of a hotfix before anything is picked. */
interface Survey extends Unshipped {
  dir: string;
  line: Line;
  trunk: string;
  /** In the trunk's order. */
  wanted: Unshipped["groups"];
}

/** Picks the changes onto their release's branch. The commits are in the mirror alone, so nothing is written. */
export async function planHotfix(run: Run, repo: string, hotfix: Hotfix): Promise<CutPlan> {
  let surveyed: Promise<Survey> | undefined;
  const survey = (): Promise<Survey> => (surveyed ??= surveyHotfix(run, repo, hotfix));
  const { branch, isNew, sources, ...cut } = await run.step("hotfix", async () => {
    const { line, trunk, wanted, onBranch } = await survey();
    const { onto, next, base, branch, isNew } = line;
    const sources = wanted
      .filter((group) => !onBranch.has(group))
      .flatMap((group) => sourcesOf(group).map(({ sha }) => ({ change: group.id, source: sha })));
    return { tags: [next], onto: onto.name, trunk, changes: wanted.map(({ id }) => id), base, branch, isNew, sources };
  });
  const digest = createHash("sha1")
    .update(sources.map(({ source }) => source).join())
    .digest("hex");
  const made = await pinned(run, { kind: "picks", base: cut.base, digest }, null, async () =>
    pickAll(run, await survey(), cut.base, sources),
  );
  const picks = sources.map((pick, index) => ({ ...pick, commit: made[index]?.object.sha ?? "" }));
  const isWithdrawn = await run.step("onto-withdrawn", () => run.world.store?.isOwn(withdrawnRelease(repo, cut.onto)));
  const warnings = [
    ...(isWithdrawn ? [say("hotfix.onto_withdrawn", { tag: cut.onto })] : []),
    ...(isNew ? [say("hotfix.new_branch", { branch, tag: cut.onto })] : []),
  ];
  return { cut: { kind: "hotfix", ...cut, picks, warnings }, commit: picks.at(-1)?.commit ?? cut.base, branch };
}

async function surveyHotfix(run: Run, name: string, { changes, onto }: Hotfix): Promise<Survey> {
  const [repo, trunk] = await openTrunk(run, name);
  // A release that goes out meanwhile must not move it to another line.
  const earlier = run.before.proposal?.release.cut;
  const line = await findLine(repo, trunk, onto ?? (earlier?.kind === "hotfix" ? earlier.onto : undefined));
  const { github } = run.world.repository(name);
  const unshipped = await readUnshipped(repo.dir, line, trunk.commit, github?.findPullRequests);
  const survey = { ...unshipped, dir: repo.dir, line, trunk: trunk.branch, wanted: [] };
  const wanted = new Set<Survey["groups"][number]>();
  for (const change of changes) {
    const group = survey.groups.find((each) => isNamed(each, change)) ?? (await askGitHub(run, name, change, survey));
    if (survey.shipped.has(group)) throw errorFor("error.already_shipped", { change, tag: line.onto.name });
    wanted.add(group);
  }
  return { ...survey, wanted: survey.groups.filter((group) => wanted.has(group)) };
}

/** A pull request that no commit names, or else the reason why the change cannot be taken. */
async function askGitHub(run: Run, repo: string, change: string, survey: Survey): Promise<Survey["groups"][number]> {
  const { dir, line, groups, trunk: branch } = survey;
  const { github } = run.world.repository(repo);
  const isOut = async (commit?: string): Promise<boolean> => !!commit && isAncestor(dir, commit, line.onto.commit);
  const shipped = errorFor("error.already_shipped", { change, tag: line.onto.name });
  if (await isOut((await releaseThatShipped(dir, change))?.commit)) throw shipped;
  if (!github || !change.startsWith("#")) throw errorFor("error.unknown_change", { change, branch });
  const { merge } = await github.pulls.read(Number(change.slice(1)));
  const group = merge && groups.find((each) => isNamed(each, merge.commit));
  if (group) return group;
  throw (await isOut(merge?.commit)) ? shipped : errorFor("error.not_merged", { change, branch });
}

async function pickAll(
  run: Run,
  survey: Survey,
  base: string,
  sources: { change: string; source: string }[],
): Promise<{ source: string; object: GitObject }[]> {
  const { dir, line, wanted } = survey;
  const made: { source: string; object: GitObject }[] = [];
  for (const commit of await readOnly(
    dir,
    sources.map(({ source }) => source),
  )) {
    const group = wanted.find((each) => isNamed(each, commit.sha));
    if (!group) throw errorFor("error.unknown_change", { change: commit.sha, branch: survey.trunk });
    const parent = made.at(-1)?.object.sha ?? base;
    const { tree, conflicts } = await pickTree(dir, parent, commit.sha);
    if (conflicts.length > 0) throw await conflict(survey, group, commit.sha, conflicts);
    const addsNothing = tree === (await git(dir, ["rev-parse", `${parent}^{tree}`]));
    if (addsNothing && sourcesOf(group).length === 1)
      throw errorFor("error.already_shipped", { change: group.id, tag: line.onto.name });
    made.push({
      source: commit.sha,
      object: await commitPick(dir, run.world.committer, { tree, parent }, commit, group),
    });
  }
  return made;
}

async function conflict(
  { dir, line, groups, wanted, onBranch }: Survey,
  group: Survey["groups"][number],
  source: string,
  paths: string[],
): Promise<ReleaseError> {
  const earlier = groups
    .slice(0, groups.indexOf(group))
    .filter((each) => !onBranch.has(each) && !wanted.includes(each));
  const missing = await probablyMissing(dir, source, paths, earlier);
  return errorFor("error.pick_conflict", {
    ...{ change: group.id, tag: line.onto.name, branch: line.branch, paths },
    missing: missing.map(({ id, title }) => `${id} ("${title.replace(` (${id})`, "")}")`),
    all: groups.filter((each) => missing.includes(each) || wanted.includes(each)).map(({ id }) => id),
  });
}
