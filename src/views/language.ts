import { type Language, languageIn } from "../messages/languages.ts";
import type { RunEvent } from "../record/events.ts";
import type { Input } from "../record/inputs.ts";
import { eventsOf, inputNumberOf } from "../record/view.ts";

export function languageOfInput(input: Input | undefined): Language | undefined {
  if (input?.kind === "webhook" && input.trigger.kind === "comment") return languageIn(input.trigger.command);
  return input && "text" in input ? languageIn(input.text ?? "") : undefined;
}

/** That in which the release was asked for, or else the one that is set. */
export function languageOfRun(events: RunEvent[], set: Language = "en"): Language {
  const [request] = eventsOf(events, "request");
  return languageOfInput(eventsOf(events, "input")[request ? inputNumberOf(request) - 1 : 0]?.data) ?? set;
}
