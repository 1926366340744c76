// A release whose packages and versions are those that its changesets state.

import { ReleaseError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import type { Said } from "../../base/said.ts";
import { errorFor, say } from "../../messages/say.ts";
import { type Changesets, LEVELS, type Step } from "../../packages/changesets.ts";
import type { Member } from "../../packages/types.ts";
import type { Change, Fragment } from "../../record/release.ts";
import { spentAmong, withInsight } from "../insight.ts";
import { withOrigins } from "../news/origins.ts";
import type { Range } from "../range.ts";
import { isAncestor } from "../repository.ts";
import { parseVersion, type Version } from "../version.ts";
import { byProminence } from "../workspace/packages.ts";
import { rangesOf, readParts, readShares } from "../workspace/plan.ts";
import type { Inquiry, Plan, Share } from "../workspace/types.ts";
import type { Wanted } from "../workspace/wanted.ts";
import { byPackage, chooseSteps } from "./choose.ts";
import { awaitingTags } from "./versioned.ts";

export async function planFromChangesets(inquiry: Inquiry, setup: Changesets, named: Wanted[]): Promise<Plan> {
  const { repo, ends, layout } = inquiry;
  const { steps, used, asked } = await chooseSteps(inquiry, setup, named);
  if (steps.length === 0) {
    const versioned = named.length === 0 ? await awaitingTags(inquiry) : [];
    return versioned.length > 0 ? planFromChangesets(inquiry, setup, versioned) : nothingWaits(inquiry, named);
  }

  const subjects = new Map(
    [...layout.separate, ...named.map(({ subject }) => subject)].map((subject) => [subject.path, subject]),
  );
  const wanted = steps.flatMap((step) => {
    const subject = subjects.get(step.member.path);
    return subject ? { step, subject, request: versionOf(step.version, step.member) } : [];
  });
  for (const { step, subject, request } of wanted) {
    const taken = subject.scheme.tags.find(({ version }) => version.text === request.text);
    if (taken && !asked.has(subject.path) && !(await isInLine(repo.dir, taken.commit, ends.to.commit)))
      throw errorFor("error.uncarried_version", { tag: taken.name, path: step.member.manifest.path });
  }
  const ranges = await rangesOf(inquiry, wanted);
  const parts = await withStarts(repo.dir, ranges);
  const found = await withOrigins(repo.dir, ends.to.commit, used, [], parts[0]?.start?.commit);
  const own = byPackage(found);
  const adoptedBy = (name: string | null | undefined): string[] =>
    (own.get(name ?? "") ?? []).flatMap(({ commit }) => commit ?? []);
  const { changes: split, ...history } = await readParts(
    inquiry,
    parts.map((part, index) => ({ ...part, adopted: adoptedBy(wanted[index]?.step.member.name) })),
  );

  const changeOf = new Map(split.flat().flatMap(({ id, commits }) => commits.map((sha) => [sha, id])));
  const fragments = found.map(
    (each): Fragment => ({
      ...each,
      tool: "changesets",
      kind: null,
      issues: [],
      change: changeOf.get(each.commit ?? "") ?? null,
    }),
  );
  const spent = spentAmong(fragments, split.flat()).filter(({ bumps }) => Object.keys(bumps).length > 0);
  if (spent.length > 0) return planFromChangesets(inquiry, withoutBumps(setup, spent), named);
  const fragmentsOf = byPackage(fragments);
  const shares = wanted.flatMap(({ step, subject, request }, index): Share[] => {
    const [range, name] = [parts[index], step.member.name ?? ""];
    const [typed, mine = []] = [asked.get(subject.path)?.typed, fragmentsOf.get(name)];
    const why = typed ? say("version.asked", { asked: typed }) : explain(step, mine, setup);
    const stated = (split[index] ?? []).map((change) => (used.length > 0 ? asStated(change, mine, name) : change));
    const changes = withInsight(stated, mine, [subject.path], inquiry.insight);
    const isTagged =
      step.isTagged || typed !== undefined || (subject.scheme.tags.length > 0 && subject.scheme.prefix.includes(name));
    return range
      ? [
          {
            subject,
            range,
            version: range.asked ?? request,
            why,
            isTagged,
            untagged: subject.version,
            changes,
            fragments: mine,
            updates: step.updates,
          },
        ]
      : [];
  });
  return { ...history, shares, fragments, nothingToRelease: false };
}

const isInLine = async (dir: string, a: string, b: string): Promise<boolean> =>
  (await isAncestor(dir, a, b)) || isAncestor(dir, b, a);

const withoutBumps = (setup: Changesets, spent: Fragment[]): Changesets => ({
  ...setup,
  waiting: setup.waiting.map((each) => (spent.some(({ path }) => path === each.path) ? { ...each, bumps: {} } : each)),
});

/** A package without tags was last released when changesets were last used up, or else with its siblings. */
async function withStarts(dir: string, ranges: Range[]): Promise<Range[]> {
  const untagged = ranges.find(({ start }) => !start);
  if (!untagged) return ranges;
  const removal = [
    "log",
    "-1",
    "--format=%H",
    "--no-renames",
    "--diff-filter=D",
    untagged.to.commit,
    "--",
    ":(top).changeset/*.md",
  ];
  const commit = (await git(dir, removal)) || ranges.find(({ start }) => start)?.start?.commit;
  return ranges.map((range) => (range.start || !commit ? range : { ...range, start: { commit, tag: null } }));
}

function versionOf(text: string | null, { manifest, version: stated }: Member): Version {
  const version = parseVersion(text ?? "");
  if (version) return version;
  throw new ReleaseError("bad_version", {
    problem: `${manifest.path} has the version "${stated}", which cannot be bumped.`,
    fix: "Write one such as 1.2.0.",
  });
}

function explain(
  { member, level, sharesWith, updates: [update] }: Step,
  fragments: Fragment[],
  { pre }: Changesets,
): Said {
  const cause = fragments.find(({ bumps }) => bumps[member.name ?? ""] === level);
  if (cause)
    return say("version.changeset", { bump: level, path: cause.path, pre: pre?.mode === "pre" ? pre.tag : null });
  if (sharesWith) return say("version.shared", { name: sharesWith });
  if (update) return say("version.dependent", update);
  return say(pre?.mode === "exit" ? "version.pre_exit" : "version.follows");
}

/** Those who keep changesets have said which changes users should read about, and which of them break something. */
function asStated(change: Change, fragments: Fragment[], name: string): Change {
  const levels = fragments.filter((fragment) => fragment.change === change.id).map(({ bumps }) => bumps[name]);
  const level = LEVELS.findLast((each) => levels.includes(each)) ?? "none";
  if (level === "none") {
    return change.skipped || change.breaking || change.category === "security"
      ? change
      : { ...change, skipped: say("skip.no_changeset") };
  }
  const isVague = change.category === "changed" && level === "minor" && !change.breaking;
  return {
    ...change,
    skipped: null,
    breaking: level === "major" || (change.breaking && level === "minor"),
    category: isVague ? "added" : change.category,
  };
}

async function nothingWaits(inquiry: Inquiry, named: Wanted[]): Promise<Plan> {
  const [subject] = named[0] ? [named[0].subject] : byProminence(inquiry.repo, inquiry.layout.separate, (each) => each);
  const read = await readShares(inquiry, subject ? [{ subject, request: null, typed: "" }] : []);
  const why = say("history.no_changesets");
  return {
    ...read,
    shares: read.shares.map((share) => ({ ...share, why })),
    warnings: [...read.warnings, why],
    fragments: [],
    nothingToRelease: true,
  };
}
