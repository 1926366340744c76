import type { Change } from "../../src/record/release.ts";

export const byId = (changes: Change[]): Map<string, Change> => new Map(changes.map((change) => [change.id, change]));

export const cited = (items: { changes: string[] }[]): Set<string> => new Set(items.flatMap(({ changes }) => changes));

export const mustBeDescribed = ({ breaking, category, skipped, breaksApi }: Change): boolean =>
  !skipped && (breaking || category === "security" || breaksApi !== undefined);

/** Why it must be described. */
export const gravityOf = ({ breaking, category }: Change): string =>
  breaking ? "is a breaking change" : category === "security" ? "is a security change" : "breaks the public API";
