import { z } from "zod";
import { decodeText } from "../../src/base/decode.ts";
import { ReleaseError } from "../../src/base/errors.ts";
import { tryGit } from "../../src/base/git.ts";
import { clip } from "../../src/base/text.ts";
import { readAt } from "../../src/base/tree.ts";
import type { Ends, FileDiff } from "../../src/history/pull-diff.ts";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";
import { showFile } from "./diff.ts";

/** Each function reaches outside, so it is called only inside a step. */
export interface Sources {
  ends: Ends;
  dir(): Promise<string>;
  files(): Promise<FileDiff[]>;
  /** A failing check's whole log. */
  log(check: string): Promise<string>;
}

// Below the length at which a tool's output would be cut in the middle.
const PAGE = 10_000;
const MOST_MATCHES = 40;

const path = z.string().min(1).describe("From the repository's root.");
const at = z.enum(["head", "base"]).default("head").describe("With the pull request's changes, or before them.");
const from = z.int().min(1).default(1).describe("Where to start, or to go on from.");

function page(lines: string[], from: number): string {
  let room = PAGE;
  const rest = lines.slice(from - 1).map((line) => clip(line, 500));
  const end = rest.findIndex((line) => {
    room -= line.length + 1;
    return room < 0;
  });
  if (end < 0) return rest.join("\n");
  return `${rest.slice(0, end).join("\n")}\n[… ${rest.length - end} more lines: go on from ${from + end} …]`;
}

const withNumbers = (text: string): string[] => text.split(/\r?\n/).map((line, index) => `${index + 1}| ${line}`);

const noFile = (problem: string): ReleaseError =>
  new ReleaseError("no_such_file", { problem, fix: "Take a path from the diff, or from search_files." });

/** They read git's objects and CI's logs. Nothing is checked out, and nothing is run. */
export const readingTools = ({ ends, dir, files, log }: Sources): Tool[] => [
  tool({
    name: "read_diff",
    description: "Reads the diff of one file. Use it for a file that the diff only names. Not for one that it shows.",
    schema: z.object({ path, from }),
    async run({ path, from }) {
      const file = (await files()).find(({ paths }) => paths.head === path || paths.base === path);
      if (!file) throw noFile(`The pull request does not change ${path}.`);
      return page(showFile(file).split("\n"), from);
    },
  }),
  tool({
    name: "read_file",
    description:
      "Reads a file from a line on, at either end of the pull request. Use it to confirm a suspicion: the rest of a function, a caller, a type. Not for dependencies, which are not in the repository.",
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
  tool({
    name: "read_log",
    description:
      "Reads a failing check's log from a line on. Use it when the end that you were given does not show the cause. Not for a check that passed.",
    schema: z.object({ check: z.string().describe("Its name."), from }),
    run: async ({ check, from }) => page(withNumbers(await log(check)), from),
  }),
];
