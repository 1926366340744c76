// A release whose packages and versions are those that its changesets state.
import { ReleaseError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { type Changeset, type Changesets, LEVELS, planChangesets, type Step } from "../../packages/changesets.ts";
import type { Member } from "../../packages/types.ts";
import type { Change, Fragment } from "../../record/release.ts";
import { bumped } from "../bump.ts";
import { withOrigins } from "../news/origins.ts";
import { parseRequest } from "../range.ts";
import { parseVersion, type Version } from "../version.ts";
import { byProminence } from "../workspace/packages.ts";
import { rangesOf, readParts, readShares } from "../workspace/plan.ts";
import type { Plan, Reading, Share, Subject } from "../workspace/types.ts";
import { ambiguous, findTagged, type Wanted } from "../workspace/wanted.ts";

export async function planFromChangesets(reading: Reading, setup: Changesets, named: Wanted[]): Promise<Plan> {
  const { repo, ends, layout } = reading;
  const { steps, used, asked } = await chooseSteps(reading, setup, named);
  if (steps.length === 0) return nothingWaits(reading, named);

  const subjects = new Map(
    [...layout.separate, ...named.map(({ subject }) => subject)].map((subject) => [subject.path, subject]),
  );
  const wanted = steps.flatMap((step) => {
    const subject = subjects.get(step.member.path);
    return subject ? { step, subject, request: versionOf(step.version, step.member) } : [];
  });
  const ranges = await rangesOf(reading, wanted);
  // A package without tags was last released when changesets were last used up.
  const lastUsed = ranges.every(({ start }) => start)
    ? ""
    : await git(repo.dir, [
        "log",
        "-1",
        "--format=%H",
        "--no-renames",
        "--diff-filter=D",
        ends.to.commit,
        "--",
        ":(top).changeset/*.md",
      ]);
  const parts = ranges.map((range) => ({
    ...range,
    start: range.start ?? (lastUsed ? { commit: lastUsed, tag: null } : null),
  }));
  const found = await withOrigins(repo.dir, ends.to.commit, used, [], parts[0]?.start?.commit);
  const own = byPackage(found);
  const adoptedBy = (name: string | null | undefined): string[] =>
    (own.get(name ?? "") ?? []).flatMap(({ commit }) => commit ?? []);
  const { changes: split, ...history } = await readParts(
    reading,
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
  const fragmentsOf = byPackage(fragments);
  const shares = wanted.flatMap(({ step, subject, request }, index): Share[] => {
    const [range, name] = [parts[index], step.member.name ?? ""];
    const [typed, mine = []] = [asked.get(subject.path)?.typed, fragmentsOf.get(name)];
    const why = typed ? say("version.asked", { asked: typed }) : explain(step, mine, setup);
    const changes = (split[index] ?? []).map((change) => (used.length > 0 ? asStated(change, mine, name) : change));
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

/** Changesets' plan, narrowed to the packages that were named and with the versions that were. */
async function chooseSteps(
  reading: Reading,
  setup: Changesets,
  named: Wanted[],
): Promise<{ steps: Step[]; used: Changeset[]; asked: Map<string, Wanted> }> {
  const { layout, query } = reading;
  const { members } = layout;
  const waiting = named.length > 0 && setup.pre?.mode !== "exit" ? concerning(setup.waiting, named) : setup.waiting;
  const plan = (wanted: Wanted[]) => planChangesets({ ...setup, waiting }, members, versionsIn(wanted));
  const overrides = await findTagged(reading, query.overrides ?? []);
  const { request } = parseRequest(query.version);
  const wanted = named.filter((each) => each.request);
  if (named.length === 0 && request) {
    const typed = query.version?.trim() ?? "";
    wanted.push(
      ...meantBy(typed, (await plan([])).steps, layout.separate).map((subject) => ({ subject, request, typed })),
    );
  }
  const asked = new Map([...wanted, ...overrides].map((each) => [each.subject.path, each]));
  if (asked.size === 0 && waiting.length === 0 && setup.pre?.mode !== "exit") return { steps: [], used: [], asked };
  const { steps, used } = await plan([...asked.values()]);
  const planned = new Set(steps.map(({ member }) => member.path));
  const skipped = [...asked.values()].find(({ subject }) => !planned.has(subject.path));
  if (skipped) {
    throw new ReleaseError("skipped_package", {
      problem: `${skipped.typed} is for ${skipped.subject.name}, which changesets skips: it is ignored, private or without a version.`,
      fix: "Change `ignore` or `privatePackages` in .changeset/config.json, or give its package.json a version.",
    });
  }
  return { steps, used, asked };
}

/** A changeset is used whole, so one that also names another package brings that package's changesets along. */
function concerning(waiting: Changeset[], named: Wanted[]): Changeset[] {
  const own = byPackage(waiting);
  const names = new Set(named.map(({ subject }) => subject.name ?? ""));
  for (const name of names)
    for (const { bumps } of own.get(name) ?? []) for (const other of Object.keys(bumps)) names.add(other);
  return waiting.filter(({ bumps }) => Object.keys(bumps).every((name) => names.has(name)));
}

/** A bare version is for the only package that it can be for, or for all that get one version together. */
function meantBy(typed: string, steps: Step[], subjects: Subject[]): Subject[] {
  const own = steps.filter(({ isTagged, updates, sharesWith }) => isTagged && (updates.length === 0 || sharesWith));
  const paths = new Set((own.length > 0 ? own : steps).map(({ member }) => member.path));
  const meant = subjects.filter(({ path, members }) =>
    paths.size > 0 ? paths.has(path) : subjects.length === 1 || !members[0]?.manifest.isPrivate,
  );
  const areTogether =
    own.length > 0 && own.every(({ version, sharesWith }) => sharesWith && version === own[0]?.version);
  if (meant.length === 1 || areTogether) return meant;
  throw ambiguous(typed, meant.length > 0 ? meant : subjects);
}

function versionsIn(wanted: Wanted[]): Map<Member, string> {
  return new Map(
    wanted.flatMap(
      ({
        subject: {
          members: [member],
          version,
          scheme,
        },
        request,
      }) => {
        if (!member || !request) return [];
        const next =
          typeof request === "string" ? bumped(parseVersion(version ?? "") ?? undefined, request, scheme) : request;
        return [[member, next.text.replace(/^\d+\.\d+(?=$|-)/, "$&.0")]];
      },
    ),
  );
}

function versionOf(text: string | null, { manifest, version: stated }: Member): Version {
  const version = parseVersion(text ?? "");
  if (version) return version;
  throw new ReleaseError("bad_version", {
    problem: `${manifest.path} has the version "${stated}", which cannot be bumped.`,
    fix: "Write one such as 1.2.0.",
  });
}

function byPackage<T extends Changeset>(changesets: T[]): Map<string, T[]> {
  const own = new Map<string, T[]>();
  for (const changeset of changesets)
    for (const name of Object.keys(changeset.bumps)) own.set(name, [...(own.get(name) ?? []), changeset]);
  return own;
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

async function nothingWaits(reading: Reading, named: Wanted[]): Promise<Plan> {
  const [subject] = named[0] ? [named[0].subject] : byProminence(reading.repo, reading.layout.separate, (each) => each);
  const read = await readShares(reading, subject ? [{ subject, request: null, typed: "" }] : []);
  const why = say("history.no_changesets");
  return {
    ...read,
    shares: read.shares.map((share) => ({ ...share, why })),
    warnings: [...read.warnings, why],
    fragments: [],
    nothingToRelease: true,
  };
}
