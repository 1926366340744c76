import { says } from "../../src/messages/say.ts";
import type { Change } from "../../src/record/release.ts";

export const byId = (changes: Change[]): Map<string, Change> => new Map(changes.map((change) => [change.id, change]));

export const cited = (items: { changes: string[] }[]): Set<string> => new Set(items.flatMap(({ changes }) => changes));

/** Undone within the release, or out already: to describe it would announce what this release does not bring. */
export const isCancelled = ({ skipped }: Change): boolean =>
  says(skipped, "skip.reverted", "skip.reverts", "skip.shipped");

export const mustBeDescribed = ({ breaking, category, skipped }: Change): boolean =>
  !skipped && (breaking || category === "security");
