import { says } from "../../messages/say.ts";
import { leadOf } from "../../record/packages.ts";
import type { After, FileEdit } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import type { Run } from "../run.ts";

interface Planned {
  watched: string[];
  edits: FileEdit[];
  changelogs: string[];
}

/** What is to follow the tag, for the proposal to list. Nothing does in a terminal, which is gone by then. */
export async function planAfter(
  run: Run,
  repo: string,
  release: Release,
  { watched, edits, changelogs }: Planned,
): Promise<After | undefined> {
  if (release.nothingToRelease) return undefined;
  const settings = await run.step("after", () => {
    if (!run.world.store || !run.world.publishes) return null;
    const { config, github } = run.world.repository(repo);
    const { watchMinutes, finish, announce, commentOnShipped } = config;
    return { minutes: github ? watchMinutes : 0, finish, announce, comments: commentOnShipped && github !== null };
  });
  if (!settings) return undefined;
  const { minutes, finish, announce, comments } = settings;
  const { tagged, prerelease } = leadOf(release);
  // The stable release tells of all that its prereleases had.
  const shipped = comments && !prerelease ? release.changes : [];
  const pulls = shipped.flatMap(({ pr, skipped }) =>
    pr === null || says(skipped, "skip.shipped", "skip.reverted", "skip.release") ? [] : pr,
  );
  const hasSection = edits.some(({ path }) => changelogs.includes(path));
  const after: After = {
    minutes,
    workflows: minutes > 0 ? watched : [],
    leftToCi: minutes > 0 && finish !== "release" && (finish === "draft" || !tagged) ? finish : null,
    announce,
    pulls: [...new Set(pulls)],
    carry: release.cut?.kind === "hotfix" && hasSection ? release.cut.trunk : null,
  };
  const isIdle = after.workflows.length + announce.length + pulls.length === 0 && !after.leftToCi && !after.carry;
  return isIdle ? undefined : after;
}
