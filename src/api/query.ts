// What `slipway api` compares, found without reading the history.
import { shortSha } from "../base/text.ts";
import { listFiles } from "../base/tree.ts";
import { readCommits } from "../history/commits.ts";
import { groupCommits } from "../history/group.ts";
import { NO_INSIGHT } from "../history/insight.ts";
import { findPackage, readPackage } from "../history/packages.ts";
import type { Ends } from "../history/range.ts";
import type { Repository } from "../history/repository.ts";
import { parseTag } from "../history/tags.ts";
import { NO_WORKSPACE, readLayout } from "../history/workspace/layout.ts";
import { readMembers, textsAt } from "../history/workspace/members.ts";
import { rangesOf } from "../history/workspace/plan.ts";
import type { Inquiry } from "../history/workspace/types.ts";
import { findWanted } from "../history/workspace/wanted.ts";
import type { ReleaseQuery } from "../record/inputs.ts";
import type { Comparison } from "./compare.ts";

interface Start {
  path: string;
  start: { commit: string; tag: string | null } | null;
}

/** `since` names what the packages are compared with. */
export async function comparisonFor(
  repo: Repository,
  query: ReleaseQuery,
  ends: Ends,
): Promise<Comparison & { since: string[] }> {
  const to = ends.to.commit;
  const starts = await startsFor(repo, query, ends);
  return {
    to,
    packages: starts.map(({ path, start }) => ({ path, from: start?.commit ?? null })),
    since: [...new Set(starts.flatMap(({ start }) => (start ? (start.tag ?? shortSha(start.commit)) : [])))],
    async changesSince(from) {
      const groups = groupCommits((await readCommits(repo.dir, from, to)).ours, to, new Map());
      return new Map(groups.flatMap(({ id, commits }) => commits.map(({ sha }) => [sha, id])));
    },
  };
}

async function startsFor(repo: Repository, query: ReleaseQuery, ends: Ends): Promise<Start[]> {
  const { commit } = ends.to;
  const { from } = ends;
  if (from && query.path) return [{ path: (await findPackage(repo, commit, query.path)).path, start: from }];
  const { paths } = await listFiles(repo.dir, commit);
  const members = await readMembers(paths, textsAt(repo.dir, commit));
  // A release's tag stands for the packages that it released. Any other ref stands for all.
  const isTagged = [ends.from, ends.to].some((end) => parseTag(end?.tag ?? ""));
  if (from && (!isTagged || members.length === 0))
    return ["", ...members.map(({ path }) => path)].map((path) => ({ path, start: from }));

  const root = await readPackage(repo.dir, commit, "");
  const start: Inquiry = {
    repo,
    query,
    ends,
    root,
    layout: NO_WORKSPACE,
    findPullRequests: undefined,
    insight: NO_INSIGHT,
  };
  const inquiry = members.length > 0 ? { ...start, layout: await readLayout(start, paths, members) } : start;
  const named = await findWanted(inquiry);
  const { main, separate } = inquiry.layout;
  const subjects = isTagged && main ? [main] : [main ?? [], separate].flat();
  const wanted = named.length > 0 ? named : subjects.map((subject) => ({ subject, request: null }));
  const ranges = await rangesOf(inquiry, wanted);
  return wanted.flatMap(({ subject }, at) => {
    const shared = ranges[at]?.start ?? null;
    const followers = query.path && subject.path ? [] : subject.followers;
    return [
      { path: subject.path, start: shared },
      ...followers.map(({ member, previous }) => ({
        path: member.path,
        start: from ?? (previous ? { commit: previous.commit, tag: previous.name } : shared),
      })),
    ];
  });
}
