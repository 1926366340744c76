import type { PackageRelease } from "../../record/packages.ts";
import { nameOf } from "./categories.ts";
import { isDatedAnywhere } from "./heading.ts";
import { type Block, BULLET, LONGEST_HEADING, type Outline } from "./outline.ts";
import {
  compare,
  contentOf,
  isInSeries,
  isOldestFirst,
  isReleased,
  isStatus,
  type Section,
  sectionOf,
  sectionsOf,
} from "./sections.ts";

const PLACEHOLDER =
  /^(there (are|have been|is) )?(currently )?(nothing|none|no ((new|unreleased|notable|user facing|pending|upcoming) )*(changes?|entries)|n a|tb[ad]|todo|empty|placeholder|(add |put )?your \w+ here)( (yet|here|so far|currently|to see|at the moment|new|unreleased|since .*))*$|not yet been written|^$/;

/** What becomes of the blocks under Unreleased. A heading may both stay and move. */
export interface Pending {
  section: Section;
  /** Its heading turns into the release's, and none is left behind. */
  becomesRelease: boolean;
  stay: Block[];
  move: Block[];
  /** The entries that stay because the previous release left them behind too. */
  held: Block[];
  /** What a release has no use for: the empty parts of a form, and a date that was pencilled in. */
  dropped: Block[];
  /** The lines that the previous release left under the heading, such as "Nothing yet". */
  restored: string[];
  /** The previous release left an Unreleased link defined. */
  keepsLink: boolean;
}

/** Where releases are dated, a heading beyond the previous release that has no date is still waiting for one. */
export function withUndated(outline: Outline, sections: Section[], { version, previous }: PackageRelease): Section[] {
  const [latest, ...older] = (isOldestFirst(sections) ? sections.toReversed() : sections).filter(isReleased);
  if (!latest || older.length === 0 || isDatedAnywhere(outline, latest)) return sections;
  const isAhead = previous?.version ? compare(latest.version, previous.version) > 0 : latest.version === version;
  const isWaiting =
    isAhead &&
    compare(latest.version, version) <= 0 &&
    older.slice(0, 2).every((section) => isDatedAnywhere(outline, section));
  return isWaiting ? sections.map((each) => (each === latest ? { ...each, unreleased: true } : each)) : sections;
}

/** The Unreleased section that this release draws on. One named for a later version is not a backport's. */
export function pendingFor(sections: Section[], { version, previous }: PackageRelease): Section | undefined {
  const released = sections.filter(isReleased);
  const isNewest = released.every((section) => compare(section.version, version) < 0);
  const isAhead = (named: string): boolean =>
    released.every((section) => compare(section.version, named) < 0) &&
    (!previous?.version || compare(named, previous.version) > 0);
  const pending = sections.filter((section) => section.unreleased);
  return (
    pending.find((section) => section.version && compare(section.version, version) === 0) ??
    pending.findLast((section) => isInSeries(version, section.version)) ??
    pending.find((section) => !section.version) ??
    pending.findLast((section) => isNewest && isAhead(section.version ?? ""))
  );
}

export const squeezed = (block: Block): string => block.text.replace(BULLET, "").replace(/\s+/g, " ").trim();

/** A line that does no more than link to the commits since the last release. */
export const isOpenComparison = ({ kind, text }: Block): boolean =>
  kind === "text" &&
  text.length <= LONGEST_HEADING &&
  /^.{0,60}\/compare\/\S+\.\.(HEAD|main|master|develop)\W*$/.test(text.replace(/https?:\S+?(?=\/compare\/)/, ""));

const isPlaceholder = (block: Block): boolean =>
  isOpenComparison(block) ||
  /^\\?\[[^\]]*\]$/.test(squeezed(block)) ||
  (!/^\s*(<|```|~~~)/.test(block.text) && PLACEHOLDER.test(nameOf(squeezed(block))));

export const isWriting = (block: Block): boolean =>
  (block.kind === "entry" || block.kind === "text") && !isPlaceholder(block) && !isStatus(block);

/** `earlier` is the changelog at the previous tag. */
export function sortPending(
  outline: Outline,
  pending: Section,
  earlier: Outline | null,
  release: PackageRelease,
): Pending {
  const blocks = contentOf(outline, pending);
  const sections = earlier ? sectionsOf(earlier) : [];
  const contentThen = (section: Section): Block[] => (earlier ? contentOf(earlier, section) : []);
  // What was written under this very version's heading was waiting for it.
  const isOurs =
    pending.version !== null &&
    (compare(pending.version, release.version) <= 0 || isInSeries(release.version, pending.version));
  const waiting = isOurs ? [] : sections.filter((section) => section.unreleased).flatMap(contentThen);
  const old = new Set(waiting.map(squeezed));
  const moves = (block: Block): boolean =>
    (block.kind === "definition" ? !/^\W*unreleased/i.test(block.text) : isWriting(block)) && !old.has(squeezed(block));
  const places = new Map(blocks.map((block, at) => [block, at]));
  const under = (heading: Block): Block[] => {
    const found: Block[] = [];
    for (let at = (places.get(heading) ?? 0) + 1, block = blocks[at]; block; block = blocks[++at]) {
      if (block.kind !== "heading") found.push(block);
      else if (block.level <= heading.level) break;
    }
    return found;
  };
  const headings = blocks.filter((block) => block.kind === "heading");
  const isEmpty = (heading: Block): boolean => !under(heading).some(isWriting);
  // Headings with nothing under them are a form to fill in, and the next release needs all of it.
  const isForm = headings.some(isEmpty);
  const held = blocks.filter((block) => block.kind === "entry" && isWriting(block) && !moves(block));
  const twin = sections.find(({ unreleased, version }) => unreleased && version === pending.version);
  const keepsLink = !pending.version && /^ *\[unreleased\]:/im.test(earlier?.text ?? "");
  const sorted = { section: pending, held, keepsLink, restored: [] };

  // Only a file that had its section by the time of the tag shows what a release leaves behind.
  const wasReleased = sectionOf(sections, release.previous?.version ?? null) !== undefined;
  const isRolling = isInSeries(release.version, pending.version) && twin && !contentThen(twin).some(isWriting);
  const isLeftBehind = pending.version ? isRolling : twin || !wasReleased;
  if (held.length === 0 && !isLeftBehind) {
    const isSpare = (block: Block): boolean => {
      if (block.kind === "heading") return isEmpty(block);
      return block.kind === "marker" ? isForm : block.kind !== "definition" && !isWriting(block);
    };
    const [dropped, move] = [blocks.filter(isSpare), blocks.filter((block) => !isSpare(block))];
    return { ...sorted, becomesRelease: true, stay: [], move, dropped };
  }
  const dropped = blocks.filter(isStatus);
  const stays = (block: Block): boolean =>
    block.kind === "heading" ? isForm || !under(block).every(moves) : !moves(block) && !isStatus(block);
  const stay = blocks.filter(stays);
  const left = twin && stay.length === 0 ? contentThen(twin) : [];
  const isBlank = left.length > 0 && !left.some((block) => isWriting(block) || block.kind === "definition");
  return {
    ...sorted,
    becomesRelease: false,
    move: blocks.filter((block) => (block.kind === "heading" ? under(block).some(moves) : moves(block))),
    stay,
    dropped,
    restored: (isBlank && earlier?.lines.slice(twin?.body, left.at(-1)?.end)) || [],
  };
}
