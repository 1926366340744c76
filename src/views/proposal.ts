import { bullets, escapeMarkdown, fence } from "../base/markdown.ts";
import { english, type Said, type Speak } from "../base/said.ts";
import { listSome, shortSha } from "../base/text.ts";
import { say } from "../messages/say.ts";
import { dollars } from "../model/cost.ts";
import { documentedIn, tagsOf } from "../record/packages.ts";
import type { Documents, Draft, DraftedBy, FailedTest, FileEdit, Proposal, TestResult } from "../record/proposal.ts";
import type { Release } from "../record/release.ts";
import { listAfter, listWithdrawal } from "./after.ts";
import { apiPart } from "./api.ts";
import { describeEvidence } from "./evidence.ts";
import { changeLink, escapedBullets } from "./markdown.ts";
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
    | "workflows"
    | "after"
    | "withdrawal";
  title: string | null;
  markdown: string;
}

/** A release as people call it. */
export const releaseName = (release: Release): string => listSome(tagsOf(release), 3);

export const subjectOf = ({ repo, release, verdict }: Proposal): string =>
  verdict === "nothing-to-release" ? repo : `${repo} ${releaseName(release)}`;

export const headline = (proposal: Proposal, speak: Speak = english): string =>
  proposal.withdrawal
    ? speak(say("title.withdrawal", { name: subjectOf(proposal) }))
    : speak(
        say("title.of", { subject: subjectOf(proposal), status: say("title.verdict", { verdict: proposal.verdict }) }),
      );

type Fact = [label: string, markdown: string];

export function versionFacts(release: Release, speak: Speak): [Fact, ...Fact[]] {
  const [{ version, why, previous }, ...others] = documentedIn(release);
  if (others.length > 0) return [[speak(say("fact.packages")), String(release.packages.length)]];
  return [
    [
      speak(say("fact.version")),
      escapeMarkdown(
        release.nothingToRelease ? speak(say("fact.no_version")) : speak(say("fact.version_why", { version, why })),
      ),
    ],
    [speak(say("fact.previous")), escapeMarkdown(previous?.tag ?? speak(say("fact.no_previous")))],
  ];
}

export function commitOn(release: Release, speak: Speak): string {
  const commit = changeLink(release, shortSha(release.commit));
  return release.branch ? speak(say("fact.on", { commit, branch: escapeMarkdown(release.branch) })) : commit;
}

export const costOf = ({ usage }: Proposal): Said =>
  say("fact.spent", { dollars: dollars(usage.usd), calls: usage.calls });

export const factsOf = (proposal: Proposal, speak: Speak = english): Fact[] =>
  proposal.withdrawal
    ? [
        [speak(say("fact.reason")), escapeMarkdown(proposal.withdrawal.reason)],
        [speak(say("fact.revision")), String(proposal.revision)],
      ]
    : [
        ...versionFacts(proposal.release, speak),
        [speak(say("fact.commit")), commitOn(proposal.release, speak)],
        [speak(say("fact.verdict")), speak(say("word.verdict", { verdict: proposal.verdict }))],
        [speak(say("fact.revision")), String(proposal.revision)],
        [speak(say("fact.cost")), speak(costOf(proposal))],
      ];

export function describeFailure({ name, file, line, finding, message }: FailedTest, speak: Speak): string {
  const place = file ? ` (${file}${line ? `:${line}` : ""})` : "";
  return escapeMarkdown(
    [`${name}${place}:`, message.trim().split("\n", 1)[0]?.slice(0, 200), "·", speak(finding)].join(" "),
  );
}

export function describeTests(tests: TestResult, speak: Speak = english): string {
  const { headline, failures, analysis } = tests;
  const lines = failures.map((test) => describeFailure(test, speak));
  return [escapeMarkdown(speak(headline)), describeEvidence(tests, speak), bullets(lines), analysis]
    .filter(Boolean)
    .join("\n\n");
}

export function partsOf(proposal: Proposal, speak: Speak = english): Part[] {
  return (proposal.withdrawal ? withdrawalParts : releaseParts)(proposal, speak)
    .filter(([, , markdown]) => markdown.trim())
    .map(([name, title, markdown]) => ({ name, title: title && speak(title), markdown }));
}

