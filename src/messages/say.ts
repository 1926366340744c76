import { ReleaseError } from "../base/errors.ts";
import type { Phrase, Said } from "../base/said.ts";
import { EN, type MessageId } from "./en.ts";

export function say<Id extends MessageId>(id: Id, ...[args]: Parameters<(typeof EN)[Id]>): Phrase {
  const write = EN[id] as (given: typeof args) => string;
  return { id, args: args ?? {}, en: write(args) };
}

/** Whether this is one of those messages. */
export const says = (said: Said | null | undefined, ...ids: MessageId[]): boolean =>
  typeof said === "object" && ids.some((id) => id === said?.id);

/** An `error.` message as an error. Its id gives the code, and its last line is the fix. */
export function errorFor<Id extends MessageId & `error.${string}`>(
  id: Id,
  ...args: Parameters<(typeof EN)[Id]>
): ReleaseError {
  const said = say(id, ...args);
  const end = said.en.lastIndexOf("\n");
  return new ReleaseError(id.slice("error.".length), {
    problem: said.en.slice(0, end),
    fix: said.en.slice(end + 1),
    said,
  });
}
