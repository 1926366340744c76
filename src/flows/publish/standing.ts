import { readLog } from "../../engine/stored-log.ts";
import { type GitHubRelease, isYanked, type Releases } from "../../github/releases.ts";
import { parseTag, schemeLike } from "../../history/tags.ts";
import { compareVersions } from "../../history/version.ts";
import { tagsOf } from "../../record/packages.ts";
import { eventsOf, viewOf } from "../../record/view.ts";
import type { Store } from "../../store/types.ts";

// What stands around a release that is taken back. Call these inside a step.

const RUNS_SEARCHED = 50;

/** The release to become Latest, if the one with this tag is that now: its package's highest, or else the newest. */
export async function successorOf(releases: Releases, tag: string): Promise<GitHubRelease | undefined> {
  if ((await releases.latest()) !== tag) return undefined;
  const standing = (await releases.recent()).filter((each) => each.tag !== tag && !each.prerelease && !isYanked(each));
  const tags = standing.flatMap((each) => {
    const parsed = parseTag(each.tag);
    return parsed ? { ...parsed, name: each.tag, commit: "" } : [];
  });
  const own = parseTag(tag);
  const [highest] = own ? schemeLike(tags, own).tags.sort((a, b) => compareVersions(b.version, a.version)) : [];
  return standing.find((each) => each.tag === highest?.name) ?? standing[0];
}

/** The Slack channels in which a release was announced. A run is labelled with only the first of its tags. */
export async function channelsTold(store: Store | null, repo: string, tag: string): Promise<string[]> {
  if (!store) return [];
  const labelled = await store.runs({ repo, tag, states: ["published"] });
  const runs = labelled.length > 0 ? labelled : await store.runs({ repo, states: ["published"], limit: RUNS_SEARCHED });
  const channels = new Set<string>();
  for (const { id } of runs) {
    const events = await readLog(store, id);
    const { proposal } = viewOf(events);
    if (!proposal || proposal.withdrawal || !tagsOf(proposal.release).includes(tag)) continue;
    for (const { data } of eventsOf(events, "announcement")) channels.add(data.channel);
    for (const { data } of eventsOf(events, "shown"))
      if (data.refused === "channel") channels.delete(data.channel ?? "");
  }
  return [...channels];
}
