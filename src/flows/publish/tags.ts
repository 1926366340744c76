// The remote's tags as they are now. Call these only inside a step.

import { git } from "../../base/git.ts";
import { askRemote } from "../../history/mirror.ts";
import { parseTag, schemeLike, type Tag } from "../../history/tags.ts";
import { compareNumbers, compareVersions, isStable, parseVersion } from "../../history/version.ts";
import type { Tagged } from "../../record/release.ts";
import type { Job } from "./job.ts";

export async function remoteTags({ run, proposal }: Job): Promise<Tag[]> {
  const repository = run.world.repository(proposal.repo);
  const listing = await askRemote(
    await repository.dir(),
    await repository.remote(),
    ["ls-remote", "--tags"],
    [],
    run.signal,
  );
  // An annotated tag is listed twice, and the second line has its commit.
  const lines = [...listing.matchAll(/^(\w+)\trefs\/tags\/([^^\n]+)/gm)];
  const commits = new Map(lines.map(([, commit = "", name = ""]) => [name, commit]));
  return [...commits].flatMap(([name, commit]) => {
    const parsed = parseTag(name);
    return parsed ? { ...parsed, name, commit } : [];
  });
}

export function isHighestStable(tags: Tag[], name: string): boolean {
  const own = parseTag(name);
  const rivals = own ? schemeLike(tags, own).tags : [];
  return !rivals.some(({ version }) => own && isStable(version) && compareVersions(version, own.version) > 0);
}

/** A tag in the history of `commit` that this release should have followed, and does not. */
export async function overtakingTag(
  dir: string,
  tags: Tag[],
  { tag, previous }: Tagged,
  commit: string,
  { fromChosen }: { fromChosen: boolean },
): Promise<Tag | undefined> {
  const own = parseTag(tag);
  if (!own) return undefined;
  // Someone who chose where the release starts has passed over the lower ones on purpose.
  const floor = fromChosen ? own.version : parseVersion(previous?.version ?? "");
  const rivals = schemeLike(tags, own).tags.filter(({ name, version }) => {
    if (name === tag || (floor && compareVersions(version, floor) <= 0)) return false;
    return (
      isStable(version) || (compareNumbers(version, own.version) === 0 && compareVersions(version, own.version) > 0)
    );
  });
  if (rivals.length === 0) return undefined;
  const range = await git(dir, ["rev-list", commit, ...(previous ? [`^${previous.commit}`] : []), "--"]);
  const inRange = new Set([...range.split("\n"), previous?.commit]);
  return rivals.find((rival) => inRange.has(rival.commit));
}
