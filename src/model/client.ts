import { Anthropic } from "@anthropic-ai/sdk";
import { z } from "zod";
import { messageOf } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { usageOf } from "./cost.ts";
import type { Model, Reply, Request, Stopped } from "./types.ts";

const tokens = z.number().nonnegative();
// Loose, because the API wants its blocks back untouched.
const block = z.union([
  z.looseObject({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() }),
  z.looseObject({ type: z.string().refine((type) => type !== "tool_use") }),
]);
const message = z.object({
  content: z.array(block),
  stop_reason: z.string(),
  stop_details: z.object({ explanation: z.string().nullish() }).nullish(),
  usage: z.object({
    input_tokens: tokens,
    output_tokens: tokens,
    cache_creation_input_tokens: tokens.nullish(),
    cache_read_input_tokens: tokens.nullish(),
  }),
});

export interface ModelAccess {
  apiKey: string;
  baseUrl: string | null;
}

// Rules take over within two minutes of the model's falling silent.
const LONGEST_CALL_MS = 105_000;
// A call that was given less than this says nothing about the model.
const SILENT_AFTER_MS = 30_000;
// The longest answer that is asked for, of 64,000 tokens, takes under half of this.
const LARGEST_ANSWER_MB = 1;

/** The models that have refused `effort`, each after the address that serves it. */
const effortless = new Set<string>();

class TooLarge extends Error {}

const fetchWithinLimit: typeof fetch = async (...request) => {
  const response = await fetch(...request);
  let bytes = 0;
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > LARGEST_ANSWER_MB * 2 ** 20) throw new TooLarge();
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counting), response);
};

export const createClient = ({ apiKey, baseUrl }: ModelAccess): Anthropic =>
  new Anthropic({ apiKey, authToken: null, baseURL: baseUrl, logLevel: "off", fetch: fetchWithinLimit });

/**
 * Sends through the SDK, which retries twice. What still fails is a result, so that it is logged and replayed. Once a
 * call has gone unanswered, this sender gives up the others too, or each agent in turn would wait as long again.
 */
export function createSend(access: ModelAccess, signal: AbortSignal, silentAfterMs = SILENT_AFTER_MS): Model["send"] {
  const client = createClient(access);
  const silence = new AbortController();
  return async (request, msLeft) => {
    if (silence.signal.aborted) return { ending: "given_up", reason: silence.signal.reason };
    const timeout = Math.min(msLeft, LONGEST_CALL_MS);
    // The SDK's own timeout is for one attempt, and it obeys a retry-after of any length.
    const deadline = AbortSignal.timeout(timeout);
    try {
      const options = { timeout, signal: AbortSignal.any([signal, deadline, silence.signal]) };
      return replyIn(await create(client, request, options), request.model);
    } catch (error) {
      signal.throwIfAborted();
      if (deadline.aborted && timeout >= silentAfterMs)
        silence.abort(`the model did not answer in time (${Math.round(timeout / 1000)} seconds)`);
      if (silence.signal.aborted) return { ending: "silent", reason: silence.signal.reason };
      return deadline.aborted ? { ending: "out_of_time", reason: "the model did not answer in time" } : explain(error);
    }
  };
}

/** A model's name may not tell whether it takes `effort`, so a refusal of that is remembered and it is asked without. */
async function create(client: Anthropic, request: Request, options: Anthropic.RequestOptions): Promise<unknown> {
  const { output_config, ...plain } = request;
  const model = `${client.baseURL} ${request.model}`;
  if (!output_config || effortless.has(model)) return client.messages.create(plain, options);
  return client.messages.create(request, options).catch((error: unknown) => {
    if (!(error instanceof Anthropic.BadRequestError && /effort|output_config/.test(error.message))) throw error;
    effortless.add(model);
    return client.messages.create(plain, options);
  });
}

function replyIn(raw: unknown, model: string): Reply | Stopped {
  const { data } = message.safeParse(raw);
  if (!data) return { ending: "nonsense", reason: "the model's answer was not a message" };
  return {
    content: (raw as { content: Reply["content"] }).content,
    stopReason: data.stop_reason,
    stopDetail: data.stop_details?.explanation ?? null,
    usage: usageOf(model, {
      input: data.usage.input_tokens,
      output: data.usage.output_tokens,
      cacheWrite: data.usage.cache_creation_input_tokens ?? 0,
      cacheRead: data.usage.cache_read_input_tokens ?? 0,
    }),
  };
}

function explain(error: unknown): Stopped {
  if (error instanceof TooLarge)
    return { ending: "nonsense", reason: `the model's answer was too large, at over ${LARGEST_ANSWER_MB} MB` };
  const status = error instanceof Anthropic.APIError ? error.status : undefined;
  const detail = clip(messageOf(error), 200);
  if (status === 413 || (status === 400 && /too long/i.test(detail))) {
    return { ending: "too_long", reason: "the input was too long for the model" };
  }
  const reasons: Record<number, string> = {
    401: "the model refused ANTHROPIC_API_KEY",
    429: "the model's rate limit was reached",
    529: "the model was overloaded",
  };
  return { ending: "unavailable", reason: reasons[status ?? 0] ?? `the model could not be used (${detail})` };
}
