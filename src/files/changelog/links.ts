import type { PackageRelease } from "../../record/packages.ts";
import type { Released } from "./sections.ts";

export const URL = /https?:\/\/[^\s)>\]"]+/g;
const COMPARISON = /(\/compare\/)(.{1,255}?)(\.{2,3})([^?#]+)/;

/** Swaps a version wherever it stands whole, also when it is spelled `1-2-0` or `1_2_0`. */
export const swapVersion = (text: string, from: string, to: string): string =>
  text.replace(new RegExp(`(?:(?<!\\d\\.?)|(?<=%40))${from.replace(/\W/g, "[-._+]")}(?!\\.?\\d)`, "g"), (found) =>
    found === from ? to : to.replace(/\W/g, /[-_]/.exec(found)?.[0] ?? "."),
  );

/** The new release's counterpart of an older release's link; null when the link says nothing of its version. */
export function linkLike(url: string, { version }: Released, release: PackageRelease): string | null {
  const [, , , dots, older] = COMPARISON.exec(url) ?? [];
  if (older) return url.replace(COMPARISON, () => `/compare/${release.previous?.tag ?? older}${dots}${release.tag}`);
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
export const movedOn = (line: string, { previous, tag }: PackageRelease): string =>
  line.replace(URL, (url) =>
    url.replace(COMPARISON, (whole, before, from, dots, to) =>
      [previous?.tag, previous?.version, `v${previous?.version}`].includes(from.replaceAll("%40", "@"))
        ? before + tag + dots + to
        : whole,
    ),
  );

export const releaseUrl = (webUrl: string, { previous, tag }: PackageRelease): string =>
  previous?.tag ? `${webUrl}/compare/${previous.tag}...${tag}` : `${webUrl}/releases/tag/${tag}`;
