import { z } from "zod";

export const analysisSchema = z.object({
  causes: z
    .array(
      z.object({
        title: z.string().min(1).max(120).describe("The cause, in a few words."),
        failures: z.array(z.string()).min(1).describe("The ids of the failures that it explains, such as T1."),
        explanation: z.string().min(1).max(1200).describe("What goes wrong and why. Plain text; `code` is allowed."),
        suggestion: z.string().max(400).nullish().describe("What to do, if the evidence shows it."),
        files: z
          .array(z.string())
          .max(8)
          .default([])
          .describe("The repository's files to look at, as path or path:line."),
      }),
    )
    .min(1)
    .max(12),
});

export type Analysis = z.output<typeof analysisSchema>;

export interface Facts {
  /** The failures to be explained. */
  ids: string[];
  files: string[];
  /** The commits of the release. */
  commits: string[];
  pullRequests: number[];
  /** All that the agent was given or has read. A name that it quotes must be in here. */
  seen: string;
}

const NUMBER = "(?:\\d[\\d,]*|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozens of|hundreds of)";
const OWN_COUNT = new RegExp(
  `(?<![\\w.:#-])(?<!(?:line|code|status|version|node|python|go|java) )${NUMBER}(?: (?:out )?of (?:the )?${NUMBER})? (?:(?:more|other|failing|failed|passing|flaky|skipped|unit) )*(?:tests|test cases|specs|failures|checks|passed|failed|skipped)\\b|\\b1 (?:test|failure)\\b`,
  "gi",
);
const SHA = /\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b/g;
const PATH = /(?<![\w./@-])(?:[\w.@-]+\/)*[\w.-]+\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|cs|json|ya?ml|toml)\b(?!\()/g;
const NAMED_TEST = /\b(?:tests? [`"“]([^`"“”]+)[`"”]|((?:test_|Test[A-Z])\w+))/g;

/** Every fault of an analysis. None accepts it. */
export function checkAnalysis({ causes }: Analysis, facts: Facts): string[] {
  const cited = causes.flatMap(({ failures }) => failures);
  const problems = [
    ...cited.filter((id) => !facts.ids.includes(id)).map((id) => `${id} is not among the failures.`),
    ...cited.filter((id, index) => cited.indexOf(id) !== index).map((id) => `${id} is listed more than once.`),
    ...facts.ids.filter((id) => !cited.includes(id)).map((id) => `${id} is not explained.`),
    ...causes
      .flatMap(({ files }) => files)
      .filter((file) => !facts.files.includes(file.replace(/:\d+$/, "")))
      .map((file) => `${file} is not a file of the commit.`),
    ...causes.flatMap(({ title, explanation, suggestion }) =>
      checkProse([title, explanation, suggestion ?? ""].join("\n"), facts),
    ),
  ];
  return [...new Set(problems)];
}

function checkProse(text: string, { files, commits, pullRequests, seen }: Facts): string[] {
  const unseen = (pattern: RegExp): string[] =>
    [...text.matchAll(pattern)].map(([all, a, b]) => a ?? b ?? all).filter((word) => !seen.includes(word));
  // "Node.js" is no file.
  const isInvented = (path: string): boolean =>
    !/^[A-Z]\w+\.js$/.test(path) && !files.some((file) => `/${file}`.endsWith(`/${path.replace(/^(\.+\/)+/, "")}`));
  return [
    ...(text.match(OWN_COUNT) ?? []).map((phrase) => `"${phrase}" is a count. Leave counts out: code adds them.`),
    ...unseen(SHA)
      .filter((sha) => !commits.some((commit) => commit.startsWith(sha)))
      .map((sha) => `The commit ${sha} is not in the evidence.`),
    ...unseen(/#\d+\b/g)
      .filter((id) => !pullRequests.includes(Number(id.slice(1))))
      .map((id) => `${id} is not in this release.`),
    ...unseen(PATH)
      .filter(isInvented)
      .map((path) => `The file ${path} is not in the evidence.`),
    ...unseen(NAMED_TEST).map((name) => `The test ${name} is not in the evidence.`),
  ];
}
