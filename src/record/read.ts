// Whatever comes from a database or a recording passes through here.

import { z } from "zod";
import { ReleaseError } from "../base/errors.ts";
import type { StoredEvent } from "../store/types.ts";
import { TRANSCRIPT_SCHEMAS } from "./calls.ts";
import type { EventType, RunEvent } from "./events.ts";
import { EVENT_SCHEMAS } from "./events.ts";
import type { Recording } from "./format.ts";
import { FORMAT, formatOf, RECORDING } from "./format.ts";
import { placeOf } from "./transcript.ts";
import { upgrade } from "./upgrade.ts";

const header = z.object({
  format: z.literal(RECORDING),
  version: z.int(),
  run: z.string(),
  scripted: z.boolean().optional(),
  events: z.number(),
});

const storedEvent = z.object({
  seq: z.int(),
  at: z.number(),
  key: z.string(),
  type: z.enum(Object.keys(EVENT_SCHEMAS) as EventType[]),
  data: z.unknown(),
  format: z.int().optional(),
});

/** A stored event in today's format. `refuse` makes the error, from what is wrong with it. */
export function readEvent(stored: StoredEvent, refuse: (fault: string) => Error): RunEvent {
  if (formatOf(stored) > FORMAT) throw tooNew("This run", formatOf(stored));
  try {
    const { seq, at, key, type, data } = storedEvent.parse(upgrade(stored));
    const event = { seq, at, key, type, data: EVENT_SCHEMAS[type].parse(data), format: FORMAT } as RunEvent;
    const place = placeOf(key);
    // Checked, but kept as it is: the model's API wants its own blocks back untouched.
    if (place && event.type === "step" && !event.data.failure) TRANSCRIPT_SCHEMAS[place.part].parse(event.data.result);
    return event;
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const [issue] = error.issues;
    throw refuse(`event ${stored.seq} has a wrong ${issue?.path.join(".") || "form"} (${issue?.message})`);
  }
}

export const isRecording = (text: string): boolean => /^\s*\{[^\n]*"slipway-recording"/.test(text);

export const damaged = (file: string, why: string): ReleaseError =>
  new ReleaseError("damaged_recording", {
    problem: `${file} is a damaged recording: ${why}.`,
    fix: "Record it again with --record, or export it again with `slipway runs export`.",
  });

const tooNew = (what: string, version: number): ReleaseError =>
  new ReleaseError("newer_recording", {
    problem: `${what} has format version ${version}, and this Slipway reads up to ${FORMAT}.`,
    fix: "Upgrade Slipway.",
  });

/** A recording's events as they were stored. */
export function splitRecording(file: string, text: string): Recording<StoredEvent> {
  const [first, ...rest] = text.split("\n").flatMap((line, index) => {
    try {
      return line.trim() ? { number: index + 1, value: JSON.parse(line) as unknown } : [];
    } catch {
      throw damaged(file, `line ${index + 1} is not JSON`);
    }
  });
  const version = header.pick({ version: true }).safeParse(first?.value).data?.version ?? 0;
  if (version > FORMAT) throw tooNew(file, version);
  const about = header.safeParse(first?.value).data;
  if (!about) throw damaged(file, "its first line is not a recording's header");
  if (about.events !== rest.length)
    throw damaged(file, `it should hold ${about.events} events, and holds ${rest.length}`);

  const events = rest.map(({ number, value }, index) => {
    const event = storedEvent.safeParse(value).data;
    if (event?.seq !== index + 1) throw damaged(file, `line ${number} is not event ${index + 1}`);
    return event;
  });
  return { run: about.run, scripted: about.scripted, events };
}

export const readRecording = (name: string, { events, ...about }: Recording<StoredEvent>): Recording => ({
  ...about,
  events: events.map((event) => readEvent(event, (fault) => damaged(name, fault))),
});
