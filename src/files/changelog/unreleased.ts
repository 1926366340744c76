import type { PackageRelease } from "../../record/packages.ts";
import { nameOf } from "./categories.ts";
import { type Block, BULLET, type Outline } from "./outline.ts";
import { compare, contentOf, type Section, sectionsOf } from "./sections.ts";

const PLACEHOLDER =
  /^(there (are|have been|is) )?(currently )?(nothing|none|no ((new|unreleased|notable|user facing|pending|upcoming) )*(changes?|entries)|n a|tb[ad]|todo|empty|placeholder|(add |put )?your \w+ here)( (yet|here|so far|currently|to see|at the moment|new|unreleased|since .*))*$|not yet been written|^$/;

/** What becomes of the blocks under Unreleased. A heading may both stay and move. */
export interface Pending {
  section: Section;
  /** Its heading names a version, and turns into the release's heading. */
  becomesRelease: boolean;
  stay: Block[];
  move: Block[];
  /** The entries that stay because the previous release left them behind too. */
  held: Block[];
}

/** The Unreleased section that this release draws on. One named for a later version is not a backport's. */
export function pendingFor(sections: Section[], { version, previous }: PackageRelease): Section | undefined {
  const isNewest = sections.every((section) => section.unreleased || compare(section.version ?? "", version) < 0);
  const isAhead = (named: string): boolean =>
    sections.every((section) => section.unreleased || compare(section.version ?? "", named) < 0) &&
    (!previous?.version || compare(named, previous.version) > 0);
  const pending = sections.filter((section) => section.unreleased);
  return (
    pending.find((section) => section.version && compare(section.version, version) === 0) ??
    pending.find((section) => !section.version) ??
    pending.findLast((section) => isNewest && isAhead(section.version ?? ""))
  );
}

export const squeezed = (block: Block): string => block.text.replace(BULLET, "").replace(/\s+/g, " ").trim();

const isPlaceholder = (block: Block): boolean =>
  /^\\?\[[^\]]*\]$/.test(squeezed(block)) ||
  (!/^\s*(<|```|~~~)/.test(block.text) && PLACEHOLDER.test(nameOf(squeezed(block))));

export const isWriting = (block: Block): boolean =>
  (block.kind === "entry" || block.kind === "text") && !isPlaceholder(block);

/** `earlier` is the changelog at the previous tag. */
export function sortPending(
  outline: Outline,
  pending: Section,
  earlier: Outline | null,
  release: PackageRelease,
): Pending {
  const blocks = contentOf(outline, pending);
  // What was written under this very version's heading was waiting for it.
  const isOurs = pending.version !== null && compare(pending.version, release.version) <= 0;
  const waiting =
    earlier && !isOurs
      ? sectionsOf(earlier)
          .filter((section) => section.unreleased)
          .flatMap((section) => contentOf(earlier, section))
      : [];
  const old = new Set(waiting.map(squeezed));
  const moves = (block: Block): boolean =>
    (block.kind === "definition" ? !/^\W*unreleased/i.test(block.text) : isWriting(block)) && !old.has(squeezed(block));
  const under = (heading: Block): Block[] => {
    const after = blocks.slice(blocks.indexOf(heading) + 1);
    const end = after.findIndex((block) => block.kind === "heading" && block.level <= heading.level);
    return after.slice(0, end < 0 ? undefined : end).filter((block) => block.kind !== "heading");
  };
  const headings = blocks.filter((block) => block.kind === "heading");
  // Headings with nothing under them are a form to fill in, and the next release needs all of it.
  const isForm = headings.some((heading) => !under(heading).some(isWriting));
  const held = blocks.filter((block) => block.kind === "entry" && isWriting(block) && !moves(block));
  if (pending.version && held.length === 0)
    return { section: pending, becomesRelease: true, stay: [], move: blocks, held };
  return {
    section: pending,
    becomesRelease: false,
    move: blocks.filter((block) => (block.kind === "heading" ? under(block).some(moves) : moves(block))),
    stay: blocks.filter((block) => (block.kind === "heading" ? isForm || !under(block).every(moves) : !moves(block))),
    held,
  };
}
