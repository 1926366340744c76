import type Anthropic from "@anthropic-ai/sdk";
import { folded, type Html, html } from "./html.ts";
import { type Conversation, rejectionOf, type ToolUse, type Trace, type Turn } from "./trace.ts";
import { callName, callOutcome } from "./words.ts";

const json = (value: unknown): string => JSON.stringify(value, null, 2);

/** All that one agent was told, and all that it answered. */
export function conversationCard({ logged }: Trace, { path, agent, start, turns }: Conversation): Html {
  const { model, effort, system, tools, continues, content } = start;
  const earlier = continues && html` · carries on from <a href="#${continues}">${continues}</a>`;
  const turn = (one: Turn): Html => turnOf(one, logged(`${path}/turn-${one.turn}/nudge`) as string | undefined);
  return html`<section class="card conversation" id="${path}">
<h3>${agent}</h3>
<p class="quiet">${path} · ${model}, ${effort} effort${earlier}</p>
${folded("System prompt", system)}
${folded(`Tools: ${tools.map(({ name }) => name).join(", ")}`, json(tools))}
${content.map((block) => blockOf(block, "Task"))}
${turns.map(turn)}
</section>`;
}

function blockOf(block: Anthropic.ContentBlockParam, textLabel: string): Html | false {
  if (block.type === "text") return folded(textLabel, block.text);
  if (block.type === "thinking") return block.thinking !== "" && folded("Thinking", block.thinking);
  if (block.type === "document" && block.source.type === "text") {
    return folded(`Document: ${block.title}`, block.source.data);
  }
  return block.type !== "tool_use" && folded(block.type, json(block));
}

function turnOf(turn: Turn, nudge?: string): Html {
  const { call, event, tools } = turn;
  const reply = "content" in call ? call : null;
  const stopped = reply && !["tool_use", "end_turn"].includes(reply.stopReason) && ` · stopped by ${reply.stopReason}`;
  return html`<div class="turn" id="${event.key}">
<h4>${callName(turn)} <span class="quiet">${callOutcome(turn)}${stopped}</span></h4>
${reply?.content.map((block) => blockOf(block, "Said"))}
${tools.map(toolUse)}
${nudge && folded("Slipway answered", nudge)}
</div>`;
}

function toolUse(use: ToolUse): Html {
  const { key, name, input, result } = use;
  const problems = rejectionOf(use);
  const outcome = !result ? "not run" : result.submission ? "accepted" : result.isError ? "refused" : "answered";
  const label = html`<code>${name}</code> <span class="tag">${problems.length > 0 ? "rejected" : outcome}</span>`;
  return html`<div id="${key}"><details class="fold"><summary>${label}</summary>
<pre>${json(input)}</pre>${result && html`<pre>${result.content}</pre>`}</details>
${problems.length > 0 && html`<ul class="rejection">${problems.map((problem) => html`<li>${problem}</li>`)}</ul>`}</div>`;
}
