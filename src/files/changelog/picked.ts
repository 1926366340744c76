// The unreleased entries that one change wrote, for a branch whose changelog git cannot give them to.

import { type Block, type Outline, readOutline } from "./outline.ts";
import { contentOf, isEntry, type Section, sectionsOf } from "./sections.ts";
import { squeezed } from "./unreleased.ts";

const textOf = ({ lines }: Outline, { start, end }: Block): string => lines.slice(start, end).join("\n");

async function readAdded(
  path: string,
  before: Buffer,
  after: Buffer,
): Promise<{ outline: Outline; open?: Section; added: Block[] }> {
  const [old, outline] = [await readOutline(path, before), await readOutline(path, after)];
  const known = new Set(
    sectionsOf(old).flatMap((section) => (section.unreleased ? contentOf(old, section).map(squeezed) : [])),
  );
  const open = sectionsOf(outline).find(({ unreleased }) => unreleased);
  const added = open ? contentOf(outline, open).filter((block) => isEntry(block) && !known.has(squeezed(block))) : [];
  return { outline, open, added };
}

/** Their words, without bullets or line breaks. */
export const entriesAdded = async (path: string, before: Buffer, after: Buffer): Promise<string[]> =>
  (await readAdded(path, before, after)).added.map(squeezed);

/** `target` with the entries that `after` has and `before` has not, under their headings. */
export async function withEntriesAdded(path: string, before: Buffer, after: Buffer, target: Buffer): Promise<Buffer> {
  const { outline: from, open, added } = await readAdded(path, before, after);
  const to = await readOutline(path, target);
  const sections = sectionsOf(to);
  const own = sections.find(({ unreleased }) => unreleased);
  if (!open || added.length === 0 || !sections[0]) return target;

  const content = contentOf(from, open);
  const had = own ? contentOf(to, own) : [];
  const inserts = new Map<number, string[]>();
  const insert = (at: number, ...lines: string[]): unknown => inserts.set(at, [...(inserts.get(at) ?? []), ...lines]);
  const end = had.at(-1)?.end ?? own?.body ?? sections[0].start;
  if (!own) insert(end, ...from.lines.slice(open.start, open.body));
  let written: Block | undefined | null = null;
  for (const entry of added) {
    const heading = content.findLast(({ kind, start }) => kind === "heading" && start < entry.start);
    const under = had.findIndex((block) =>
      heading ? block.kind === "heading" && squeezed(block) === squeezed(heading) : isEntry(block),
    );
    const last =
      under < 0 ? undefined : had.slice(under).find((_, at, rest) => (rest[at + 1]?.kind ?? "heading") === "heading");
    if (!last && written !== heading) insert(end, "", ...(heading ? [textOf(from, heading), ""] : []));
    if (!last) written = heading;
    insert(last?.end ?? end, textOf(from, entry));
  }
  if (!own) insert(end, "");
  return withLines(to, [
    ...to.lines.flatMap((line, at) => [...(inserts.get(at) ?? []), line]),
    ...(inserts.get(to.lines.length) ?? []),
  ]);
}

/** A file of these lines, in the encoding and with the line endings of the one that was read. */
export function withLines({ text, encode }: Outline, lines: string[]): Buffer {
  const ending = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  return encode(lines.join("\n").replaceAll("\n", ending) + (/[\r\n]$/.test(text) ? ending : ""));
}
