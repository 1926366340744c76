import type { RunEvent } from "../record/events.ts";
import type { Actor } from "../record/inputs.ts";
import { eventsOf, inputNumberOf, viewOf } from "../record/view.ts";

/** Public JSON. */
export interface Audit {
  requestedBy: Actor | null;
  /** Of the revision that stands. Where it takes several people, the last of them. */
  approvedBy: Actor | null;
  /** All who approved that revision. */
  approvals: (Actor & { at: number; override: string | null })[];
  override: string | null;
  /** Who published during a freeze, and why. */
  freezeOverride: { by: Actor; reason: string } | null;
  url: string | null;
}

export function auditOf(events: RunEvent[]): Audit {
  const { approval, proposal, publication } = viewOf(events);
  // A thread may begin with a question, and someone else may then ask for the release.
  const [request] = eventsOf(events, "request");
  const asked = eventsOf(events, "input")[request ? inputNumberOf(request) - 1 : 0];
  const given = [...eventsOf(events, "vote"), ...eventsOf(events, "approval")].filter(
    ({ data }) => data.revision === proposal?.revision,
  );
  const byPerson = new Map(given.map(({ at, data: { by, override } }) => [by.id, { ...by, at, override }]));
  return {
    requestedBy: asked?.data.by ?? null,
    approvedBy: approval?.by ?? null,
    approvals: [...byPerson.values()],
    override: approval?.override ?? null,
    freezeOverride: given.findLast(({ data }) => data.freeze)?.data.freeze ?? null,
    url: publication?.url ?? null,
  };
}
