// What approval brings about besides the release, or in place of one.

import { posix } from "node:path";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { leadOf } from "../record/packages.ts";
import type { Proposal } from "../record/proposal.ts";

export function listAfter({ after }: Proposal): Said[] {
  if (!after) return [];
  const { minutes, workflows, leftToCi, announce: channels, pulls, carry } = after;
  return [
    workflows.length > 0
      ? say("after.watch", { names: workflows.map((path) => posix.basename(path)), minutes })
      : leftToCi !== null && say("after.await", { minutes }),
    (leftToCi === "commit" || leftToCi === "tag") && say("after.notes"),
    channels.length > 0 && say("after.announce", { channels }),
    pulls.length > 0 && say("after.comment", { pulls: pulls.length }),
    carry !== null && say("after.carry", { branch: carry }),
  ].filter((line) => line !== false);
}

export function listWithdrawal({ withdrawal, release }: Proposal): Said[] {
  if (!withdrawal) return [];
  const { onGitHub, latest, changelogs, channels } = withdrawal;
  return [
    onGitHub && say("withdrawal.marks_release", { tag: leadOf(release).tag }),
    latest !== null && say("withdrawal.moves_latest", { tag: latest }),
    ...changelogs.map((changelog) => say("withdrawal.marks_changelog", changelog)),
    channels.length > 0 && say("withdrawal.tells", { channels }),
  ].filter((line) => line !== false);
}

/** The Slack channels that a proposal names. */
export const channelsIn = ({ after, withdrawal }: Proposal): string[] => after?.announce ?? withdrawal?.channels ?? [];
