import type { Said } from "./said.ts";

export interface Failure {
  code: string;
  problem: string;
  fix: string;
  /** The problem and the fix as a message, for other languages. */
  said?: Said;
}

/** A failure that a person can act on. It is logged with its step and shown without a stack trace. */
export class ReleaseError extends Error {
  readonly code: string;
  readonly problem: string;
  readonly fix: string;
  readonly said: Said | undefined;

  constructor(code: string, { problem, fix, said }: Omit<Failure, "code">) {
    super(`${problem} ${fix}`);
    this.code = code;
    this.problem = problem;
    this.fix = fix;
    this.said = said;
  }
}

/** Stops work without being its result, so no fallback may swallow it and no step logs it. */
export class Interrupted extends Error {
  readonly why: "cancelled" | "shutdown" | "superseded" | "store_unavailable" | "waiting" | "not_recorded";

  constructor(why: Interrupted["why"], message: string = why) {
    super(message);
    this.why = why;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What to say about a caught error. Every fallback goes through here, so that an interruption passes by. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Interrupted) throw error;
  if (error instanceof ReleaseError) {
    const { code, problem, fix, said } = error;
    return { code, problem, fix, ...(said && { said }) };
  }
  return { code: "unexpected", problem: messageOf(error), fix: "Try again, and report it if it happens twice." };
}
