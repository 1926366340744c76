// Fields that several of the main agent's tools have.

import { z } from "zod";

// Models write null, or an empty string, for a field that they mean to leave out.
export const optional = (description: string) =>
  z
    .string()
    .nullish()
    .transform((value) => value || undefined)
    .describe(description);
export const repo = z.string().describe("owner/name, one of this channel's repositories");
export const change = z.string().describe("A pull request such as #812, or a commit's SHA");
