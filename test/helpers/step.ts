import { memoryLog } from "../../src/engine/log.ts";
import { createSteps } from "../../src/engine/steps.ts";

/** Real steps over a log in memory. Pass an earlier `log.events` to resume from them. */
export function testSteps(events = []) {
  const log = memoryLog(events);
  return { log, step: createSteps(log, new AbortController().signal).under("1") };
}
