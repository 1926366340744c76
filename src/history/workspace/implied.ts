// Versions that are not inferred, though nobody typed them: a commit's `Release-As:` footer, and prereleases.

import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import { bumped, bumpFor } from "../bump.ts";
import { nextPrerelease, stableOf, stageIn } from "../prerelease.ts";
import { compareVersions, isStable, parseVersion, type Version } from "../version.ts";
import type { Inquiry, Share } from "./types.ts";
import type { Wanted } from "./wanted.ts";

const USUAL_BRANCHES = { alpha: "alpha", beta: "beta", rc: "rc" };

/** What the request or the branch asks of every version: a prerelease with this word or, with null, a stable one. */
type Staging = { stage: string | null; why: Said } | null;

export async function stagingOf({ repo, query, ends: { to } }: Inquiry): Promise<Staging> {
  const typed = stageIn(query.version);
  if (typed) return { stage: typed, why: say("version.asked", { asked: typed }) };
  if (!to.branch || query.version?.trim() || query.tags) return null;
  const { prereleases } = await readRepoSettings(repo.dir, to.commit);
  const [, stage] = Object.entries(prereleases ?? USUAL_BRANCHES).find(([branch]) => branch === to.branch) ?? [];
  if (stage) return { stage, why: say("version.branch_stage", { branch: to.branch, stage }) };
  return prereleases ? { stage: null, why: say("version.branch_stable", { branch: to.branch }) } : null;
}

/** The newest footer counts. */
function footerOf({ changes, range }: Share): { version: Version; change: string; isUsable: boolean } | null {
  const change = changes.findLast(({ releaseAs }) => releaseAs);
  const version = parseVersion(change?.releaseAs ?? "");
  if (!change || !version || range.asked) return null;
  const isTaken = range.scheme.tags.some((tag) => compareVersions(tag.version, version) === 0);
  const isLow = range.previous && compareVersions(version, range.previous.version) <= 0;
  return { version, change: change.id, isUsable: !isTaken && !isLow };
}

const hasFooter = (share: Share): boolean => footerOf(share)?.isUsable === true;

/** A footer makes a release even of an empty commit, and so does a prerelease that has reached a stable branch. */
export const isCalledFor = (share: Share, staging: Staging): boolean =>
  hasFooter(share) || (staging?.stage === null && !!share.range.previous && !isStable(share.range.previous.version));

/** A footer that has gone stale must not hold up every later release. */
export const staleFooters = (shares: Share[]): Said[] =>
  shares
    .map(footerOf)
    .flatMap((footer) =>
      footer?.isUsable === false
        ? say("history.stale_footer", { change: footer.change, version: footer.version.text })
        : [],
    );

/** The version to ask for in place of the one that was inferred, if any. */
export function impliedBy(share: Share, staging: Staging): Wanted[] {
  const { subject, range } = share;
  if (range.asked) return [];
  const want = (request: Version, why: Said): Wanted[] => [{ subject, request, typed: request.text, why }];
  const footer = hasFooter(share) ? footerOf(share) : null;
  const byFooter = footer && say("version.footer", { change: footer.change, version: footer.version.text });
  if (footer && byFooter && !(staging?.stage && isStable(footer.version))) return want(footer.version, byFooter);
  if (!staging) return [];
  const target = footer?.version ?? stableTarget(share);
  if (staging.stage)
    return want(nextPrerelease(target, staging.stage, range.scheme, range.previous?.version), byFooter ?? staging.why);
  return isStable(share.version) ? [] : want(target, staging.why);
}

/** After 1.3.0-beta.2 that is 1.3.0, unless what came since calls for more. */
function stableTarget({ version, changes, range: { previous, scheme } }: Share): Version {
  if (!previous || isStable(previous.version)) return stableOf(version);
  const called = changes.map((change) => bumpFor(change, previous.version.text));
  return bumped(
    previous.version,
    (["major", "minor"] as const).find((bump) => called.includes(bump)) ?? "patch",
    scheme,
  );
}
