// What is known of a release beyond its messages and paths, and how that changes what rules made of them.

import { says } from "../messages/say.ts";
import type { ApiBreak } from "../record/api.ts";
import type { Reading } from "../record/reading.ts";
import type { Change, Fragment } from "../record/release.ts";
import { NOISES } from "./kinds.ts";

export interface Insight {
  /** The model's, by change. */
  readings: Map<string, Reading>;
  breaks: ApiBreak[];
}

export const NO_INSIGHT: Insight = { readings: new Map(), breaks: [] };

/** Users have it already, from another branch. */
export const isShipped = ({ skipped }: Change): boolean => says(skipped, "skip.shipped");

/** Undone within the release, or out already: to describe it would announce what this release does not bring. */
export const isCancelled = ({ skipped }: Change): boolean =>
  says(skipped, "skip.reverted", "skip.reverts", "skip.shipped");

/** It brings this package nothing, whatever its diff holds. */
export const isVoid = (change: Change): boolean =>
  isCancelled(change) || says(change.skipped, "skip.merge", "skip.other_package");

/** Those that came with a change which has shipped. That release has used them, so another only removes them. */
export function spentAmong(fragments: Fragment[], changes: Change[]): Fragment[] {
  if (fragments.length === 0) return [];
  const shipped = new Set(changes.filter(isShipped).map(({ id }) => id));
  // One of several packages may not have it yet.
  for (const { id } of changes.filter((change) => !isVoid(change))) shipped.delete(id);
  return fragments.filter(({ change }) => change !== null && shipped.has(change));
}

export function unspent(fragments: Fragment[], changes: Change[]): Fragment[] {
  const spent = new Set(spentAmong(fragments, changes));
  return fragments.filter((fragment) => !spent.has(fragment));
}

export const fragmentsOf = ({ id }: Change, fragments: Fragment[]): Fragment[] =>
  fragments.filter(({ change, issues }) => change === id || issues.includes(id.slice(1)));

/** The changes of the packages in `folders`, as read. */
export function withInsight(changes: Change[], fragments: Fragment[], folders: string[], insight: Insight): Change[] {
  const breaks = breaksOf(folders, insight);
  if (breaks.length === 0 && insight.readings.size === 0) return changes;
  return changes.map((change) => {
    const reading = insight.readings.get(change.id);
    const read = reading ? asRead(change, reading, fragments) : change;
    const own = breaks.filter((found) => found.change === change.id);
    return own.length > 0 ? withBreaks(read, own) : read;
  });
}

export const breaksOf = (folders: string[], { breaks }: Insight): ApiBreak[] =>
  breaks.filter(({ path }) => folders.includes(path));

/** A reading overrules the rules' guesses. It can add a break or a security fix to what people stated, and no more. */
export function asRead(change: Change, reading: Reading, fragments: Fragment[]): Change {
  if (isVoid(change)) return change;
  const isStated = fragmentsOf(change, fragments).length > 0;
  const breaking = change.breaking || reading.breaking;
  const isSecurity = change.category === "security" || reading.category === "security";
  const category = isSecurity ? "security" : isStated ? change.category : reading.category;
  const isDecided = isStated || change.wanted || change.breaksApi || (change.skipped && !isGuess(change));
  const skipped = breaking || isSecurity ? null : isDecided ? change.skipped : reading.skipped;
  if (skipped) return { ...change, skipped: change.skipped ?? skipped };
  return { ...change, category, breaking, skipped };
}

/** What the rules take for housekeeping. Every other reason is a fact, or a person's word. */
const GUESSES = [...NOISES, "no_entry" as const].map((reason) => `skip.${reason}` as const);

const isGuess = ({ skipped }: Change): boolean => says(skipped, ...GUESSES);

function withBreaks(change: Change, breaks: ApiBreak[]): Change {
  const removes = change.category === "changed" && breaks.some((found) => "members" in found);
  const category = removes ? "removed" : change.category;
  return { ...change, category, skipped: null, breaksApi: breaks.map(({ name }) => name) };
}
