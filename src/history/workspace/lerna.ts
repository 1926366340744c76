// Lerna gives the shared version only to the packages that changed, and to their dependents.
import { git } from "../../base/git.ts";
import type { Member } from "../../packages/types.ts";
import type { Scheme } from "../tags.ts";
import { type Past, states } from "./lockstep.ts";
import type { Follower } from "./types.ts";

/** Null unless the last release left a public package behind: some projects have Lerna release them all. */
export async function followersUnderLerna(
  dir: string,
  commit: string,
  members: Member[],
  { tags }: Scheme,
  last: Past,
): Promise<Follower[] | null> {
  const sharing = members.flatMap((member) => {
    const previous = member.path && member.ecosystem === "npm" && tags.find((tag) => states(member.version, tag));
    return previous ? { member, scheme: null, previous } : [];
  });
  const published = sharing.filter(({ member }) => member.manifest.isPublishable);
  if (published.every(({ previous }) => states(previous.version.text, last.tag))) return null;

  const changed = (await git(dir, ["diff-tree", "-r", "-z", "--name-only", last.tag.commit, commit])).split("\0");
  const due = new Set(members.filter(({ path }) => path && changed.some((file) => file.startsWith(`${path}/`))));
  for (const { name } of due)
    for (const member of members) if (member.manifest.dependencies.some((each) => each.name === name)) due.add(member);
  return sharing.map((follower) => ({ ...follower, isIdle: !due.has(follower.member) }));
}
