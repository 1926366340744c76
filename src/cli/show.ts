import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import { requestAt } from "../model/conversation.ts";
import { readRecording } from "../record/read.ts";
import { requireFile } from "./files.ts";
import { loadRun } from "./runs.ts";
import { jsonText } from "./terminal.ts";
import { tracePage } from "./trace/page.ts";
import { timelineText } from "./trace/timeline.ts";
import { type Trace, traceOf } from "./trace/trace.ts";

export interface ShowOptions {
  repo?: string;
  call?: number;
  html?: string | true;
}

export async function showRun(name: string, { repo, call, html }: ShowOptions): Promise<void> {
  const file = typeof html === "string" ? html : null;
  if (file && resolve(file) === resolve(name)) {
    throw new ReleaseError("bad_file", { problem: `The page would replace ${name}.`, fix: "Name another file." });
  }
  if (file) requireFile(file, "written");
  const trace = traceOf(readRecording(name, await loadRun(name, repo)));
  const text = call !== undefined ? requestText(trace, call) : html ? tracePage(trace) : timelineText(trace);
  if (!file) return void process.stdout.write(text);
  writeFileSync(file, text);
  process.stderr.write(`Wrote ${file}. It quotes the repository, so keep it as private as that.\n`);
}

function requestText({ sent, logged }: Trace, number: number): string {
  const found = sent[number - 1];
  if (!found) {
    throw new ReleaseError("unknown_call", {
      problem: `There is no call ${number}: this run made ${count(sent.length, "model call")}.`,
      fix: "Leave out --call to see the calls with their numbers.",
    });
  }
  return `${jsonText(requestAt(logged, found.conversation, found.turn, found.call.maxTokens))}\n`;
}
