import { createTwoFilesPatch } from "diff";
import { Interrupted, ReleaseError } from "../base/errors.ts";
import { BUILD } from "../base/package.ts";
import { english } from "../base/said.ts";
import { isWrittenBy } from "../engine/drive.ts";
import { type Log, memoryLog } from "../engine/log.ts";
import { handle } from "../flows/handle.ts";
import type { World } from "../flows/run.ts";
import { conversationsIn } from "../model/logged.ts";
import { promptOf } from "../model/loop.ts";
import type { EventType, RunEvent } from "../record/events.ts";
import type { Recording } from "../record/format.ts";
import type { Proposal } from "../record/proposal.ts";
import { damaged, isRecording, readRecording, splitRecording } from "../record/read.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import { type RunSettings, readRunSettings } from "../settings/service.ts";
import { joinNotes } from "../views/notes.ts";
import { readNamed } from "./files.ts";
import { driveHere, findCheckout, localWorld } from "./local.ts";
import { UNCHANGED } from "./next.ts";
import { startLive } from "./replay-live.ts";
import { jsonText, plainText, printable, printProposal, progressView, tell } from "./terminal.ts";

export interface ReplayOptions {
  repo: string;
  model: boolean;
  live?: boolean;
  json?: boolean;
}

const REPLAYED_FROM: EventType[] = ["input", "build", "step"];

export async function replayCommand(file: string, options: ReplayOptions): Promise<void> {
  const text = readNamed(file);
  const settings = { ...readRunSettings(process.env), github: null };
  if (!options.model) settings.model = null;
  if (!isRecording(text)) return (await import("./replay-event.ts")).replayEvent(file, text, settings, options);

  const recording = readRecording(file, splitRecording(file, text));
  if (recording.scripted) tell("The model's replies in this recording are scripted.");
  if (options.live) return askAfresh(recording, settings, options);
  if (isWrittenBy(BUILD, recording.events)) return replayRecording(file, recording, settings, options);
  printLogged(file, recording.events, options);
}

const sayDrift = (path: string, parts: string[]): void =>
  tell(`Today's request would differ at ${path}: its ${parts.join(" and ")}.`);

const stopsAt = (file: string, what: string): ReleaseError =>
  new ReleaseError("not_recorded", {
    problem: `The replay stops at ${what}, which ${file} does not hold.`,
    fix: "Export the run again once it has finished, or record it again with this version of Slipway.",
  });

/** Another build's steps cannot be run, but its outcomes say what it made. */
function printLogged(file: string, events: RunEvent[], { json }: ReplayOptions): void {
  const unfinished = eventsOf(events, "handled").length < eventsOf(events, "input").length;
  if (unfinished && !viewOf(events).proposal) throw stopsAt(file, "the proposal");
  for (const { path, start } of conversationsIn(events))
    if (start.system !== promptOf(start.agent)) sayDrift(path, ["prompt"]);
  printOutcome(events, json);
}

async function replayRecording(
  file: string,
  { run: id, events }: Recording,
  settings: RunSettings,
  { json }: ReplayOptions,
): Promise<void> {
  // Everything else in the log is derived again, by today's code.
  const log: Log = { ...memoryLog(events.filter(({ type }) => REPLAYED_FROM.includes(type))), replaying: true };
  const world: World = {
    ...(await localWorld({ dir: "", origin: null, name: "" }, { ...settings, model: null })),
    onDrift: sayDrift,
  };
  await driveHere({ id, log, worldFor: () => world, handle }).catch((error: unknown) => {
    if (!(error instanceof Interrupted) || error.why !== "not_recorded") throw error;
    throw stopsAt(file, error.message);
  });

  const [then, now] = [viewOf(events), viewOf(log.events)];
  if (now.failure?.code === "unexpected" && !then.failure)
    throw damaged(file, `a step's result cannot be read (${now.failure.problem})`);
  if (then.proposal && now.proposal && wordsOf(then.proposal) !== wordsOf(now.proposal))
    tell("The proposal differs from the recorded one.");
  printOutcome(log.events, json);
}

async function askAfresh({ run: id, events }: Recording, settings: RunSettings, options: ReplayOptions): Promise<void> {
  if (options.model && !settings.model) {
    throw new ReleaseError("no_key", {
      problem: "--live needs a model.",
      fix: "Set ANTHROPIC_API_KEY, or add --no-model for the rules' draft.",
    });
  }
  const progress = progressView();
  const { kept, recorded, handle } = startLive(events);
  const log = memoryLog(kept, progress.show);
  const world = { ...(await localWorld(await findCheckout(options.repo), settings)), recorded };
  await driveHere({ id, log, worldFor: () => world, handle }).finally(progress.clear);

  const [then, now] = [viewOf(events).proposal, viewOf(log.events).proposal];
  if (!then || !now || options.json) return printOutcome(log.events, options.json);
  const [before, after] = [wordsOf(then), wordsOf(now)];
  process.stdout.write(
    before === after ? "The result is the same.\n" : printable(createTwoFilesPatch("recorded", "live", before, after)),
  );
}

const wordsOf = ({ summary, documents, tests, warnings }: Proposal): string =>
  `${[english(summary), joinNotes(documents), ...documents.map(({ changelog }) => changelog?.section), tests.analysis, ...warnings.map(english)].filter(Boolean).join("\n")}\n`;

function printOutcome(events: RunEvent[], json?: boolean): void {
  const { proposal, failure } = viewOf(events);
  if (proposal) printProposal(proposal, { json, closing: UNCHANGED });
  else if (failure) throw new ReleaseError(failure.code, failure);
  else {
    const replies = eventsOf(events, "reply").map(({ data }) => english(data.text));
    process.stdout.write(`${json ? jsonText({ replies }, 0) : printable(plainText(replies.join("\n\n")))}\n`);
  }
}
