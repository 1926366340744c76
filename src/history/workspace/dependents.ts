import { decodeText } from "../../base/decode.ts";
import type { Said } from "../../base/said.ts";
import { readFiles } from "../../base/tree.ts";
import { say, says } from "../../messages/say.ts";
import { loadAdmits } from "../../packages/admits.ts";
import { textsAt } from "../../packages/document.ts";
import { parseJson } from "../../packages/parsers.ts";
import { planReleases } from "../../packages/plan.ts";
import type { Member } from "../../packages/types.ts";
import { unspent } from "../insight.ts";
import { compareVersions } from "../version.ts";
import { groupOf } from "./lockstep.ts";
import type { Inquiry, Share, Subject } from "./types.ts";
import type { Wanted } from "./wanted.ts";

const RELEASE_PLEASE_CONFIGS = [
  "release-please-config.json",
  ".release-please-config.json",
  ".github/release-please-config.json",
];
const ECOSYSTEM_OF_PLUGIN = new Map<string, Member["ecosystem"]>([
  ["node-workspace", "npm"],
  ["cargo-workspace", "cargo"],
]);

/** Whether it has something for its users. */
export const isDue = ({ changes, fragments }: Share): boolean =>
  unspent(fragments, changes).length > 0 || changes.some(({ skipped }) => !skipped);

/** The chosen packages' shares, and those of all that must follow; null if one of those is not among `shares`. */
export async function withDependents(
  { repo, ends, layout }: Inquiry,
  shares: Share[],
  chosen: Subject[],
  everyone: Wanted[],
): Promise<Share[] | null> {
  const isChosen = new Set(chosen);
  if (everyone.length === 1 || shares[0]?.range.existing) return shares.filter(({ subject }) => isChosen.has(subject));
  const shareOf = new Map(shares.map((share) => [share.subject, share]));
  const leaders = leadersOf(shares);
  // Its manifest has gone on past its tags, so a release that nobody asked for might tag a version that is out already.
  const isUntracked = (subject: Subject): boolean =>
    !isChosen.has(subject) &&
    !groupOf(subject.members, subject.scheme) &&
    says(shareOf.get(subject)?.why ?? null, "version.stated");
  const tracked = everyone.filter(({ subject }) => !isUntracked(subject));
  const candidates = tracked.map(({ subject }) => {
    const group = groupOf(subject.members, subject.scheme);
    const own = shareOf.get(subject);
    const leader = own?.range.asked || !group ? own : leaders.get(group);
    const members = [...subject.members, ...subject.followers.map(({ member }) => member)];
    return { subject, own, leader, members, group, version: leader?.version.text ?? subject.version ?? "" };
  });
  const roots = layout.members.filter(({ path }) => !path);
  const plan = planReleases(
    candidates,
    candidates.filter(({ subject }) => isChosen.has(subject)),
    await loadAdmits(),
    roots,
    await eagerEcosystems(repo.dir, ends.to.commit),
  );
  const planned: Share[] = [];
  for (const [{ own, leader }, { cause, updates }] of plan) {
    if (!own || !leader) return null;
    planned.push({ ...own, version: leader.version, why: explain(own, leader, cause?.subject, updates), updates });
  }
  return planned;
}

/** Where a plugin of release-please gives every dependent of a released package a patch. */
async function eagerEcosystems(dir: string, commit: string): Promise<Member["ecosystem"][]> {
  const [file] = await readFiles(dir, commit, RELEASE_PLEASE_CONFIGS);
  if (!file) return [];
  const { root } = await parseJson(decodeText(file.bytes));
  const plugins = [...textsAt(root, "plugins"), ...textsAt(root, "plugins", "type")];
  return plugins.flatMap((plugin) => ECOSYSTEM_OF_PLUGIN.get(plugin) ?? []);
}

/** The share whose version each group takes: one that was asked for, or else the highest. */
function leadersOf(shares: Share[]): Map<string | null, Share> {
  const isAsked = ({ range }: Share): number => Number(range.asked !== null);
  const rising = shares.toSorted((a, b) => isAsked(a) - isAsked(b) || compareVersions(a.version, b.version));
  return new Map(rising.map((share) => [groupOf(share.subject.members, share.subject.scheme), share]));
}

function explain(own: Share, leader: Share, cause: Subject | undefined, [update]: Share["updates"]): Said {
  if (leader.version.text !== own.version.text) return say("version.shared", { name: leader.subject.name });
  if (!cause || isDue(own)) return own.why;
  return update ? say("version.dependent", update) : say("version.shared", { name: cause.name });
}
