import { BUILD } from "../base/package.ts";
import { isWrittenBy } from "../engine/drive.ts";
import type { Driving } from "../flows/drive.ts";
import { handle } from "../flows/handle.ts";
import { prepare } from "../flows/propose/prepare.ts";
import type { World } from "../flows/run.ts";
import type { RunEvent } from "../record/events.ts";
import type { Input } from "../record/inputs.ts";
import type { RunView } from "../record/view.ts";
import { eventsOf, inputNumberOf, viewOf } from "../record/view.ts";

interface Live extends Required<Pick<World, "recorded">>, Pick<Driving, "handle"> {
  /** The log to start from. */
  kept: RunEvent[];
}

const ASKING: Input["kind"][] = ["message", "prepare", "edit", "refresh"];

/** How to make a recording's proposals again from the same facts, with all that a model wrote left out. */
export const startLive = (events: RunEvent[]): Live =>
  isWrittenBy(BUILD, events) ? fromSteps(events) : fromOutcomes(events);

/** The test runs are in its steps, so they can be explained afresh. */
function fromSteps(events: RunEvent[]): Live {
  const isFact = ({ type, data }: RunEvent): boolean =>
    type === "input" || type === "build" || (type === "step" && (data.agent ?? "tests") === "tests");
  const { recorded } = fromOutcomes(events);
  return {
    kept: events.filter(isFact),
    recorded(number) {
      const facts = recorded(number);
      return facts && { ...facts, tests: undefined };
    },
    async handle(run) {
      if (ASKING.includes(run.input.kind) || !run.before.proposal) await handle(run);
    },
  };
}

function fromOutcomes(events: RunEvent[]): Live {
  const upTo = (number: number): RunView => viewOf(events.filter((event) => inputNumberOf(event) <= number));
  const rulesOf = (number: number): string[] =>
    eventsOf(events, "pinned")
      .filter((event) => inputNumberOf(event) === number)
      .map(({ data }) => data)
      .findLast((pin) => pin.kind === "rules")?.value ?? [];
  return {
    kept: eventsOf(events, "input"),
    recorded(number) {
      const { proposal } = upTo(number);
      return proposal ? { ...proposal, rules: rulesOf(number) } : undefined;
    },
    async handle(run) {
      if (ASKING.includes(run.input.kind)) return handle(run);
      // What a webhook led to depended on GitHub, which a replay does not ask.
      const { proposedFor } = upTo(run.number);
      if (proposedFor && !run.before.proposal) await prepare(run, proposedFor);
    },
  };
}
