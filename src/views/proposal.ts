import { escapeMarkdown, fence } from "../base/markdown.ts";
import { english } from "../base/said.ts";
import { count, listSome, shortSha } from "../base/text.ts";
import { dollars } from "../model/cost.ts";
import { documentedIn, tagsOf } from "../record/packages.ts";
import type {
  Documents,
  Draft,
  DraftedBy,
  FailedTest,
  FileEdit,
  Proposal,
  TestResult,
  Verdict,
} from "../record/proposal.ts";
import type { Bumped, Release } from "../record/release.ts";
import { apiPart } from "./api.ts";
import { describeEvidence } from "./evidence.ts";
import { bullets, changeLink, escapedBullets } from "./markdown.ts";
import { joinNotes } from "./notes.ts";

// A proposal in words, as Markdown, for Slack, GitHub and the terminal alike.

export interface Part {
  name:
    | "summary"
    | "revised"
    | "packages"
    | "tests"
    | "warnings"
    | "api"
    | "notes"
    | "changelog"
    | "suggested"
    | "leftOut"
    | "learned"
    | "diff"
    | "next"
    | "workflows";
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
export const releaseName = (release: Release): string => listSome(tagsOf(release), 3);

export const headline = ({ repo, release, verdict }: Proposal): string =>
  verdict === "nothing-to-release" ? `${repo}: nothing to release` : `${repo} ${releaseName(release)}: ${verdict}`;

type Fact = [label: string, markdown: string];

function versionFacts(release: Release): Fact[] {
  const [{ version, why, previous }, ...others] = documentedIn(release);
  if (others.length > 0) return [["Packages", String(release.packages.length)]];
  return [
    ["Version", release.nothingToRelease ? "none" : escapeMarkdown(`${version}. ${english(why)}`)],
    ["Previous tag", escapeMarkdown(previous?.tag ?? "none: this is the first release")],
  ];
}

export const factsOf = ({ release, verdict, usage, revision }: Proposal): Fact[] => [
  ...versionFacts(release),
  [
    "Commit",
    changeLink(release, shortSha(release.commit)) + (release.branch ? ` on ${escapeMarkdown(release.branch)}` : ""),
  ],
  ["Verdict", VERDICTS[verdict]],
  ["Revision", String(revision)],
  ["Cost", usage.calls ? `${dollars(usage.usd)} for ${count(usage.calls, "model call")}` : "nothing: no model call"],
];

export function describeTests(tests: TestResult): string {
  const { headline, failures, analysis } = tests;
  const line = ({ name, file, line, finding, message }: FailedTest): string => {
    const place = file ? ` (${file}${line ? `:${line}` : ""})` : "";
    return escapeMarkdown(
      [`${name}${place}:`, message.trim().split("\n", 1)[0]?.slice(0, 200), "·", english(finding)].join(" "),
    );
  };
  return [escapeMarkdown(english(headline)), describeEvidence(tests), bullets(failures.map(line)), analysis]
    .filter(Boolean)
    .join("\n\n");
}

export function partsOf(proposal: Proposal): Part[] {
  const { release, documents, leftOut, edits, next } = proposal;
  const omission = ({ id, title, reason }: Proposal["leftOut"][number]): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)}: ${escapeMarkdown(english(reason))}`;
  const notes = joinNotes(documents);
  const notesBy = authorsOf(documents.filter(({ tag }) => tag).map((each) => each.notes));
  const byHand = notes === joinNotes(documents, "generated") ? "" : ", edited by hand";
  const learned = edits.flatMap(({ path, why }) => (why ? `${path}: ${english(why)}` : []));
  const parts: Part[] = [
    { name: "summary", title: null, markdown: escapeMarkdown(english(proposal.summary)) },
    { name: "revised", title: `New in revision ${proposal.revision}`, markdown: escapedBullets(proposal.revised) },
    { name: "packages", title: "Packages", markdown: listPackages(proposal) },
    { name: "tests", title: "Tests", markdown: release.nothingToRelease ? "" : describeTests(proposal.tests) },
    { name: "warnings", title: "Warnings", markdown: escapedBullets(proposal.warnings) },
    { name: "api", title: "Public API", markdown: apiPart(release) },
    { name: "notes", title: `Release notes, by ${notesBy}${byHand}`, markdown: notes },
    ...changelogParts(documents),
    {
      name: "leftOut",
      title: `Left out: ${count(leftOut.length, "change")}`,
      markdown: bullets(leftOut.map(omission)),
    },
    { name: "workflows", title: "Approval will trigger", markdown: escapedBullets(proposal.workflows) },
    { name: "learned", title: "Learned from earlier releases", markdown: escapedBullets(learned) },
    { name: "diff", title: "The release commit", markdown: diffOf(edits) },
    {
      name: "next",
      title: next && `Then a commit for ${next.version}, ${english(next.why)}`,
      markdown: diffOf(next?.edits),
    },
  ];
  return parts.filter(({ markdown }) => markdown.trim());
}

function authorsOf(written: { draftedBy: DraftedBy; draft: Draft }[]): string {
  const [first = "rules", ...others] = new Set(
    written.filter(({ draft }) => written.length === 1 || draft.entries.length > 0).map(({ draftedBy }) => draftedBy),
  );
  return AUTHORS[others.length > 0 ? "mixed" : first];
}

function listPackages({ release, announced }: Proposal): string {
  if (release.packages.length === 1 || release.nothingToRelease) return "";
  const line = ({ name, path, version, previous, tag, why, lockstep }: Bumped): string => {
    const made = !tag ? "no tag" : announced.includes(tag) ? tag : `${tag}, with no GitHub release`;
    const from = previous?.version ? `${previous.version} → ` : "";
    return `${name ?? (path || "The repository")}: ${from}${version} (${made}). ${lockstep ? "" : english(why)}`.trim();
  };
  return escapedBullets(release.packages.map(line));
}

function changelogParts(documents: Documents[]): Part[] {
  const changelogs = documents.flatMap(({ changelog }) => changelog ?? []);
  const [first, second] = changelogs;
  if (!first) return [];
  const sections = changelogs.map(
    ({ path, section }) => (second ? `${escapeMarkdown(path)}\n\n` : "") + fence(section),
  );
  const lines = changelogs.flatMap(({ path, suggested }) =>
    suggested.map(
      ({ changes, markdown }) => `\`add ${changes[0]}\`${second ? ` to ${escapeMarkdown(path)}` : ""}: ${markdown}`,
    ),
  );
  const name = second ? "the changelogs" : first.path;
  return [
    {
      name: "changelog",
      title: `${second ? "Changelogs" : name}, by ${authorsOf(changelogs)}`,
      markdown: sections.join("\n\n"),
    },
    { name: "suggested", title: `Not in ${name}, which people write by hand`, markdown: bullets(lines) },
  ];
}

const diffOf = (edits: FileEdit[] = []): string => fence(edits.map(({ diff }) => diff.trimEnd()).join("\n"), "diff");

export const listFacts = (proposal: Proposal): string =>
  bullets(factsOf(proposal).map(([label, value]) => `**${label}:** ${value}`));

/** The whole proposal as one document. */
export const describeProposal = (proposal: Proposal): string =>
  [
    `# ${escapeMarkdown(headline(proposal))}`,
    listFacts(proposal),
    ...partsOf(proposal).flatMap(({ title, markdown }) => [...(title ? [`# ${title}`] : []), markdown.trimEnd()]),
  ].join("\n\n");
