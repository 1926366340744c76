import type Anthropic from "@anthropic-ai/sdk";
import { readPackaged } from "../base/package.ts";
import { type Step, together } from "../base/step.ts";
import { shorten } from "../base/text.ts";
import { asData, type Call, MOST_TOOL_CALLS, requestAt, type Start, toolCallsOf, toolError } from "./conversation.ts";
import type { Agent, AgentContext, Outcome, Reply, Setback, Task, Tool, ToolResult } from "./types.ts";

const NUDGE = "Only a tool call counts. Hand in your result with the tool that is there for it.";
// How often a cut-off, toolless or repeated turn is forgiven.
const SECOND_CHANCES = 2;

/** Runs an agent until its gate accepts a result or something stops it. It throws only when the run is interrupted. */
export async function runAgent<T>(context: AgentContext, agent: Agent<T>, task: Task): Promise<Outcome<T>> {
  const outcome = await converse(context, agent, task);
  if (outcome.ending !== "too_long" || task.continues) return outcome;
  const halved = Object.entries(task.data ?? {}).map(([title, text]) => [title, shorten(text, text.length / 2)]);
  const step = context.step.under("shorter");
  return converse({ ...context, step }, agent, { text: task.text, data: Object.fromEntries(halved) });
}

async function converse<T>({ step, model }: AgentContext, agent: Agent<T>, task: Task): Promise<Outcome<T>> {
  await begin({ step, model }, agent, task);
  const { turns, seconds, retries } = agent.budget;
  const seen = new Set<string>();
  const slips = new Map<Setback, number>();
  const slippedTooOften = (kind: Setback, allowed = SECOND_CHANCES): boolean =>
    (slips.set(kind, (slips.get(kind) ?? 0) + 1).get(kind) ?? 0) > allowed;
  let maxTokens = agent.budget.maxTokens;
  let msLeft = seconds * 1000;
  let lastRejected: T | null = null;
  const stop = (ending: Setback, reason: string): Outcome<T> => ({ ending, reason, lastRejected });

  for (let turn = 1; turn <= turns; turn++) {
    if (msLeft <= 0) return stop("out_of_time", `the model used up its ${seconds} seconds`);
    const here = step.under(`turn-${turn}`);
    const call = await here("call", async (): Promise<Call> => {
      const began = Date.now();
      const answer = await model.send(requestAt(step.logged, step.path, turn, maxTokens), msLeft);
      return { ...answer, maxTokens, ms: Date.now() - began };
    });
    // Logged time, not the clock: a conversation may resume days later.
    msLeft -= call.ms;
    if ("ending" in call) return stop(call.ending, call.reason);

    switch (call.stopReason) {
      case "max_tokens":
        if (slippedTooOften("cut_off")) return stop("cut_off", "the model's answer was cut off each time");
        maxTokens *= 2;
        continue;
      case "schema_enforcement_failed":
        if (slippedTooOften("nonsense", 1)) return stop("nonsense", "the model could not keep to the result's form");
        continue;
      case "model_context_window_exceeded":
        return stop("too_long", "the input was too long for the model");
      case "refusal":
        return stop("refused", `the model refused${call.stopDetail ? ` (${call.stopDetail})` : ""}`);
      case "pause_turn":
      case "tool_use":
      case "end_turn":
      case "stop_sequence":
        break;
      default:
        return stop("nonsense", `the model stopped for an unknown reason (${call.stopReason})`);
    }

    if (toolCallsOf(call).length === 0) {
      if (call.stopReason === "pause_turn") continue;
      if (slippedTooOften("nonsense")) return stop("nonsense", "the model answered without handing in a result");
      await here("nudge", () => NUDGE);
      continue;
    }

    const known = seen.size;
    const submissions = (await answerAll(here, agent.tools, call, seen)).flatMap((result) => result.submission ?? []);
    const accepted = submissions.find(({ problems }) => problems.length === 0);
    if (accepted) return { ending: "accepted", value: accepted.value, conversation: step.path };
    const rejected = submissions.at(-1);
    if (rejected) {
      lastRejected = rejected.value;
      if (slippedTooOften("rejected", retries)) {
        return stop("rejected", `the model's result kept failing its check (${rejected.problems[0]})`);
      }
    }
    if (seen.size === known && slippedTooOften("repeating", 1)) {
      return stop("repeating", "the model kept repeating the same call");
    }
  }
  return stop("out_of_turns", `the model used up its ${turns} turns`);
}

export const promptOf = (agent: string): string => readPackaged(`prompts/${agent}.md`);

/** Logs the prompt and tools, so that the conversation keeps them through an upgrade. */
async function begin<T>({ step, model }: AgentContext, agent: Agent<T>, task: Task): Promise<void> {
  const documents = Object.entries(task.data ?? {}).map(
    ([title, text]): Anthropic.ContentBlockParam => ({
      type: "document",
      title,
      source: { type: "text", media_type: "text/plain", data: asData(text) || "(none)" },
    }),
  );
  const today: Start = {
    agent: agent.name,
    model: model.names[agent.role],
    effort: agent.effort,
    system: promptOf(agent.name),
    tools: agent.tools.map(({ definition }) => definition),
    // The API refuses a history whose prompt or tools have changed.
    ...(task.continues ? (step.logged(`${task.continues}/start`) as Partial<Start>) : {}),
    continues: task.continues ?? null,
    content: [...documents, { type: "text", text: asData(task.text) }],
  };
  const logged = await step("start", () => today);
  const parts = { system: "prompt", tools: "tools", content: "first message", effort: "effort" } as const;
  const drifted = Object.entries(parts).filter(
    ([field]) => JSON.stringify(logged[field as keyof Start]) !== JSON.stringify(today[field as keyof Start]),
  );
  if (drifted.length > 0)
    model.onDrift?.(
      step.path,
      drifted.map(([, part]) => part),
    );
}

function answerAll<T>(step: Step, tools: Tool<T>[], reply: Reply, seen: Set<string>): Promise<ToolResult<T>[]> {
  return together(
    toolCallsOf(reply)
      .slice(0, MOST_TOOL_CALLS)
      .map(({ name, input }, index) => {
        const signature = JSON.stringify([name, input]);
        const repeated = seen.has(signature);
        seen.add(signature);
        return step(`tool-${index + 1}`, async (): Promise<ToolResult<T>> => {
          if (repeated)
            return toolError("repeated_call", "You made this call before.", false, "Use its earlier result.");
          const tool = tools.find(({ definition }) => definition.name === name);
          if (tool) return tool.call(input);
          const names = tools.map(({ definition }) => definition.name).join(", ");
          return toolError("unknown_tool", `There is no tool ${name}.`, false, `Use one of: ${names}.`);
        });
      }),
  );
}
