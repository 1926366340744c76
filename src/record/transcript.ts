// A conversation at PATH is logged as these steps, and every request is built from them alone:
//   PATH/start           its prompt, its tools and its task
//   PATH/turn-N/call     the model's reply, or why there is none
//   PATH/turn-N/tool-K   the result of the reply's Kth tool call
//   PATH/turn-N/nudge    what was said to a reply that called no tool

export type TranscriptPart = "start" | "call" | "tool" | "nudge";

export interface TranscriptPlace {
  conversation: string;
  turn: number;
  part: TranscriptPart;
}

/** Where in a conversation a step's key lies; null for any other step. */
export function placeOf(key: string): TranscriptPlace | null {
  const [, conversation, turn = 0, part = "start"] =
    /^(.+)\/(?:start|turn-(\d+)\/(call|nudge|tool(?=-))(?:-\d+)?)$/.exec(key) ?? [];
  return conversation ? { conversation, turn: Number(turn), part: part as TranscriptPart } : null;
}
