import { clip } from "../../src/base/text.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Change } from "../../src/record/release.ts";
import { claimFaults, type Grounds, type Statement } from "../evidence/claims.ts";
import { holdsQuote } from "../evidence/dossier.ts";
import type { Evidence } from "../evidence/grounds.ts";
import type { Submitted } from "../reader.ts";
import { gravityOf, mustBeDescribed } from "../writing/changes.ts";

/** The readings that hold, and every problem with the others. */
export async function checkReadings(
  submitted: Submitted[],
  due: Change[],
  evidence: Evidence,
): Promise<{ sound: Reading[]; problems: string[] }> {
  const grounds = await evidence.groundsFor(submitted.map(statementOf));
  const checked = await Promise.all(
    due.map(async (change) => {
      const [reading, second] = submitted.filter((each) => each.change === change.id);
      if (!reading || second) return { faults: [reading ? "has two readings" : "has no reading"], change };
      return { faults: await faultsOf(reading, change, grounds, evidence), change, reading };
    }),
  );
  const foreign = submitted.filter(({ change }) => !due.some(({ id }) => id === change));
  return {
    sound: checked.flatMap(({ faults, reading }) => (reading && faults.length === 0 ? asReading(reading) : [])),
    problems: [
      ...checked.flatMap(({ faults, change }) => faults.map((fault) => `${change.id} ${fault}.`)),
      ...foreign.map(({ change }) => `${change} is not among the changes that you were given.`),
    ],
  };
}

const statementOf = ({ change, skip, category, effect, migration }: Submitted): Statement =>
  skip
    ? { text: skip, changes: [change] }
    : { text: `${effect} ${migration ?? ""}`, changes: [change], section: category };

async function faultsOf(reading: Submitted, change: Change, grounds: Grounds, evidence: Evidence): Promise<string[]> {
  const { skip, breaking, category, effect, quotes } = reading;
  if (skip && mustBeDescribed(change)) return [`${gravityOf(change)}, and cannot be skipped`];
  if (skip && (breaking || category === "security")) return ["cannot be skipped if it is breaking or a security fix"];
  const foreign = quotes.filter((quote) => !holdsQuote(grounds.dossiers.get(change.id), quote));
  const found = await Promise.all(foreign.map(evidence.isInFiles));
  // A category that its author or a label gave needs no other evidence.
  const claimed = { ...statementOf(reading), ...(change.category === "security" && { section: undefined }) };
  return [
    ...foreign.flatMap((quote, at) =>
      found[at] ? [] : `has the quote "${clip(quote, 60)}", which is not in its evidence`,
    ),
    ...(!skip && foreign.length === quotes.length ? ["needs a quote from its own messages or changed lines"] : []),
    ...(!skip && !effect.trim() ? ["needs an effect, or a reason to skip it"] : []),
    ...claimFaults(claimed, grounds).map((fault) => `has a reading that ${fault}`),
  ];
}

export const asReading = ({ change, skip, category, breaking, effect, migration, quotes }: Submitted): Reading => ({
  ...{ change, category, breaking, quotes },
  by: "model",
  skipped: skip?.replace(/\s+/g, " ").trim() || null,
  effect: effect.trim(),
  migration: migration?.trim() || null,
});
