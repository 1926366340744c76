import { stripVTControlCharacters } from "node:util";
import type Anthropic from "@anthropic-ai/sdk";
import type { Reply, Request, Stopped, Tool, ToolResult } from "./types.ts";

export interface Start {
  agent: string;
  model: string;
  effort: "low" | "medium" | "high";
  system: string;
  tools: Anthropic.Tool[];
  continues: string | null;
  content: Anthropic.ContentBlockParam[];
}

export type Call = (Reply | Stopped) & { maxTokens: number; ms: number };

export type Logged = (path: string) => unknown;

const KEPT_STOP_REASONS = ["tool_use", "end_turn", "stop_sequence", "pause_turn"];
// Past this, a new conversation from a summary is cheaper and more attentive than the old one.
const CONTINUE_BELOW_TOKENS = 60_000;
const BEFORE_EFFORT = /claude-3|haiku-4|sonnet-4-5/;

export const MOST_TOOL_CALLS = 12;

/** Exactly what the model is sent in a turn. */
export function requestAt(logged: Logged, path: string, turn: number, maxTokens: number): Request {
  const { model, effort, system, tools } = logged(`${path}/start`) as Start;
  return {
    model,
    max_tokens: maxTokens,
    ...(!BEFORE_EFFORT.test(model) && { output_config: { effort } }),
    // One mark lets batches share the prompt; the other caches the conversation so far.
    system: [{ type: "text", text: system, cache_control: { type: "ephemeral" } }],
    cache_control: { type: "ephemeral" },
    tools,
    messages: messagesBefore(logged, path, turn),
  };
}

function messagesBefore(logged: Logged, path: string, turn: number): Anthropic.MessageParam[] {
  const start = logged(`${path}/start`) as Start;
  const messages = start.continues ? messagesBefore(logged, start.continues, Number.POSITIVE_INFINITY) : [];
  // An accepted conversation ends on tool results that were never sent, so the new task joins them.
  const unsent = (messages.pop()?.content ?? []) as Anthropic.ContentBlockParam[];
  messages.push({ role: "user", content: [...unsent, ...start.content] });

  for (const [index, call] of callsOf(logged, path)
    .slice(0, turn - 1)
    .entries()) {
    if (!("content" in call) || !KEPT_STOP_REASONS.includes(call.stopReason) || call.content.length === 0) continue;
    messages.push({ role: "assistant", content: call.content });
    const at = `${path}/turn-${index + 1}`;
    const answers = toolCallsOf(call).map(({ id }, k): Anthropic.ContentBlockParam => {
      const { content, isError } = (logged(`${at}/tool-${k + 1}`) as ToolResult<unknown> | undefined) ?? NOT_RUN;
      return { type: "tool_result", tool_use_id: id, content, is_error: isError };
    });
    const nudge = logged(`${at}/nudge`) as string | undefined;
    if (nudge) answers.push({ type: "text", text: nudge });
    if (answers.length > 0) messages.push({ role: "user", content: answers });
  }
  return messages;
}

function callsOf(logged: Logged, path: string): Call[] {
  const calls: Call[] = [];
  for (;;) {
    const call = logged(`${path}/turn-${calls.length + 1}/call`) as Call | undefined;
    if (!call) return calls;
    calls.push(call);
  }
}

/** Whether an accepted conversation is short enough to carry on, and began with the tools that would answer it now. */
export function canContinue(logged: Logged, path: string, tools: Tool<unknown>[]): boolean {
  const last = callsOf(logged, path).at(-1);
  if (!last || !("usage" in last) || last.usage.inputTokens + last.usage.outputTokens >= CONTINUE_BELOW_TOKENS)
    return false;
  const today = tools.map(({ definition }) => definition);
  return JSON.stringify((logged(`${path}/start`) as Start).tools) === JSON.stringify(today);
}

/** All that the reading tools have told the model so far. */
export const toolOutputOf = (logged: Logged, path: string): string =>
  callsOf(logged, path)
    .flatMap((call, turn) =>
      ("content" in call ? toolCallsOf(call) : []).map((_, k) => logged(`${path}/turn-${turn + 1}/tool-${k + 1}`)),
    )
    .map((result) => (result as ToolResult<unknown> | undefined) ?? { isError: true, content: "" })
    .map(({ isError, content }) => (isError ? "" : content))
    .join("\n");

export const toolCallsOf = (reply: Reply): Anthropic.ToolUseBlockParam[] =>
  reply.content.filter((block) => block.type === "tool_use");

export const toolError = (code: string, problem: string, retry: boolean, next: string): ToolResult<never> => ({
  content: JSON.stringify({ code, problem, retry, next }),
  isError: true,
});

const NOT_RUN = toolError(
  "too_many_calls",
  `Only the first ${MOST_TOOL_CALLS} calls of a turn are run.`,
  true,
  "Make this call again if you still need it.",
);

const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Cs}\u200b\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

/** Removes what a person reading the same text would not see: terminal codes and invisible characters. */
export const asData = (text: string): string => stripVTControlCharacters(text).replace(INVISIBLE, "");
