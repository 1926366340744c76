// A freeze is kept as a rule under a name of its own, so it expires, is exported and outlasts runs as rules do.

import type { Said } from "../../base/said.ts";
import { dayOf } from "../../base/text.ts";
import { errorFor, say } from "../../messages/say.ts";
import type { Approval } from "../../record/publishing.ts";
import type { Store } from "../../store/types.ts";

export const FROZEN = "frozen";

export interface Freeze {
  id: number;
  /** What is frozen, until when and why. */
  said: Said;
}

export const freezesOf = (repo: string): string => `freeze:${repo}`;

export async function freezeOn(store: Store | null, repo: string): Promise<Freeze | null> {
  const rule = (await store?.rules(freezesOf(repo)))?.at(-1);
  if (!rule) return null;
  const until = rule.expiresAt ? lastOf(rule.expiresAt) : null;
  return { id: rule.id, said: say("policy.frozen", { repo, until, reason: rule.text }) };
}

/** As it was given: a time, or the day that ends at midnight. */
function lastOf(expiresAt: number): string {
  const time = new Date(expiresAt).toISOString().slice(11, 16);
  return time === "00:00" ? dayOf(expiresAt - 1) : `${dayOf(expiresAt)} ${time} UTC`;
}

/** Call it inside the step that is about to write. */
export async function requireThaw(store: Store | null, repo: string, approval: Approval): Promise<void> {
  const freeze = await freezeOn(store, repo);
  if (!freeze || freeze.id === approval.freeze?.id) return;
  throw errorFor("error.frozen", { frozen: freeze.said });
}
