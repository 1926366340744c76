import type { z } from "zod";
import { ReleaseError } from "../base/errors.ts";

/** A reply of another shape came from something in between, so it proves nothing about what GitHub did. */
export function parseReply<T>(schema: z.ZodType<T>, data: unknown, what: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new ReleaseError("github_unavailable", {
    problem: `The reply from GitHub's address is not ${what}.`,
    fix: "Check any proxy in between, then try again.",
  });
}
