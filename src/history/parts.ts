// A squash or a merged branch may hold more than its title says.

import { setOf } from "../base/text.ts";
import type { Category } from "../record/categories.ts";
import type { ChangePart } from "../record/release.ts";
import { asCategory } from "./kinds.ts";
import { type Listed, withListed } from "./message/description.ts";
import type { Message } from "./message.ts";
import { withoutUndone } from "./reverts.ts";
import { parseTitle } from "./title.ts";
import { categoryIn } from "./wording/category.ts";
import { housekeepingIn, opensLikeRelease } from "./wording/housekeeping.ts";
import { sentenceOf } from "./wording/sentence.ts";

/** Whether the words of a commit that has no prefix are enough for an entry of its own. */
type Speaks = (words: string[]) => boolean;

const MOST_PARTS = 200;
const MAY_BREAK = /[!！]|💥|:(boom|collision):|break/i;
const EMPTY_WORDS = setOf("add fix the and for with from when that use not support allow make update");
/** A commit that says no more than these mends the pull request itself. */
const AFTERTHOUGHTS =
  setOf(`address apply review reviews reviewer comment comments feedback suggestion suggestions code pr
  coderabbit copilot merge conflict conflicts rebase build compile compilation type types typing import imports error errors warning warnings
  test tests lint format formatting ci wip oops again more minor small issue issues bug bugs it fix fixes update the a , and`);

export const stemsOf = (text: string): Set<string> =>
  new Set(
    (text.toLowerCase().match(/[a-z\d\u00c0-\u1fff\u3040-\ud7ff]{3,}/g) ?? []).flatMap((word) =>
      EMPTY_WORDS.has(word) ? [] : word.replace(/(ing|ed|es|s|e)$/, ""),
    ),
  );

/** The share of `stems` that `others` has too. */
export const shareIn = (stems: Set<string>, others: Set<string>): number =>
  [...stems].filter((stem) => others.has(stem)).length / Math.max(stems.size, 1);

export const isBreaking = ({ title, breaks }: Listed): boolean =>
  breaks.length > 0 || (MAY_BREAK.test(title) && parseTitle(title).breaking);

export const holdsBreak = (message: Message): boolean => isBreaking(message) || message.listed.some(isBreaking);

export const mayHaveParts = (messages: Message[]): boolean =>
  messages.length > 1 || messages.some(({ listed }) => listed.length > 0);

/** The messages without the commits, listed or not, that a later one among them reverts. */
export const withoutReverted = (messages: Message[]): Message[] =>
  withoutUndone(messages).map((message) =>
    message.listed.length > 1 ? { ...message, listed: withoutUndone(message.listed) } : message,
  );

/** The category that decides the version: a fix that brings a feature along is a minor one. */
export function leadingCategory(parts: ChangePart[]): Category | undefined {
  const raising = parts.find(({ category }) => ["added", "removed", "deprecated"].includes(category));
  return (raising ?? parts[0])?.category;
}

/** What the prefixes of its commits make of a change whose title gives no category. */
export const categoryOfCommits = (messages: Message[]): Category | undefined =>
  leadingCategory(withListed(messages).flatMap((commit) => partOf(commit) ?? []));

/**
 * The entries of a change: `own`, unless it is null, and one for each break, feature or fix that `own` does not cover.
 * Empty when the title says it all.
 */
export function partsOf(own: ChangePart | null, messages: Message[], speaks?: Speaks): ChangePart[] {
  const isBundle = messages.some((message) => message.isBundle);
  const parts = own ? [{ ...own }] : [];
  const commits: Listed[] = withListed(messages);
  for (const commit of commits) {
    const isOwn = commit.title === own?.title && commit.breaks.length === 0;
    const part = isOwn ? null : partOf(commit, isBundle ? () => true : commit.isRemark ? undefined : speaks);
    if (!part || parts.length >= MOST_PARTS) continue;
    const stems = stemsOf(part.title);
    // A title sums up the commits of its own kind in its own words.
    const covers = (other: ChangePart, place: number): boolean =>
      other.title === part.title ||
      shareIn(stems, stemsOf(other.title)) >=
        (own && place === 0 && !isBundle && !part.breaking && other.category === part.category ? 0.2 : 0.75);
    const same = parts.find(covers);
    if (!same) parts.push(part);
    else if (part.breaking) Object.assign(same, { breaking: true, advice: `${same.advice} ${part.advice}`.trim() });
  }
  return parts.length > (own ? 1 : 0) ? parts : [];
}

function partOf({ title: written, breaks }: Listed, speaks?: Speaks): ChangePart | null {
  if (!written || /^Merge (remote-tracking )?branch /.test(written)) return null;
  const title = parseTitle(written);
  const breaking = title.breaking || breaks.length > 0;
  const stated = title.type?.toLowerCase() === "revert" ? undefined : asCategory(title.kind);
  if (!breaking && !stated && (title.kind || !speaks)) return null;
  const words = sentenceOf(title.text);
  const isNews = stated || (speaks?.(words) && !opensLikeRelease(words));
  const isAfterthought = words.every((word) => AFTERTHOUGHTS.has(word) || word === "NAME");
  if (!breaking && (!isNews || isAfterthought || housekeepingIn(words))) return null;
  const category = stated ?? categoryIn(words) ?? "changed";
  return { title: title.text, scope: title.scope, category, breaking, advice: breaks.join(" ") };
}
