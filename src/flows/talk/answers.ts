import { ReleaseError } from "../../base/errors.ts";
import { bullets, escapeMarkdown } from "../../base/markdown.ts";
import { english, type Speak } from "../../base/said.ts";
import { shortSha } from "../../base/text.ts";
import { pageOfTag } from "../../history/hosts.ts";
import { releaseThatShipped } from "../../history/lookup.ts";
import { ownerOf, parseTag } from "../../history/tags.ts";
import { speaking } from "../../messages/languages.ts";
import { errorFor, say } from "../../messages/say.ts";
import type { InputOf, ReleaseRequest } from "../../record/inputs.ts";
import type { Proposal } from "../../record/proposal.ts";
import { unknownRepo } from "../../settings/nearest.ts";
import { changeLink } from "../../views/markdown.ts";
import { describeTests, releaseName } from "../../views/proposal.ts";
import { findChange, findRelease } from "../propose/facts.ts";
import type { Run } from "../run.ts";
import { findRepo } from "./parse.ts";

// Answers from git and the log, as Markdown. They go to the main agent, or straight to the thread without one.

export const speakerFor = ({ language }: InputOf<"message">): Speak => speaking(language);

export async function whereShipped(run: Run, repo: string, change: string, speak = english): Promise<string> {
  const found = await releaseThatShipped(await run.world.repository(repo).dir(), change);
  if (!found) return speak(say("answer.no_commit", { what: escapeMarkdown(change), repo }));
  const release = await findRelease(run, { repo });
  const what = `${changeLink(release, /^#\d+$/.test(change) ? change : shortSha(found.commit))} (${escapeMarkdown(found.title)})`;
  if (!found.tag) return speak(say("answer.shipped", { what, release: null }));
  const tag = escapeMarkdown(found.tag);
  return speak(
    say("answer.shipped", {
      what,
      release: release.webUrl ? `[${tag}](${pageOfTag(release.webUrl, found.tag)})` : tag,
    }),
  );
}

export function explainChange(run: Run, name: string, speak = english): string {
  const { release, leftOut, documents } = proposalOf(run);
  const change = findChange(release, name);
  if (!change)
    return escapeMarkdown(
      speak(say("answer.not_among", { what: name, name: releaseName(release), commit: shortSha(release.commit) })),
    );
  const what = `${changeLink(release, change.id)} (${escapeMarkdown(change.title)})`;
  const reason = leftOut.find(({ id }) => id === change.id)?.reason;
  if (reason) return speak(say("answer.left_out", { what, why: escapeMarkdown(speak(reason)) }));
  const entries = documents
    .flatMap(({ notes }) => notes.draft.entries)
    .filter(({ changes }) => changes.includes(change.id));
  return `${speak(say("answer.included", { what }))}\n\n${bullets([...new Set(entries.map(({ text }) => escapeMarkdown(text)))])}`;
}

export function explainTests(run: Run, speak = english): string {
  const { tests, release } = proposalOf(run);
  const culprits = [...new Set(tests.failures.flatMap(({ culprit }) => culprit ?? []))];
  const links = culprits.map((sha) => speak(say("answer.culprit", { what: changeLink(release, shortSha(sha)) })));
  return [describeTests(tests, speak), ...links].join("\n\n");
}

export function proposalOf({ before }: Run): Proposal {
  if (before.proposal) return before.proposal;
  throw errorFor("error.no_proposal");
}

/** The repository named, or the thread's, or the channel's only one. */
export function repoMeant({ before }: Run, { repos }: InputOf<"message">, named?: string): string | undefined {
  const repo = findRepo(named ?? before.request?.repo ?? (repos.length === 1 ? (repos[0] ?? "") : ""), repos);
  if (repo || !named) return repo;
  throw unknownRepo("This channel has", named, repos);
}

/** In a channel that is for some packages only, a request means one of those. */
export function packageMeant(
  { packages }: InputOf<"message">,
  { repo, path, tags }: ReleaseRequest,
): string | undefined {
  const own = packages?.[repo];
  if (!own) return path;
  const meant = path ? findRepo(path, own) : own.length === 1 ? own[0] : undefined;
  if (meant && !tags) return meant;
  throw new ReleaseError("unknown_package", {
    problem: `Of ${repo}, this channel has ${own.join(", ")}.`,
    fix: `Name one package, as in \`prepare package ${own[0]}\`.`,
  });
}

/** In such a channel, a hotfix, a promotion or a withdrawal must name a release of one of its packages. */
export function requireOwnRelease(
  { packages }: InputOf<"message">,
  { repo, hotfix, promote, withdraw }: ReleaseRequest,
): void {
  const own = packages?.[repo];
  const owner = ownerOf(parseTag(hotfix?.onto ?? promote?.tag ?? withdraw?.tag ?? "")?.prefix ?? "");
  if (own && !findRepo(owner, own) && !findRepo(owner.replace(/.*\//, ""), own))
    throw errorFor("error.other_package", { repo, own });
}
