import { keyedBy } from "../../src/base/groups.ts";
import type { Change } from "../../src/record/release.ts";

export const byId = (changes: Change[]): Map<string, Change> => keyedBy(changes, ({ id }) => id);

export function cited(items: { changes: string[] }[]): Set<string> {
  const ids = new Set<string>();
  for (const { changes } of items) for (const id of changes) ids.add(id);
  return ids;
}

export const mustBeDescribed = ({ breaking, category, skipped, breaksApi }: Change): boolean =>
  !skipped && (breaking || category === "security" || breaksApi !== undefined);

/** Why it must be described. */
export const gravityOf = ({ breaking, category }: Change): string =>
  breaking ? "is a breaking change" : category === "security" ? "is a security change" : "breaks the public API";
