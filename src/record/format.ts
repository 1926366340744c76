import type { StoredEvent } from "../store/types.ts";
import type { RunEvent } from "./events.ts";

/** The format that this release writes. Raising it needs a step in upgrade.ts, and new fixtures. */
export const FORMAT = 2;

export const RECORDING = "slipway-recording";

/** Format 1 did not number its events. */
export const formatOf = ({ format }: { format?: number }): number => format ?? 1;

export interface Recording<Event = RunEvent> {
  run: string;
  /** The model's replies in it were scripted, and came from no model. */
  scripted?: boolean;
  events: Event[];
}

/** JSON Lines: a header, and then the log as it was stored. The header's count shows when a file has been cut short. */
export function formatRecording({ events, ...about }: Recording<StoredEvent>): string {
  const version = events.reduce((newest, event) => Math.max(newest, formatOf(event)), 1);
  const header = { format: RECORDING, version, ...about, events: events.length };
  return [header, ...events].map((line) => `${JSON.stringify(line)}\n`).join("");
}