const withdrawalParts = (proposal: Proposal, speak: Speak): PartSaid[] => [
  ["withdrawal", say("part.withdrawal"), escapedBullets(listWithdrawal(proposal), speak)],
  ["warnings", say("part.warnings"), escapedBullets(proposal.warnings, speak)],
  ["diff", say("page.changelog"), diffOf(proposal.edits)],
];

function releaseParts(proposal: Proposal, speak: Speak): PartSaid[] {
  const { release, revision, documents, leftOut, edits, next } = proposal;
  const omission = ({ id, title, reason }: Proposal["leftOut"][number]): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)}: ${escapeMarkdown(speak(reason))}`;
  const notes = joinNotes(documents);
  const by = authorsOf(documents.filter(({ tag }) => tag).map((each) => each.notes));
  const byHand = notes !== joinNotes(documents, "generated");
  const learned = edits.flatMap(({ path, why }) => (why ? `${path}: ${speak(why)}` : []));
  return [
    ["summary", null, escapeMarkdown(speak(proposal.summary))],
    ["revised", say("part.revised", { revision }), escapedBullets(proposal.revised, speak)],
    ["packages", say("fact.packages"), escapedBullets(listPackages(proposal), speak)],
    ["tests", say("part.tests"), release.nothingToRelease ? "" : describeTests(proposal.tests, speak)],
    ["warnings", say("part.warnings"), escapedBullets(proposal.warnings, speak)],
    ["api", say("part.api"), apiPart(release, speak)],
    ["notes", say("part.notes", { by, byHand }), notes],
    ...changelogParts(documents),
    ["leftOut", say("part.left_out", { changes: leftOut.length }), bullets(leftOut.map(omission))],
    ["workflows", say("part.workflows"), escapedBullets(proposal.workflows, speak)],
    ["after", say("part.after"), escapedBullets(listAfter(proposal), speak)],
    ["learned", say("part.learned"), escapedBullets(learned)],
    ["diff", say("part.diff"), diffOf(edits)],
    ["next", next && say("part.next", { version: next.version, why: next.why }), diffOf(next?.edits)],
  ];
}

type PartSaid = [name: Part["name"], title: Said | null, markdown: string];

function authorsOf(written: { draftedBy: DraftedBy; draft: Draft }[]): Said {
  const [first = "rules", ...others] = new Set(
    written.filter(({ draft }) => written.length === 1 || draft.entries.length > 0).map(({ draftedBy }) => draftedBy),
  );
  return say("word.authors", { authors: others.length > 0 ? "mixed" : first });
}

function listPackages({ release, announced }: Proposal): Said[] {
  if (release.packages.length === 1 || release.nothingToRelease) return [];
  return release.packages.map(({ name, path, version, previous, tag, why, lockstep }) =>
    say("part.package", {
      ...{ name: name ?? (path || null), from: previous?.version ?? null, version, tag },
      ...{ announced: announced.includes(tag ?? ""), why: lockstep ? "" : why },
    }),
  );
}

function changelogParts(documents: Documents[]): PartSaid[] {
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
  const path = second ? null : first.path;
  return [
    ["changelog", say("part.changelog", { path, by: authorsOf(changelogs) }), sections.join("\n\n")],
    ["suggested", say("part.suggested", { path }), bullets(lines)],
  ];
}

const diffOf = (edits: FileEdit[] = []): string => fence(edits.map(({ diff }) => diff.trimEnd()).join("\n"), "diff");

export const listFacts = (proposal: Proposal, speak: Speak = english): string =>
  bullets(factsOf(proposal, speak).map(([label, value]) => `**${label}:** ${value}`));

/** The whole proposal as one document. */
export const describeProposal = (proposal: Proposal, speak: Speak = english): string =>
  [
    `# ${escapeMarkdown(headline(proposal, speak))}`,
    listFacts(proposal, speak),
    ...partsOf(proposal, speak).flatMap(({ title, markdown }) => [
      ...(title ? [`# ${title}`] : []),
      markdown.trimEnd(),
    ]),
  ].join("\n\n");
