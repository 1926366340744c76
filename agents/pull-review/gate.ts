import { z } from "zod";
import { splitAtCode } from "../../src/base/markdown.ts";
import { clip } from "../../src/base/text.ts";
import type { FileDiff } from "../../src/history/pull-diff.ts";
import { asData } from "../../src/model/conversation.ts";
import { CATEGORIES } from "../../src/record/categories.ts";
import type { Finding } from "../../src/record/review.ts";

const MOST_FINDINGS = 8;
const LONGEST_CODE = 200;

const cited = z.object({
  path: z.string().describe("The file, as the diff names it."),
  line: z.int().describe("The number beside an added or a removed line."),
  quote: z.string().trim().min(1).describe("That line, or its telling part, copied without its mark and number."),
  problem: z.string().trim().min(1).max(600).describe("What goes wrong, and when. Plain text, with code in backticks."),
});

export const submissionSchema = z.object({
  findings: z.array(cited).max(MOST_FINDINGS).describe("The likely bugs, worst first. Often there are none."),
  skipped: z.string().trim().max(120).nullish().describe("Only if users will notice nothing: why, in a few words."),
  entry: z.string().trim().max(300).default("").describe("The changelog line, unless it is skipped."),
  category: z.enum(CATEGORIES).default("changed"),
  breaking: z.boolean().default(false).describe("Something that worked for users will need a change from them."),
});

export type Submission = z.output<typeof submissionSchema>;
type Cited = z.output<typeof cited>;

const squeezed = (text: string): string => asData(text).replace(/\s+/g, " ").trim();

const hasLink = (text: string): boolean =>
  splitAtCode(text).some((part, place) => place % 2 === 0 && /:\/\/|\bwww\./i.test(part));

/** The finding with the changed line that it cites, or else what is wrong with it. */
export function locate({ path, line, quote, problem }: Cited, files: FileDiff[]): Finding | string {
  const named = files.filter(({ paths }) => paths.head === path || paths.base === path);
  if (named.length === 0) return `The pull request does not change ${path}. Cite the changed line that causes the bug.`;
  if (hasLink(problem)) return `The finding at ${path}:${line} holds a link. Leave it out, or put it in backticks.`;
  const quoted = named
    .flatMap(({ paths, hunks }) => hunks.flat().map((each) => ({ ...each, paths })))
    .filter(({ mark, text }) => mark !== " " && squeezed(text).includes(squeezed(quote)));
  const found = quoted.findLast(({ number }) => number === line);
  if (found) {
    const at = found.mark === "+" ? "head" : "base";
    return { path: found.paths[at], at, line, code: clip(squeezed(found.text), LONGEST_CODE), problem };
  }
  return quoted[0]
    ? `${path}:${line} is not the changed line that holds your quote. Line ${quoted[0].number} holds it.`
    : `${path}:${line} is not an added or removed line that holds your quote. Cite one marked + or -, or drop the finding.`;
}

/** `evidence` is what the pull request says of itself, and `breaks` the public names that it breaks. */
export function checkSubmission(
  { findings, skipped, entry, breaking }: Submission,
  { files, evidence, breaks }: { files: FileDiff[]; evidence: string; breaks: string[] },
): string[] {
  const inDiff = files.flatMap(({ paths, hunks }) => [paths.base, paths.head, ...hunks.flat().map(({ text }) => text)]);
  const known = [evidence, ...breaks, ...inDiff].join("\n");
  const names = splitAtCode(entry).flatMap((part, place) => (place % 2 ? (part.match(/[\p{L}_]\w{2,}/gu) ?? []) : []));
  return [
    ...findings.map((finding) => locate(finding, files)).filter((located) => typeof located === "string"),
    ...names
      .filter((name) => !known.includes(name))
      .map((name) => `The entry names ${name}, which is not in the diff.`),
    !skipped && !entry && "Give the changelog line as entry, or say in skipped why it needs none.",
    skipped && (breaking || breaks.length > 0) && "A change that breaks something cannot be skipped.",
    hasLink(`${entry}\n${skipped ?? ""}`) && "The entry holds a link. Code adds the reference, so leave it out.",
  ].filter((problem): problem is string => !!problem);
}
