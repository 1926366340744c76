import { z } from "zod";
import type { Ends, FileDiff } from "../../src/history/pull-diff.ts";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";
import { fileTools, from, noFile, page, path, withNumbers } from "../evidence/file-tools.ts";
import { showFile } from "./diff.ts";

/** Each function reaches outside, so it is called only inside a step. */
export interface Sources {
  ends: Ends;
  dir(): Promise<string>;
  files(): Promise<FileDiff[]>;
  /** A failing check's whole log. */
  log(check: string): Promise<string>;
}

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
  ...fileTools(dir, ends),
  tool({
    name: "read_log",
    description:
      "Reads a failing check's log from a line on. Use it when the end that you were given does not show the cause. Not for a check that passed.",
    schema: z.object({ check: z.string().describe("Its name."), from }),
    run: async ({ check, from }) => page(withNumbers(await log(check)), from),
  }),
];
