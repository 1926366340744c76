import type { Draft } from "../../src/record/proposal.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Change } from "../../src/record/release.ts";
import { type Item, keyOf } from "./doubts.ts";

export interface Words extends Record<"notes" | "changelog", Draft[]> {
  changes: Change[];
  readings: Reading[];
}

/** All that a model has said or left out, by key. What people and rules wrote is not the reviewer's business. */
export function itemsIn({ notes, changelog, changes, readings }: Words): Map<string, Item> {
  const isSkipped = new Set(changes.filter(({ skipped }) => skipped).map(({ id }) => id));
  const items = [
    ...notes.flatMap((draft) => itemsOf("notes", draft)),
    ...changelog.flatMap((draft) => itemsOf("changelog", draft)),
    ...readings.flatMap(({ change, by, skipped }) =>
      by === "model" && isSkipped.has(change) ? skipOf("reading", change, skipped) : [],
    ),
  ];
  return new Map(items.map((item) => [keyOf(item), item]));
}

const itemsOf = (of: Item["of"], { intro, entries, skipped }: Draft): Item[] => [
  ...(intro ? [{ of, section: "intro", ...intro }] : []),
  ...entries.flatMap((entry) => (entry.by === "model" ? { of, ...entry } : [])),
  ...skipped.flatMap(({ changes, reason }) => changes.flatMap((id) => skipOf(of, id, reason))),
];

/** Only a model gives its reason as a bare string. */
const skipOf = (of: Item["of"], id: string, reason: Reading["skipped"]): Item[] =>
  typeof reason === "string" ? [{ of, section: "skipped", text: reason, changes: [id] }] : [];
