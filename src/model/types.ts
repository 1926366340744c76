import type Anthropic from "@anthropic-ai/sdk";
import type { Step } from "../base/step.ts";
import type { Usage } from "../record/calls.ts";

export type Request = Anthropic.MessageCreateParamsNonStreaming;

export interface Reply {
  content: Anthropic.ContentBlockParam[];
  stopReason: string;
  /** Why the model refused, when it says. */
  stopDetail: string | null;
  usage: Usage;
}

/** The ways in which a conversation ends without an accepted result. */
export type Setback =
  | "no_key"
  | "unavailable"
  | "refused"
  | "cut_off"
  | "too_long"
  | "nonsense"
  | "repeating"
  | "rejected"
  | "out_of_turns"
  | "out_of_time"
  | "silent"
  | "given_up"
  | "out_of_money";

export interface Stopped {
  ending: Setback;
  /** Completes a sentence such as "Rules wrote the notes: …". */
  reason: string;
}

export interface ModelNames {
  /** For writing and diagnosis. */
  writer: string;
  /** For planning and the summary. */
  planner: string;
}

export interface Model {
  names: ModelNames;
  send(request: Request, timeoutMs: number): Promise<Reply | Stopped>;
  /** Told when a logged conversation began otherwise than it would today. */
  onDrift?(path: string, parts: string[]): void;
}

export interface ToolResult<T> {
  content: string;
  isError: boolean;
  /** What a submit tool was given, and what its gate found. No problems means accepted. */
  submission?: { value: T; problems: string[] };
}

export interface Tool<T = never> {
  definition: Anthropic.Tool;
  call(input: unknown): Promise<ToolResult<T>>;
}

export interface Agent<T> {
  /** Its prompt is `prompts/NAME.md`. */
  name: string;
  role: keyof ModelNames;
  effort: "low" | "medium" | "high";
  /** At least one is a submit tool, which ends the conversation when its gate accepts. */
  tools: Tool<T>[];
  /** `retries` is how often a rejected submission may be tried again. */
  budget: { turns: number; seconds: number; maxTokens: number; retries: number };
}

export interface Task {
  /** Slipway's own words to the agent. */
  text: string;
  /** Outside text by title: commits, pull requests, logs. It is sent as documents, never as instructions. */
  data?: Record<string, string>;
  /** The path of an accepted conversation to carry on. */
  continues?: string;
}

export type Outcome<T> =
  { ending: "accepted"; value: T; conversation: string } | (Stopped & { lastRejected: T | null });

export interface AgentContext {
  /** The conversation's own steps: give each conversation its own path. */
  step: Step;
  model: Model;
}
