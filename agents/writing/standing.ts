import type { Draft } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import type { Doubt } from "../reviewing/doubts.ts";
import { byId, cited } from "./changes.ts";

/** What has happened since a draft was written. */
interface Since {
  before: Change[];
  now: Change[];
  doubts: Doubt[];
  /** The model may try again where rules stood in for it. */
  rewrite: boolean;
}

const meaningOf = ({ category, breaking, skipped }: Change): string => `${category} ${breaking} ${!skipped}`;

/** A draft without what must be written again: what was doubted, and what is about a change that now reads otherwise. */
export function standingIn(draft: Draft, { before, now, doubts, rewrite }: Since): Draft {
  const current = byId(now);
  const items = doubts.map(({ item }) => item);
  const stale = cited(items.filter(({ section }) => section !== "intro"));
  for (const old of before) if (meaningOf(old) !== meaningOf(current.get(old.id) ?? old)) stale.add(old.id);
  const isFresh = ({ changes }: { changes: string[] }): boolean => !changes.some((id) => stale.has(id));
  const { intro, entries, skipped } = draft;
  return {
    ...draft,
    intro: intro && isFresh(intro) && !items.some(({ section }) => section === "intro") ? intro : undefined,
    entries: entries.filter((entry) => isFresh(entry) && !(rewrite && entry.fallback)),
    skipped: skipped.map((skip) => ({ ...skip, changes: skip.changes.filter((id) => !stale.has(id)) })),
  };
}
