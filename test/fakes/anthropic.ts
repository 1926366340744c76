import { setTimeout as sleep } from "node:timers/promises";
import { createSend } from "../../src/model/client.ts";
import { sendJson, serveOnLoopback } from "./http.ts";

const API_KEY = "dummy-anthropic-key";
const WITHOUT_EFFORT = ["claude-haiku-4-5", "an-alias-of-haiku"];
const MODELS = ["claude-sonnet-5-6", "claude-haiku-5-5", "claude-opus-5-6", ...WITHOUT_EFFORT];
let nextId = 0;

// Scripted replies.
export const useTools = (...calls) => ({
  stop_reason: "tool_use",
  content: [
    { type: "thinking", thinking: "", signature: "scripted" },
    ...calls.map(([name, input]) => ({ type: "tool_use", id: `toolu_${++nextId}`, name, input })),
  ],
});
export const useTool = (name, input) => useTools([name, input]);
export const say = (text, stop_reason = "end_turn") => ({ stop_reason, content: [{ type: "text", text }] });
export const fail = (status, type = "overloaded_error", message = type) => ({ status, error: { type, message } });

/** Gives each reply in turn, and then the last one for ever. */
export const inOrder =
  (...replies) =>
  (call) => {
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    return typeof reply === "function" ? reply(call) : reply;
  };

/**
 * A strict Messages endpoint. `script(call)` gives each reply, where `call` has the request's `body`, its `tools` by
 * name, the newest `documents` by title, the `text` of its last message and the `results` of its last tool calls.
 */
export async function fakeAnthropic(script, { delayMs = 0 } = {}) {
  const calls = [];
  const refused = [];
  const fake = { calls, refused, script };
  const { url } = await serveOnLoopback(async (request, response, raw) => {
    const refuse = (status, type, message) => {
      refused.push(message);
      sendJson(response, status, { type: "error", error: { type, message } });
    };
    if (request.headers.authorization !== `Bearer ${API_KEY}`) return refuse(401, "authentication_error", "bad key");
    const model = request.url.match(/^\/v1\/models\/([^?]+)/)?.[1];
    if (MODELS.includes(model)) return sendJson(response, 200, { type: "model", id: model });
    if (request.url !== "/v1/messages") return refuse(404, "not_found_error", request.url);
    const body = JSON.parse(raw);
    const fault = faultIn(body);
    if (fault) return refuse(400, "invalid_request_error", fault);

    const call = { ...describe(body), startedAt: Date.now() };
    calls.push(call);
    response.on("close", () => Object.assign(call, { endedAt: Date.now(), abandoned: !response.writableEnded }));
    const [reply] = await Promise.all([fake.script(call), sleep(delayMs)]);
    if (reply.error) return sendJson(response, reply.status, { type: "error", ...reply }, { "retry-after-ms": "1" });
    if (reply.raw) return response.writeHead(200, { "content-type": "application/json" }).end(reply.raw);
    // Four bytes a token: an estimate, as no tokenizer is published.
    const usage = { input_tokens: raw.length >> 2, output_tokens: JSON.stringify(reply.content).length >> 2 };
    sendJson(response, 200, {
      id: `msg_${++nextId}`,
      type: "message",
      role: "assistant",
      model: body.model,
      usage,
      ...reply,
    });
  });
  const send = createSend({ apiKey: API_KEY, baseUrl: url }, new AbortController().signal);
  return Object.assign(fake, {
    url,
    env: { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: url },
    model: { names: { writer: MODELS[0], planner: MODELS[1] }, send },
  });
}

function describe(body) {
  const blocks = body.messages.flatMap((message) => message.content);
  const last = body.messages.at(-1).content;
  return {
    body,
    system: body.system[0].text,
    tools: body.tools.map((tool) => tool.name),
    documents: Object.fromEntries(blocks.filter((b) => b.type === "document").map((b) => [b.title, b.source.data])),
    text: last.flatMap((block) => block.text ?? []).join("\n"),
    results: last.filter((block) => block.type === "tool_result").map((block) => block.content),
  };
}

function faultIn(body) {
  if (!MODELS.includes(body.model)) return `unknown model ${body.model}`;
  if (!(body.max_tokens > 0 && body.max_tokens <= 128_000)) return "max_tokens is out of range";
  for (const field of ["temperature", "top_p", "top_k", "thinking"]) if (field in body) return `${field} is refused`;
  if (body.output_config?.effort && WITHOUT_EFFORT.includes(body.model))
    return "This model does not support the effort parameter.";
  if (["any", "tool"].includes(body.tool_choice?.type)) return "a forced tool_choice is refused";
  if (JSON.stringify(body).split('"cache_control":{').length > 5) return "more than four cache marks";
  if (/(?<!\\)\\ud[89a-f]/i.test(JSON.stringify(body))) return "a lone surrogate";
  if (body.tools.some((tool) => !tool.description || tool.input_schema.type !== "object")) return "a malformed tool";
  const last = body.messages.at(-1);
  if (body.messages[0].role !== "user") return "the first message is not the user's";
  if (last.role !== "user" && !last.content.some((block) => block.type === "server_tool_use")) return "prefill";

  for (const [index, { role, content }] of body.messages.entries()) {
    if (content.length === 0 || content.some((block) => block.text === "")) return "empty content";
    const asked = content.filter((block) => block.type === "tool_use").map((block) => block.id);
    if (role !== "assistant" || asked.length === 0) continue;
    if (content[0].signature !== "scripted") return "a thinking block was changed or dropped";
    const answered = (body.messages[index + 1]?.content ?? []).slice(0, asked.length).map((block) => block.tool_use_id);
    if (asked.some((id) => !answered.includes(id))) return "a tool_use was not answered first in the next message";
  }
}
