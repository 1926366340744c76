import { allIn, holdsQuote } from "../evidence/dossier.ts";
import type { Evidence } from "../evidence/grounds.ts";
import { checkLinks } from "../plan.ts";
import type { Submitted } from "../reviewer.ts";
import type { Fault, Item } from "./doubts.ts";

// What is not in the evidence cannot be quoted.
const BY_ABSENCE: Fault[] = ["overclaimed", "miscited"];

/** What is wrong with a doubt. It costs a sentence its place, so it needs evidence as the sentence did. */
export async function checkDoubt(
  { item, fault, why, quote }: Submitted,
  items: Item[],
  evidence: Evidence,
): Promise<string[]> {
  const doubted = items[item - 1];
  if (!doubted) return [`There is no item ${item}.`];
  const known = await evidence.read(doubted.changes);
  const dossiers = doubted.changes.flatMap((id) => known.get(id) ?? []);
  const links = checkLinks(why, dossiers.map(allIn).join("\n"));
  if (!quote.trim()) return BY_ABSENCE.includes(fault) ? links : [`Item ${item}: quote what shows that.`, ...links];
  const isFound = dossiers.some((dossier) => holdsQuote(dossier, quote)) || (await evidence.isInFiles(quote));
  return isFound
    ? links
    : [`Item ${item}: your quote is not in the evidence of ${doubted.changes.join(", ")}.`, ...links];
}
