// Some changelogs have no headings for categories, and open each entry with one: `[BUGFIX] Keep zeros`.
import { parseTitle } from "../../history/title.ts";
import type { Category } from "../../record/categories.ts";
import { headingOf, isCategory, nameFor } from "./categories.ts";
import { type Block, BULLET } from "./outline.ts";

const LABEL = /^(?:\[[a-z ]+\]:?|\*\*[a-z ]+:?\*\*:?|[a-z]+(?::| -)) /i;
const ENTRIES_READ = 20;
const FEWEST = 4;
const SHARE = 0.8;

const labelOf = (entry: string): string[] => LABEL.exec(entry.replace(BULLET, ""))?.filter(isCategory) ?? [];

/** Gives an entry its label, if most of the `known` ones, the latest first, have one. */
export function labellerFor(known: Block[]): (markdown: string, category: Category) => string {
  const entries = known.filter(({ kind }) => kind === "entry").map(({ text }) => text);
  const latest = entries.slice(0, ENTRIES_READ);
  const lately = latest.flatMap(labelOf);
  const [like] = lately;
  if (!like || lately.length < Math.max(FEWEST, SHARE * latest.length)) return (markdown) => markdown;
  const labels = entries.flatMap(labelOf).map((text) => ({ text }));
  return (markdown, category) => {
    if (labelOf(markdown).length > 0 || parseTitle(markdown).type) return markdown;
    const name = nameFor(category, false, like);
    const made = like.replace(/[a-z]+( [a-z]+)*/i, like === like.toLowerCase() ? name.toLowerCase() : name);
    return (headingOf(category, false, labels)?.text ?? made) + markdown;
  };
}
