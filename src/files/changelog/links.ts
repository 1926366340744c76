import { comparisonOf, pageOfTag } from "../../history/hosts.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Released } from "./sections.ts";

export const URL = /https?:\/\/[^\s)>\]"]+/g;
/** How hosts name the two ends of a comparison. Bitbucket has the newer one first. */
const COMPARISONS = [
  /bitbucket\.org\/.*\/compare\/(?<newer>[^?#]{1,255}?)(?:\.\.|%0D)(?<older>[^?#.][^?#]*)/di,
  /\/compare\/(?<older>[^?#]{1,255}?)\.{2,3}(?<newer>[^?#]+)/d,
  /^(?=.*\/compare\?)(?=.*[?&]from=(?<older>[^&#]+))(?=.*[?&]to=(?<newer>[^&#]+))/d,
  /^(?=.*[?&]baseVersion=G[TB](?<older>[^&#]+))(?=.*[?&]targetVersion=G[TB](?<newer>[^&#]+))/d,
  /^(?=.*[?&]targetBranch=(?:refs(?:\/|%2F)tags(?:\/|%2F))?(?<older>[^&#]+))(?=.*[?&]sourceBranch=(?:refs(?:\/|%2F)tags(?:\/|%2F))?(?<newer>[^&#]+))/d,
];

interface Ends {
  older: string;
  newer: string;
}

export const isComparison = (url: string): boolean => COMPARISONS.some((form) => form.test(url));

/** A comparison with other ends; null if `url` is none. */
function withEnds(url: string, change: (ends: Ends) => Ends): string | null {
  const found = COMPARISONS.map((form) => form.exec(url)).find(Boolean);
  const { older, newer } = found?.indices?.groups ?? {};
  if (!older || !newer) return null;
  const ends = change({ older: url.slice(...older), newer: url.slice(...newer) });
  const put = (text: string, [start, end]: [number, number], ref: string): string =>
    text.slice(0, start) + ref + text.slice(end);
  // The later place first, so that the other stays where it is.
  return older[0] < newer[0]
    ? put(put(url, newer, ends.newer), older, ends.older)
    : put(put(url, older, ends.older), newer, ends.newer);
}

/** Swaps a version wherever it stands whole, also when it is spelled `1-2-0` or `1_2_0`. */
export const swapVersion = (text: string, from: string, to: string): string =>
  text.replace(new RegExp(`(?:(?<!\\d\\.?)|(?<=%40))${from.replace(/\W/g, "[-._+]")}(?!\\.?\\d)`, "g"), (found) =>
    found === from ? to : to.replace(/\W/g, /[-_]/.exec(found)?.[0] ?? "."),
  );

/** The new release's counterpart of an older release's link; null when the link says nothing of its version. */
export function linkLike(url: string, { version }: Released, release: PackageRelease): string | null {
  const comparison = withEnds(url, ({ newer }) => ({ older: release.previous?.tag ?? newer, newer: release.tag }));
  if (comparison) return comparison;
  // Other hosts name both ends of a comparison in their own ways.
  const other = url.match(/(?<!\d)\d+\.\d+\.\d+(?![\d.])/g)?.find((found) => !version.startsWith(found));
  const marked = swapVersion(url, version, "\0");
  if (marked === url) return null;
  return (other ? swapVersion(marked, other, release.previous?.version ?? version) : marked).replaceAll(
    "\0",
    release.version,
  );
}

/** An Unreleased link moves on only if it compared from the previous tag. */
export function movedOn(line: string, { previous, tag }: PackageRelease): string {
  const names = [previous?.tag, previous?.version, `v${previous?.version}`];
  const moved = (ends: Ends): Ends =>
    names.includes(ends.older.replaceAll("%40", "@")) ? { ...ends, older: tag } : ends;
  return line.replace(URL, (url) => withEnds(url, moved) ?? url);
}

export const releaseUrl = (webUrl: string, { previous, tag }: PackageRelease): string =>
  (previous?.tag ? comparisonOf(webUrl, previous.tag, tag) : pageOfTag(webUrl, tag)).replaceAll("%40", "@");
