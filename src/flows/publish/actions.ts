// What publishing consists of, as plain data. Nothing here reaches outside.

import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { isPicked, leadOf, taggedIn } from "../../record/packages.ts";
import type { Proposal, Withdrawal } from "../../record/proposal.ts";
import type { Action, Stage } from "../../record/publishing.ts";
import type { Job, Publishing } from "./job.ts";

/** In order. An action that `finish` leaves to others is listed, and skipped when its turn comes. */
export function actionsOf(job: Pick<Job, "proposal" | "publication" | "settings">): Action[] {
  const { proposal, publication, settings } = job;
  if (proposal.withdrawal) return stepsOf(proposal.withdrawal).map((kind) => ({ kind }));
  // The first package's comes last, so that it heads the list on GitHub.
  const releases = settings.onGitHub ? proposal.announced.toReversed() : [];
  return [
    ...(usesPull(job) || publication.pr !== null ? [{ kind: "pull-request" } as const] : []),
    ...(leadOf(proposal.release).tagged ? [] : [{ kind: "land" } as const]),
    ...releases.flatMap((tag): Action[] => [
      { kind: "draft", tag },
      { kind: "release", tag },
    ]),
    ...(proposal.next ? [{ kind: "next-version" } as const] : []),
  ];
}

const stepsOf = ({ changelogs }: Withdrawal): ("yank" | "yank-changelog" | "recall")[] =>
  changelogs.length > 0 ? ["yank", "recall", "yank-changelog"] : ["yank", "recall"];

/** Whether the release has anything for its branch, besides a tag. */
export const hasCommits = ({ edits, release }: Proposal): boolean => edits.length > 0 || isPicked(release);

export function usesPull({
  proposal,
  publication,
  settings,
}: Pick<Job, "proposal" | "publication" | "settings">): boolean {
  if (leadOf(proposal.release).tagged || !hasCommits(proposal)) return false;
  const chosen = settings.publish ?? (settings.onGitHub ? "pull-request" : "direct");
  return chosen === "pull-request" || publication.route === "pull-request" || publication.pr !== null;
}

export const stageOf = ({ proposal, publication }: Job, tag: string): Stage | undefined =>
  tag === proposal.announced[0] ? publication.release : publication.otherReleases?.[tag];

/** For messages: the only release needs no name. */
export const naming = ({ proposal }: Job, tag: string): { tag: string | null } => ({
  tag: proposal.announced.length > 1 ? tag : null,
});

/** What a whole release still lacks. */
export function remaining(job: Job): Said[] {
  const { proposal, publication, settings } = job;
  const { release, announced, next, withdrawal } = proposal;
  if (withdrawal)
    return stepsOf(withdrawal).flatMap((kind) => (publication.withdrawn?.includes(kind) ? [] : say(`lacks.${kind}`)));
  const { landed, pr, tagPushed, movedOn } = publication;
  const finishIf = (...stops: Publishing["finish"][]): string | null =>
    stops.find((stop) => stop === settings.finish) ?? null;
  const untagged = taggedIn(release).filter(({ tagged }) => !tagged);
  const unreleased = announced.filter((tag) => settings.onGitHub && stageOf(job, tag) !== "published");
  return [
    !landed &&
      untagged.length > 0 &&
      hasCommits(proposal) &&
      (pr === null ? say("lacks.commit") : say("lacks.merge", { pr })),
    ...untagged.map(({ tag }) => !tagPushed && say("lacks.tag", { tag, finish: finishIf("commit") })),
    ...unreleased.map((tag) =>
      say("lacks.release", {
        ...naming(job, tag),
        drafted: stageOf(job, tag) === "drafted",
        finish: finishIf("commit", "tag", "draft"),
      }),
    ),
    next !== null && !movedOn && say("lacks.next", { version: next.version, finish: finishIf("commit") }),
  ].filter((lack) => lack !== false);
}
