import type { Usage } from "../record/calls.ts";
import type { Model, Request } from "./types.ts";

// USD for a million input and output tokens.
const PRICES: [family: string, input: number, output: number][] = [
  ["haiku", 0.1, 0.5],
  ["sonnet", 2, 10],
  ["opus", 4, 20],
];
// An unknown model is priced as the dearest, so that a budget errs on the safe side.
const DEAREST: [string, number, number] = ["", 8, 40];
const HAIKU_LONG_PROMPT = 100_000;
const TYPICAL_OUTPUT_TOKENS = 2000;

export interface Tokens {
  input: number;
  output: number;
  cacheWrite?: number;
  cacheRead?: number;
}

export function usageOf(model: string, { input, output, cacheWrite = 0, cacheRead = 0 }: Tokens): Usage {
  const [family, inputPrice, outputPrice] = PRICES.find(([name]) => model.includes(name)) ?? DEAREST;
  const inputTokens = input + cacheWrite + cacheRead;
  const factor = family === "haiku" && inputTokens > HAIKU_LONG_PROMPT ? 5 : 1;
  const usd = ((input + 1.25 * cacheWrite + 0.1 * cacheRead) * inputPrice + output * outputPrice) / 1e6;
  return { inputTokens, outputTokens: output, usd: usd * factor };
}

/** A rough count: diffs and JSON take about three bytes a token. */
const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);

export const dollars = (usd: number): string => `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export interface Allowance {
  /** Names the limit and its setting, for the refusal. */
  name: string;
  limitUsd: number;
  spent(): number | Promise<number>;
}

/** Refuses a call that an allowance would not cover. Calls in flight count, since the agents spend at the same time. */
export function withAllowances(
  send: Model["send"],
  allowances: Allowance[],
  charge: (usd: number) => unknown,
): Model["send"] {
  let inFlight = 0;
  return async (request, timeoutMs) => {
    const expected = expectedCost(request);
    inFlight += expected;
    const committed = inFlight;
    try {
      for (const { name, limitUsd, spent } of allowances) {
        if ((await spent()) + committed > limitUsd) {
          return { ending: "out_of_money", reason: `the limit of ${dollars(limitUsd)} ${name} would be passed` };
        }
      }
      const reply = await send(request, timeoutMs);
      if ("usage" in reply) await charge(reply.usage.usd);
      return reply;
    } finally {
      inFlight -= expected;
    }
  };
}

/** An estimate may be wrong, and one agent must not spend what the others need. */
export function within(model: Model, limitUsd: number, name: string): Model {
  let spent = 0;
  const charge = (usd: number): void => {
    spent += usd;
  };
  return {
    ...model,
    send: withAllowances(model.send, [{ name: `for ${name}`, limitUsd, spent: () => spent }], charge),
  };
}

function expectedCost(request: Request): number {
  const output = Math.min(request.max_tokens, TYPICAL_OUTPUT_TOKENS);
  return usageOf(request.model, { input: estimateTokens(JSON.stringify(request)), output }).usd;
}
