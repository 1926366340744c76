import { redact } from "../base/secrets.ts";
import type { EventData, EventType, RunEvent } from "../record/events.ts";
import { FORMAT } from "../record/format.ts";
import type { NewEvent, RunLabels } from "../store/types.ts";

export interface Log {
  readonly events: RunEvent[];
  /** Nothing is run: a step that is not in the log stops the replay. */
  readonly replaying: boolean;
  get(key: string): RunEvent | undefined;
  /** Appends an event, unless its key is there already. */
  append<T extends EventType>(key: string, type: T, data: EventData[T], labels?: Partial<RunLabels>): Promise<RunEvent>;
  /** Reads what has arrived from outside since the last look. */
  catchUp(): Promise<void>;
}

/** An event as it will be read back, with no credential in it. */
export const newEvent = <T extends EventType>(key: string, type: T, data: EventData[T]): NewEvent => ({
  key,
  type,
  data: JSON.parse(redact(JSON.stringify(data))),
  format: FORMAT,
});

export function createLog(
  save: (event: NewEvent, labels?: Partial<RunLabels>) => Promise<RunEvent>,
  load: (afterSeq: number) => Promise<RunEvent[]>,
): Log & { add(event: RunEvent): RunEvent } {
  const events: RunEvent[] = [];
  const byKey = new Map<string, RunEvent>();
  let loadedSeq = 0;
  const add = (event: RunEvent): RunEvent => {
    const known = byKey.get(event.key);
    if (known) return known;
    byKey.set(event.key, event);
    events.splice(events.findLastIndex(({ seq }) => seq < event.seq) + 1, 0, event);
    if (event.seq === loadedSeq + 1) loadedSeq = event.seq;
    return event;
  };
  return {
    events,
    replaying: false,
    add,
    get: (key) => byKey.get(key),
    append: async (key, type, data, labels) => byKey.get(key) ?? add(await save(newEvent(key, type, data), labels)),
    async catchUp() {
      for (const event of await load(loadedSeq)) {
        add(event);
        loadedSeq = Math.max(loadedSeq, event.seq);
      }
    },
  };
}

export function memoryLog(earlier: RunEvent[] = [], onAppend?: (event: RunEvent) => void): Log {
  let seq = earlier.at(-1)?.seq ?? 0;
  const save = async (event: NewEvent): Promise<RunEvent> => {
    // Made by this process, so it is not parsed: loading the schemas would slow a short run down.
    const stored = { seq: ++seq, at: Date.now(), ...event } as RunEvent;
    onAppend?.(stored);
    return stored;
  };
  const log = createLog(save, async () => []);
  earlier.forEach(log.add);
  return log;
}
