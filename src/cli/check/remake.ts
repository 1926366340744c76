import { failureOf } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { english } from "../../base/said.ts";
import { readFiles } from "../../base/tree.ts";
import { applyEdit } from "../../files/edit.ts";
import type { World } from "../../flows/run.ts";
import { PLAIN_DIFF } from "../../history/commits.ts";
import { readRelease } from "../../history/release.ts";
import { says } from "../../messages/say.ts";
import { leadOf, tagsOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import { proposeHere } from "../propose.ts";
import { compareFile, type Difference } from "./compare.ts";
import type { PastRelease } from "./past.ts";

export interface Remade {
  tags: string[];
  /** The files that Slipway would have left as the real release did. */
  same: string[];
  /** Other work that came with the real release commit. */
  unrelated: string[];
  differences: Difference[];
  isRefused?: true;
  /** The calendar gives today's version, which says nothing of what it gave then. */
  followsCalendar?: true;
  /** The tags that it would have chosen unasked, if those are others. */
  unasked: { tags: string[]; why: string } | null;
}

export interface Remaking {
  /** The repository as it was before the release. */
  copy: string;
  world: World;
  release: PastRelease;
  before: string;
  after: string;
}

/** Proposes a release that has been made, by its real tags, and compares the two. */
export async function remake(remaking: Remaking): Promise<Remade> {
  const { copy, world, release } = remaking;
  const tags = release.tags.map(({ name }) => name);
  const request = { repo: "copy", noTests: true, noApi: true, ...(tags.length > 1 ? { tags } : { version: tags[0] }) };
  try {
    const { proposal } = await proposeHere(world, request, { quiet: true });
    const { differences, ...files } = await compareCommit(remaking, proposal);
    return {
      tags,
      ...files,
      differences: [...compareTags(tags, proposal), ...differences],
      ...(await unasked(copy, tags)),
    };
  } catch (error) {
    const { problem, fix } = failureOf(error);
    const refusal = {
      path: null,
      what: `Slipway would have refused: ${problem} ${fix}`,
      theirs: [],
      ours: [],
      mend: null,
    };
    return { tags, same: [], unrelated: [], differences: [refusal], unasked: null, isRefused: true };
  }
}

function compareTags(real: string[], { release }: Proposal): Difference[] {
  const made = tagsOf(release);
  const [theirs, ours] = [real.filter((tag) => !made.includes(tag)), made.filter((tag) => !real.includes(tag))];
  return theirs.length + ours.length > 0 ? [{ path: null, what: "The tags differ", theirs, ours, mend: null }] : [];
}

async function compareCommit(
  { copy, release, before, after }: Remaking,
  proposal: Proposal,
): Promise<Pick<Remade, "same" | "unrelated" | "differences">> {
  const changed = await git(copy, ["diff-tree", "-r", "-z", "--name-only", ...PLAIN_DIFF, before, after]);
  const edits = new Map(proposal.edits.map((edit) => [edit.path, edit]));
  const paths = [...new Set([...edits.keys(), ...changed.split("\0")])].filter((path) => path && !isSettings(path));
  const contents = async (commit: string) =>
    new Map((await readFiles(copy, commit, paths)).map(({ path, bytes }) => [path, bytes]));
  const [old, real] = await Promise.all([contents(before), contents(after)]);
  const differences = paths.flatMap((path) => {
    const [original = null, theirs = null, edit] = [old.get(path), real.get(path), edits.get(path)];
    const ours = edit ? applyEdit(original, edit) : original;
    return compareFile({ path, before: original, theirs, ours }, release.tags, proposal);
  });
  const others = paths.filter((each) => differences.every(({ path }) => path !== each));
  return {
    same: others.filter((path) => edits.has(path)),
    unrelated: others.filter((path) => !edits.has(path)),
    differences,
  };
}

/** The copy has today's. */
const isSettings = (path: string): boolean => /^\.github\/slipway\.ya?ml$/i.test(path);

async function unasked(copy: string, real: string[]): Promise<Pick<Remade, "unasked" | "followsCalendar">> {
  const release = await readRelease(copy, {});
  if (release.nothingToRelease) return { unasked: { tags: [], why: "No change seemed to concern users." } };
  const tags = tagsOf(release);
  if (real.every((tag) => tags.includes(tag))) return { unasked: null };
  const { why } = release.packages.find(({ tag }) => tag && !real.includes(tag)) ?? leadOf(release);
  if (says(why, "version.calendar")) return { unasked: null, followsCalendar: true };
  return { unasked: { tags, why: english(why) } };
}
