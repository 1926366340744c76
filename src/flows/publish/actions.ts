// What publishing consists of, as plain data. Nothing here reaches outside.

import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { leadOf, taggedIn, tagsOf } from "../../record/packages.ts";
import type { Action } from "../../record/publishing.ts";
import type { Job, Publishing } from "./job.ts";

/** In order. An action that `finish` leaves to others is listed, and skipped when its turn comes. */
export function actionsOf(job: Pick<Job, "proposal" | "publication" | "settings">): Action[] {
  const { proposal, publication, settings } = job;
  const releases = settings.onGitHub ? tagsOf(proposal.release) : [];
  return [
    ...(usesPull(job) || publication.pr !== null ? [{ kind: "pull-request" } as const] : []),
    ...(leadOf(proposal.release).tagged ? [] : [{ kind: "land" } as const]),
    ...releases.flatMap((tag): Action[] => [
      { kind: "draft", tag },
      { kind: "release", tag },
    ]),
  ];
}

export function usesPull({
  proposal,
  publication,
  settings,
}: Pick<Job, "proposal" | "publication" | "settings">): boolean {
  if (leadOf(proposal.release).tagged || proposal.edits.length === 0) return false;
  const chosen = settings.publish ?? (settings.onGitHub ? "pull-request" : "direct");
  return chosen === "pull-request" || publication.route === "pull-request" || publication.pr !== null;
}

/** What stands in the way of the release itself, if anything. Approve, Retry, a merge and a take-over all ask. */
export const mayPublish = ({ proposal: { revision }, approval }: Pick<Job, "proposal" | "approval">): Said | null =>
  approval?.revision === revision ? null : say("lacks.approval", { revision });

/** What a whole release still lacks. */
export function remaining({ proposal: { release, edits }, publication, settings }: Job): Said[] {
  const { landed, pr, tagPushed, release: stage } = publication;
  const finishIf = (...stops: Publishing["finish"][]): string | null =>
    stops.find((stop) => stop === settings.finish) ?? null;
  const untagged = taggedIn(release).filter(({ tagged }) => !tagged);
  return [
    !landed &&
      untagged.length > 0 &&
      edits.length > 0 &&
      (pr === null ? say("lacks.commit") : say("lacks.merge", { pr })),
    ...untagged.map(({ tag }) => !tagPushed && say("lacks.tag", { tag, finish: finishIf("commit") })),
    settings.onGitHub &&
      stage !== "published" &&
      say("lacks.release", { drafted: stage === "drafted", finish: finishIf("commit", "tag", "draft") }),
  ].filter((lack) => lack !== false);
}
