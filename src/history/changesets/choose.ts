// How a request narrows or overrules the plan of changesets.

import { ReleaseError } from "../../base/errors.ts";
import { addTo } from "../../base/groups.ts";
import { type Changeset, type Changesets, planChangesets, type Step } from "../../packages/changesets.ts";
import type { Member } from "../../packages/types.ts";
import { bumped } from "../bump.ts";
import { stageIn } from "../prerelease.ts";
import { parseRequest } from "../range.ts";
import { parseVersion } from "../version.ts";
import type { Inquiry, Subject } from "../workspace/types.ts";
import { ambiguous, findTagged, type Wanted } from "../workspace/wanted.ts";

/** Changesets' plan, narrowed to the packages that were named and with the versions that were. */
export async function chooseSteps(
  inquiry: Inquiry,
  setup: Changesets,
  named: Wanted[],
): Promise<{ steps: Step[]; used: Changeset[]; asked: Map<string, Wanted> }> {
  const { layout, query } = inquiry;
  const { members } = layout;
  const stage = stageIn(query.version);
  if (stage && !(setup.pre?.mode === "pre" && [setup.pre.tag, "prerelease"].includes(stage))) throw notInPreMode(stage);
  const waiting = named.length > 0 && setup.pre?.mode !== "exit" ? concerning(setup.waiting, named) : setup.waiting;
  const plan = (wanted: Wanted[]) => planChangesets({ ...setup, waiting }, members, versionsIn(wanted));
  const overrides = await findTagged(inquiry, query.overrides ?? []);
  const { request } = parseRequest(query.version);
  const wanted = named.filter((each) => each.request);
  if (named.length === 0 && request) {
    const typed = query.version?.trim() ?? "";
    wanted.push(
      ...meantBy(typed, (await plan([])).steps, waiting, layout.separate).map((subject) => ({
        subject,
        request,
        typed,
      })),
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

/** Outside that mode a prerelease would use up the changesets that the stable release needs. */
const notInPreMode = (stage: string): ReleaseError =>
  new ReleaseError("not_in_pre_mode", {
    problem: `With changesets, .changeset/pre.json decides on prereleases, and it does not ask for ${stage}.`,
    fix: `Run \`npx changeset pre enter ${stage === "prerelease" ? "beta" : stage}\`, commit that, and prepare again.`,
  });

/** A changeset is used whole, so one that also names another package brings that package's changesets along. */
function concerning(waiting: Changeset[], named: Wanted[]): Changeset[] {
  const own = byPackage(waiting);
  const names = new Set(named.map(({ subject }) => subject.name ?? ""));
  for (const name of names)
    for (const { bumps } of own.get(name) ?? []) for (const other of Object.keys(bumps)) names.add(other);
  return waiting.filter(({ bumps }) => Object.keys(bumps).every((name) => names.has(name)));
}

/** A bare version is for the only package that it can be for, or for all that get one version together. */
function meantBy(typed: string, steps: Step[], waiting: Changeset[], subjects: Subject[]): Subject[] {
  const stated = byPackage(waiting);
  const own = steps.filter(({ member, isTagged }) => isTagged && stated.has(member.name ?? ""));
  const paths = new Set((own.length > 0 ? own : steps).map(({ member }) => member.path));
  const meant = subjects.filter(({ path, members }) =>
    paths.size > 0 ? paths.has(path) : subjects.length === 1 || !members[0]?.manifest.isPrivate,
  );
  const areTogether =
    own.length > 0 && own.every(({ version, sharesWith }) => sharesWith && version === own[0]?.version);
  const shareOneTag = new Set(meant.map(({ scheme }) => scheme)).size === 1;
  if (shareOneTag || areTogether) return meant;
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

export function byPackage<T extends Changeset>(changesets: T[]): Map<string, T[]> {
  const own = new Map<string, T[]>();
  for (const changeset of changesets) for (const name of Object.keys(changeset.bumps)) addTo(own, name, changeset);
  return own;
}
