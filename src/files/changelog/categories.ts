import { CATEGORIES, type Category } from "../../record/categories.ts";

/** What projects call each category, and then the names that will do when the file has none of those. */
const NAMES: Record<Category, [RegExp, RegExp?]> = {
  added: [
    /^(add(ed|itions?|s)?|new|((new|added) )?(feat(ures?)?|functionality)( added| and \w+| improvements)?|新增|新功能)$/,
    /^((feature )?enhancements?|improvements?)$/,
  ],
  changed: [
    /^(changed?|changes|变更)$/,
    /^(improve(d|ments?)|enhancements?|updated|what s changed|(other|misc(ellaneous)?)( changes|s)?|优化)$/,
  ],
  deprecated: [/^(new )?deprecat(ed|ions?)( features)?$/, /^deprecations (and )?removals$/],
  removed: [/^remov(ed|als?)( features)?$/, /^deprecations (and )?removals$/],
  fixed: [/^((bug ?)?fix(e[sd])?|bugs?( fixed)?|fixed bugs|修复|问题修复)$/],
  security: [/^security( fix(es)?| updates?)?$/],
};

/** Changesets sorts entries by the size of the bump that they call for. */
const BY_BUMP = /^(major|minor|patch) changes$/;
const bumpOf = (category: Category, breaking: boolean): string =>
  `${breaking ? "Major" : category === "added" ? "Minor" : "Patch"} Changes`;

/** A title's words in lower case, without emoji or markup. */
export const nameOf = (title: string): string =>
  title
    .toLowerCase()
    .replace(/:\w+:|[^\p{L}\d]/gu, " ")
    .replace(/ +/g, " ")
    .trim();

const ANY_NAME = new RegExp(
  [...Object.values(NAMES).flat(), BY_BUMP, /^breaking( changes?)?$/].map((form) => form?.source).join("|"),
);

export const isCategory = (title: string): boolean => ANY_NAME.test(nameOf(title));

export const categoryOf = (title: string): Category | undefined =>
  CATEGORIES.find((category) => NAMES[category][0].test(nameOf(title)));

/** Some files have a bullet for each category, with its entries indented below. This gives their bullet. */
export function nestedBulletOf(entry: string): string | undefined {
  const [first = "", ...rest] = entry.split("\n");
  const bullet = /^\s+[-*+] +/.exec(rest.find((line) => line.trim()) ?? "")?.[0];
  return bullet && isCategory(first) ? bullet : undefined;
}

/** The first of `headings` with the closest name for a category. */
export function headingOf<T extends { text: string }>(
  category: Category,
  breaking: boolean,
  headings: T[],
): T | undefined {
  const find = (form?: RegExp): T | undefined => headings.find(({ text }) => form?.test(nameOf(text)));
  const [closest, near] = NAMES[category];
  return find(new RegExp(`^${bumpOf(category, breaking)}$`, "i")) ?? find(closest) ?? find(near);
}

/** A name for a category that the file has not used yet, to stand beside the heading `like`. */
export function nameFor(category: Category, breaking: boolean, like: string): string {
  if (BY_BUMP.test(nameOf(like))) return bumpOf(category, breaking);
  return /[A-Z]{3}/.test(like) && !/[a-z]/.test(like)
    ? category.toUpperCase()
    : category.charAt(0).toUpperCase() + category.slice(1);
}
