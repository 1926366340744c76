import type { Failure } from "../base/errors.ts";
import { escapeMarkdown } from "../base/markdown.ts";
import { count, shortSha } from "../base/text.ts";
import { pageOf } from "../history/repository.ts";
import { dollars } from "../model/cost.ts";
import type { FailedTest, Proposal, TestResult, Verdict } from "../record/proposal.ts";
import type { Release } from "../record/release.ts";

// A proposal in words, as Markdown, for Slack, GitHub and the terminal alike.

export interface Part {
  name: "summary" | "revised" | "tests" | "warnings" | "notes" | "changelog" | "leftOut" | "diff" | "workflows";
  title: string | null;
  markdown: string;
}

const VERDICTS: Record<Verdict, string> = {
  ready: "Ready",
  blocked: "Blocked",
  unverified: "Unverified",
  "nothing-to-release": "Nothing to release",
};

const AUTHORS = { model: "the model", rules: "rules", mixed: "the model and rules" };

export const explain = ({ problem, fix }: Failure): string => escapeMarkdown(`${problem} ${fix}`);

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

export function changeLink({ webUrl }: Pick<Release, "webUrl">, id: string): string {
  return webUrl ? `[${id}](${pageOf(webUrl, id)})` : id;
}

export const headline = ({ repo, release, verdict }: Proposal): string =>
  verdict === "nothing-to-release" ? `${repo}: nothing to release` : `${repo} ${release.tag}: ${verdict}`;

export const factsOf = ({ release, verdict, usage, revision }: Proposal): [label: string, markdown: string][] => [
  [
    "Version",
    verdict === "nothing-to-release" ? "none" : escapeMarkdown(`${release.version}. ${release.versionReason}`),
  ],
  ["Previous tag", escapeMarkdown(release.previousTag ?? "none: this is the first release")],
  [
    "Commit",
    changeLink(release, shortSha(release.commit)) + (release.branch ? ` on ${escapeMarkdown(release.branch)}` : ""),
  ],
  ["Verdict", VERDICTS[verdict]],
  ["Revision", String(revision)],
  ["Cost", usage.calls ? `${dollars(usage.usd)} for ${count(usage.calls, "model call")}` : "nothing: no model call"],
];

export function describeTests({ headline, failures, analysis }: TestResult): string {
  const line = ({ name, file, line, finding, message }: FailedTest): string => {
    const place = file ? ` (${file}${line ? `:${line}` : ""})` : "";
    return escapeMarkdown(
      [`${name}${place}:`, message.trim().split("\n", 1)[0]?.slice(0, 200), "·", finding].join(" "),
    );
  };
  return [escapeMarkdown(headline), bullets(failures.map(line)), analysis].filter(Boolean).join("\n\n");
}

export function partsOf(proposal: Proposal): Part[] {
  const { release, notes, changelog, leftOut, edits } = proposal;
  const escaped = (lines: string[]): string => bullets(lines.map((line) => escapeMarkdown(line)));
  const omission = ({ id, title, reason }: Proposal["leftOut"][number]): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)}: ${escapeMarkdown(reason)}`;
  const byHand = notes.markdown === notes.generated ? "" : ", edited by hand";
  const parts: Part[] = [
    { name: "summary", title: null, markdown: escapeMarkdown(proposal.summary) },
    { name: "revised", title: `New in revision ${proposal.revision}`, markdown: escaped(proposal.revised) },
    { name: "tests", title: "Tests", markdown: release.nothingToRelease ? "" : describeTests(proposal.tests) },
    { name: "warnings", title: "Warnings", markdown: escaped(proposal.warnings) },
    { name: "notes", title: `Release notes, by ${AUTHORS[notes.draftedBy]}${byHand}`, markdown: notes.markdown },
    {
      name: "changelog",
      title: `${changelog.path}, by ${AUTHORS[changelog.draftedBy]}`,
      markdown: fence(changelog.section),
    },
    {
      name: "leftOut",
      title: `Left out: ${count(leftOut.length, "change")}`,
      markdown: bullets(leftOut.map(omission)),
    },
    { name: "workflows", title: "Approval will trigger", markdown: escaped(proposal.workflows) },
    {
      name: "diff",
      title: "The release commit",
      markdown: fence(edits.map(({ diff }) => diff.trimEnd()).join("\n"), "diff"),
    },
  ];
  return parts.filter(({ markdown }) => markdown.trim());
}

/** The whole proposal as one document. */
export const describeProposal = (proposal: Proposal): string =>
  [
    `# ${escapeMarkdown(headline(proposal))}`,
    bullets(factsOf(proposal).map(([label, value]) => `**${label}:** ${value}`)),
    ...partsOf(proposal).flatMap(({ title, markdown }) => [...(title ? [`# ${title}`] : []), markdown.trimEnd()]),
  ].join("\n\n");

function fence(text: string, language = ""): string {
  if (!text.trim()) return "";
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = "`".repeat(longest + 1);
  return `${mark}${language}\n${text.trimEnd()}\n${mark}`;
}
