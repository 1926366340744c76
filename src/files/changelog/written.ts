// What the maintainers have written for a release, as the writers need it.
import { clip } from "../../base/text.ts";
import { type Kind, kindOfHeading } from "../../history/kinds.ts";
import { parseTitle } from "../../history/title.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { Written } from "../types.ts";
import { categoryOf, nestedBulletOf } from "./categories.ts";
import type { Block } from "./outline.ts";
import { plainWriter } from "./plain.ts";
import { isWriting } from "./unreleased.ts";

const LONGEST = 1200;
const BY_BUMP: Record<string, Kind> = { major: "breaking", minor: "added", patch: "fixed" };

/** An entry or a paragraph, in the file's own markup. */
export interface Passage extends Omit<Written, "changes"> {
  /** It only leads up to something else, or is an example, so it cannot stand alone. */
  aside: boolean;
}

const kindUnder = (heading: string): Kind | null => categoryOf(heading) ?? kindOfHeading(heading);

export function passagesIn(blocks: Block[]): Passage[] {
  const listStarts = blocks.some(({ kind }) => kind === "entry") ? blocks.findIndex(({ kind }) => kind !== "text") : 0;
  let headings: Block[] = [];
  return blocks.flatMap((block, at): Passage[] => {
    if (block.kind === "heading") headings = [block, ...headings.filter(({ level }) => level < block.level)];
    if (!isWriting(block)) return [];
    const kind = headings.map(({ text }) => kindUnder(text)).find(Boolean) ?? null;
    if (block.kind === "entry") return unnested(block.text, kind);
    const aside = /^\s*(```|~~~|[<|>]|\.\. |!\[)|:\s*$/.test(block.text);
    return [{ text: block.text, kind: at < listStarts ? "intro" : kind, aside }];
  });
}

function unnested(entry: string, kind: Kind | null): Passage[] {
  const bullet = nestedBulletOf(entry);
  if (!bullet) return [{ text: entry, kind, aside: false }];
  const [first = "", ...children] = entry.split(`\n${bullet}`);
  return children.map((text) => ({ text: bullet + text, kind: kindUnder(first), aside: false }));
}

export function wordsOfFragments({ fragments, name }: PackageRelease): Promise<Written[]> {
  const written = fragments.map(({ text, kind, bumps, change }): Written => {
    const stated = kind ? kindUnder(kind) : BY_BUMP[bumps[name ?? ""] ?? ""];
    return { text, kind: stated ?? null, changes: change ? [change] : [] };
  });
  return inPlainText(written);
}

/** The same without markup. A prefix such as `Fix:` goes too, and gives the kind unless a heading says it breaks. */
export async function inPlainText(written: Written[]): Promise<Written[]> {
  if (written.length === 0) return [];
  const plain = await plainWriter();
  return written.flatMap((each): Written[] => {
    const text = clip(plain(each.text), LONGEST);
    if (!/[\p{L}\d]/u.test(text)) return [];
    if (each.kind === "intro") return [{ ...each, text }];
    const title = parseTitle(text);
    const kind = title.breaking || each.kind === "breaking" ? "breaking" : (each.kind ?? title.kind);
    const bare = text.slice(Math.max(text.indexOf(title.text), 0));
    return [{ ...each, kind, text: title.scope ? `${title.scope}: ${bare}` : bare }];
  });
}
