import { z } from "zod";
import { decodeText } from "../../src/base/decode.ts";
import { ReleaseError } from "../../src/base/errors.ts";
import { git, tryGit } from "../../src/base/git.ts";
import { clip } from "../../src/base/text.ts";
import { readAt } from "../../src/base/tree.ts";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";

export interface Sources {
  dir(): Promise<string>;
  commit: string;
  /** The commits whose diffs may be read. */
  commits: string[];
  log: string;
  jobIds: number[];
  jobLog: ((jobId: number) => Promise<string>) | null;
}

const PAGE_LINES = 150;
const path = z.string().min(1).describe("Relative to the repository's root.");
const from = z.int().min(1).optional().describe("The first line to show.");
const find = z.string().min(1).optional().describe("Show only the lines around this text.");

const refuse = (code: string, problem: string, fix: string): ReleaseError => new ReleaseError(code, { problem, fix });

/** Numbered lines: a page from `from`, those around `find`, or else the end, where a log says what went wrong. */
function excerpt(text: string, { from, find }: { from?: number; find?: string }): string {
  const lines = text.trimEnd().split("\n");
  const hits = lines.map((line) => !find || line.toLowerCase().includes(find.toLowerCase()));
  const wanted = [...lines.keys()].filter(
    (index) => index + 1 >= (from ?? 1) && hits.slice(Math.max(0, index - 8), index + 3).includes(true),
  );
  const shown = from || find ? wanted.slice(0, PAGE_LINES) : wanted.slice(-PAGE_LINES);
  return [
    `[${shown.length} of ${lines.length} lines]`,
    ...shown.map((index) => `${index + 1}: ${clip(lines[index] ?? "", 400)}`),
  ].join("\n");
}

/** Every tool reads the commit or the evidence. None reads the disk. */
export const analysisTools = ({ dir, commit, commits, log, jobIds, jobLog }: Sources): Tool[] => [
  tool({
    name: "read_log",
    description:
      "Reads the test command's output, by default its end. Use it for a build error, a timeout or what a test printed. Not for a failure's message and stack, which you have.",
    schema: z.object({ from, find }),
    run: (input) => excerpt(log, input),
  }),
  tool({
    name: "read_file",
    description: `Reads up to ${PAGE_LINES} lines of a file as it is in the release's commit. Use it for a failing test and the code in its stack. Not for dependencies or build output, which are not in the commit.`,
    schema: z.object({ path, from }),
    async run({ path, from = 1 }) {
      const bytes = await readAt(await dir(), commit, path);
      if (!bytes) throw refuse("no_such_file", `The commit has no file ${path}.`, "Find its path with search_files.");
      const text = decodeText(bytes);
      if (text.includes("\0")) throw refuse("binary_file", `${path} is not text.`, "Go on without it.");
      return excerpt(text, { from });
    },
  }),
  tool({
    name: "search_files",
    description:
      "Finds exact text in the commit's files. Use it to find where a name or message is defined. Not when a stack already gives the file.",
    schema: z.object({ text: z.string().min(2), folder: path.optional() }),
    async run({ text, folder }) {
      const { stdout, exitCode, stderr } = await tryGit(await dir(), [
        "--literal-pathspecs",
        "grep",
        "-nIF",
        "-e",
        text,
        commit,
        "--",
        ...(folder ? [folder] : []),
      ]);
      if (exitCode > 1) throw refuse("bad_search", stderr.trim(), "Give a folder of the repository, or none.");
      const hits = `${stdout}`.split("\n").filter(Boolean);
      const shown = hits.slice(0, 50).map((hit) => clip(hit.slice(commit.length + 1), 220));
      return [`[${shown.length} of ${hits.length} matches]`, ...shown].join("\n");
    },
  }),
  tool({
    name: "blame",
    description:
      "Shows which commit last changed each of some lines. Use it when bisection found no culprit. Not as proof: the last change to a line need not be the cause.",
    schema: z.object({ path, line: z.int().min(1), lines: z.int().min(1).max(60).default(10) }),
    run: async ({ path, line, lines }) =>
      git(await dir(), [
        "blame",
        "--no-textconv",
        "--ignore-revs-file=",
        "--root",
        "--date=short",
        `-L${line},+${lines}`,
        commit,
        "--",
        path,
      ]),
  }),
  tool({
    name: "read_diff",
    description:
      "Reads a commit's message and diff. Use it for every culprit, with `path` if the diff is long. Not for commits outside this release.",
    schema: z.object({ commit: z.string().min(7), path: path.optional() }),
    async run(input) {
      const sha = commits.find((known) => known.startsWith(input.commit));
      if (!sha)
        throw refuse(
          "unknown_commit",
          `${input.commit} is not in this release.`,
          "Use a culprit, or a commit of the release.",
        );
      const flags = [
        "--no-ext-diff",
        "--no-textconv",
        "-m",
        "--first-parent",
        "--stat",
        "--patch",
        "--format=%H%n%aN%n%B",
      ];
      return git(await dir(), [
        "--literal-pathspecs",
        "show",
        ...flags,
        sha,
        "--",
        ...(input.path ? [input.path] : []),
      ]);
    },
  }),
  // Offered by the evidence alone, so that a replay offers the same tools.
  ...(jobIds.length === 0
    ? []
    : [
        tool({
          name: "read_job_log",
          description:
            "Reads a failed CI job's log, by default its end. Use it for each failed check that has a jobId. Not for the tests that ran here: that is read_log.",
          schema: z.object({ jobId: z.int(), from, find }),
          async run(input) {
            if (!jobIds.includes(input.jobId))
              throw refuse(
                "unknown_job",
                `No failed check has the job ${input.jobId}.`,
                `Use one of: ${jobIds.join(", ")}.`,
              );
            if (!jobLog) throw refuse("no_job_logs", "Job logs cannot be read here.", "Go on without it.");
            return excerpt(await jobLog(input.jobId), input);
          },
        }),
      ]),
];
