import { z } from "zod";
import { decodeText } from "../../src/base/decode.ts";
import { ReleaseError } from "../../src/base/errors.ts";
import { tryGit } from "../../src/base/git.ts";
import { clip } from "../../src/base/text.ts";
import { readAt } from "../../src/base/tree.ts";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";

// Below the length at which a tool's output would be cut in the middle.
const PAGE = 10_000;
const MOST_MATCHES = 40;

export const path = z.string().min(1).describe("From the repository's root.");
const at = z.enum(["head", "base"]).default("head").describe("With the changes, or before them.");
export const from = z.int().min(1).default(1).describe("Where to start, or to go on from.");

export function page(lines: string[], from: number): string {
  let room = PAGE;
  const rest = lines.slice(from - 1).map((line) => clip(line, 500));
  const end = rest.findIndex((line) => {
    room -= line.length + 1;
    return room < 0;
  });
  if (end < 0) return rest.join("\n");
  return `${rest.slice(0, end).join("\n")}\n[… ${rest.length - end} more lines: go on from ${from + end} …]`;
}

export const withNumbers = (text: string): string[] =>
  text.split(/\r?\n/).map((line, index) => `${index + 1}| ${line}`);

export const noFile = (problem: string): ReleaseError =>
  new ReleaseError("no_such_file", { problem, fix: "Take a path from the diff, or from search_files." });

/** They read git's objects at two commits. Nothing is checked out, and nothing is run. */
export const fileTools = (dir: () => Promise<string>, ends: Record<"head" | "base", string>): Tool[] => [
  tool({
    name: "read_file",
    description:
      "Reads a file from a line on, with the changes or before them. Use it to confirm a suspicion: the rest of a function, a caller, a type. Not for dependencies, which are not in the repository.",
    schema: z.object({ path, at, from }),
    async run({ path, at, from }) {
      const bytes = await readAt(await dir(), ends[at], path);
      const text = bytes && decodeText(bytes);
      if (text === null || text.includes("\0")) throw noFile(`The ${at} has no text file ${path}.`);
      return page(withNumbers(text), from);
    },
  }),
  tool({
    name: "search_files",
    description:
      "Finds exact text in all files. Use it for the callers of something that changed, or for a definition. Not for a pattern.",
    schema: z.object({ text: z.string().min(2), at }),
    async run({ text, at }) {
      const { stdout } = await tryGit(await dir(), ["grep", "-nIF", "-e", text, ends[at], "--"]);
      const lines = stdout.toString().split("\n").filter(Boolean);
      const first = lines.slice(0, MOST_MATCHES).map((line) => clip(line.replace(`${ends[at]}:`, ""), 240));
      return `Matches: ${lines.length}${lines.length > first.length ? `, of which ${first.length} follow` : ""}\n${first.join("\n")}`;
    },
  }),
];
