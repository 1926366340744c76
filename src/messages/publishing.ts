// Publishing, and what it sets off.

import { english, type Said } from "../base/said.ts";
import type { Path, Problem, Pull, Revision, Tag } from "./parts.ts";

type Named = { tag: string | null };

const leftTo = (finish: string | null): string => (finish ? `, which \`finish: ${finish}\` leaves to you` : "");
const onGitHub = ({ tag }: Named): string => (tag ? `GitHub release of ${tag}` : "GitHub release");

export const PUBLISHING = {
  // The workflows that approval will trigger, and where they or earlier tags clash with the release.
  "workflow.started": ({ path, triggers }: Path & { triggers: Said[] }) =>
    `${path}, on ${triggers.map(english).join(" and ")}`,
  "trigger.pull": () => "the release pull request",
  "trigger.push": ({ branch }: { branch: string }) => `the push to ${branch}`,
  "trigger.tag": () => "the tag",
  "trigger.release": () => "the release",
  "workflow.tags": ({ path }: Path) =>
    `${path} makes tags itself. Set \`finish: commit\` to leave the tag and the release to it.`,
  "workflow.rival": ({ path }: Path) =>
    `${path} runs release-please, which tags only its own pull requests. Remove it, so that two tools do not release.`,
  "workflow.releases": ({ path }: Path) =>
    `${path} creates releases itself, and may fail if Slipway's comes first. Set \`finish: tag\` to leave the release to it.`,
  "workflow.missed": ({ path, type }: Path & { type: string }) =>
    `${path} will not run: a release that began as a draft is \`published\`, never \`${type}\`. Add that type to it.`,
  "workflow.job_token": ({ path }: Path) =>
    `${path} will not run: what a job's own token does starts no workflow. Give the Action another \`github-token\`.`,
  "workflow.many_tags": ({ path, tags }: Path & { tags: number }) =>
    `${path} will not run for these ${tags} tags: GitHub sends no event when over three are pushed together. Start it on \`release\` instead, or by hand.`,
  "releases.unread": ({ problem }: Problem) =>
    `Earlier GitHub releases could not be read, so each package with notes gets one. ${problem}`,
  "tag.unsigned": ({ previous, tag }: Tag & { previous: string }) =>
    `${previous} is signed and ${tag} will not be. Set SLIPWAY_SIGNING_KEY to sign it.`,

  // What publishing has and has not done.
  "done.pull_opened": ({ pr }: Pull) => `opened pull request #${pr}`,
  "done.pull_merged": ({ pr }: Pull) => `merged pull request #${pr}`,
  "done.pull_closed": ({ pr }: Pull) => `closed pull request #${pr}`,
  "done.commit": ({ commit, branch, merged }: { commit: string; branch: string; merged: boolean }) =>
    `${merged ? "merged" : "pushed"} the release commit ${commit} to ${branch}`,
  "done.tag": ({ tag }: Tag) => `pushed ${tag}`,
  "done.draft": (named: Named) => `drafted the ${onGitHub(named)}`,
  "done.adopted": (named: Named & { draft: boolean }) =>
    `gave the notes to the ${named.draft ? "drafted" : "published"} ${onGitHub(named)}`,
  "done.release": (named: Named) => `published the ${onGitHub(named)}`,
  "done.next": ({ version }: { version: string }) => `moved on to ${version}`,
  "done.next_offered": ({ version, pr }: Pull & { version: string }) =>
    `opened pull request #${pr} to move on to ${version}`,
  "lacks.commit": () => "the release commit",
  "lacks.merge": ({ pr }: Pull) => `the merge of pull request #${pr}`,
  "lacks.tag": ({ tag, finish }: Tag & { finish: string | null }) => `the tag ${tag}${leftTo(finish)}`,
  "lacks.release": ({ tag, drafted, finish }: Named & { drafted: boolean; finish: string | null }) =>
    `${drafted ? "publishing " : ""}the ${onGitHub({ tag })}${leftTo(finish)}`,
  "lacks.next": ({ version, finish }: { version: string; finish: string | null }) =>
    `the move to ${version}${leftTo(finish)}`,
  "lacks.approval": ({ revision }: Revision) => `an approval of revision ${revision}`,
  "skipped.finish": ({ finish }: { finish: string }) => `\`finish: ${finish}\` stops before it`,
  "skipped.no_commit": () => "the release changes no file",
};
