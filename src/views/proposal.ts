import { escapeMarkdown } from "../base/markdown.ts";
import { english } from "../base/said.ts";
import { count, shortSha } from "../base/text.ts";
import { dollars } from "../model/cost.ts";
import { leadOf, tagsOf } from "../record/packages.ts";
import type { FailedTest, Proposal, TestResult, Verdict } from "../record/proposal.ts";
import type { Change, Release } from "../record/release.ts";
import { bullets, changeLink, escapedBullets } from "./markdown.ts";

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

/** A release as people call it. */
export const releaseName = (release: Release): string => tagsOf(release).join(", ");

export const headline = ({ repo, release, verdict }: Proposal): string =>
  verdict === "nothing-to-release" ? `${repo}: nothing to release` : `${repo} ${releaseName(release)}: ${verdict}`;

export const factsOf = ({ release, verdict, usage, revision }: Proposal): [label: string, markdown: string][] => [
  [
    "Version",
    verdict === "nothing-to-release"
      ? "none"
      : escapeMarkdown(`${leadOf(release).version}. ${english(leadOf(release).why)}`),
  ],
  ["Previous tag", escapeMarkdown(leadOf(release).previous?.tag ?? "none: this is the first release")],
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
      [`${name}${place}:`, message.trim().split("\n", 1)[0]?.slice(0, 200), "·", english(finding)].join(" "),
    );
  };
  return [escapeMarkdown(english(headline)), bullets(failures.map(line)), analysis].filter(Boolean).join("\n\n");
}

export function partsOf(proposal: Proposal): Part[] {
  const { release, notes, changelog, leftOut, edits } = proposal;
  const omission = ({ id, title, reason }: Proposal["leftOut"][number]): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)}: ${escapeMarkdown(english(reason))}`;
  const byHand = notes.markdown === notes.generated ? "" : ", edited by hand";
  const parts: Part[] = [
    { name: "summary", title: null, markdown: escapeMarkdown(english(proposal.summary)) },
    { name: "revised", title: `New in revision ${proposal.revision}`, markdown: escapedBullets(proposal.revised) },
    { name: "tests", title: "Tests", markdown: release.nothingToRelease ? "" : describeTests(proposal.tests) },
    { name: "warnings", title: "Warnings", markdown: escapedBullets(proposal.warnings) },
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
    { name: "workflows", title: "Approval will trigger", markdown: escapedBullets(proposal.workflows) },
    {
      name: "diff",
      title: "The release commit",
      markdown: fence(edits.map(({ diff }) => diff.trimEnd()).join("\n"), "diff"),
    },
  ];
  return parts.filter(({ markdown }) => markdown.trim());
}

export const listFacts = (proposal: Proposal): string =>
  bullets(factsOf(proposal).map(([label, value]) => `**${label}:** ${value}`));

/** The whole proposal as one document. */
export const describeProposal = (proposal: Proposal): string =>
  [
    `# ${escapeMarkdown(headline(proposal))}`,
    listFacts(proposal),
    ...partsOf(proposal).flatMap(({ title, markdown }) => [...(title ? [`# ${title}`] : []), markdown.trimEnd()]),
  ].join("\n\n");

function fence(text: string, language = ""): string {
  if (!text.trim()) return "";
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = "`".repeat(longest + 1);
  return `${mark}${language}\n${text.trimEnd()}\n${mark}`;
}

const CHANGES_LISTED = 30;

export function describeChanges(release: Release): string {
  const { changes, webUrl, commit } = release;
  const { previous, why } = leadOf(release);
  const previousTag = previous?.tag;
  const since = previousTag ? ` since ${escapeMarkdown(previousTag)}` : "";
  if (release.nothingToRelease) return `Nothing for users is unreleased${since}.`;
  const listed = changes.filter(({ skipped }) => !skipped).sort((a, b) => Number(b.breaking) - Number(a.breaking));
  const line = ({ id, title, category, breaking }: Change): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)} (${breaking ? "breaking" : category})`;
  const more = listed.length > CHANGES_LISTED ? [`and ${listed.length - CHANGES_LISTED} more`] : [];
  return [
    `${count(listed.length, "change")} for users${since}, and ${changes.length - listed.length} that they need not read about. ` +
      escapeMarkdown(`They would be ${releaseName(release)}. ${english(why)}`),
    bullets([...listed.slice(0, CHANGES_LISTED).map(line), ...more]),
    webUrl && previousTag && `[Compare](${webUrl}/compare/${encodeURI(previousTag)}...${commit})`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
