// What `slipway api` compares, found without reading the history.
import { listFiles } from "../base/tree.ts";
import { readCommits } from "../history/commits.ts";
import { groupCommits } from "../history/group.ts";
import { NO_INSIGHT } from "../history/insight.ts";
import { findPackage, readPackage } from "../history/packages.ts";
import type { Ends } from "../history/range.ts";
import type { Repository } from "../history/repository.ts";
import { ownerOf, parseTag } from "../history/tags.ts";
import { NO_WORKSPACE, readLayout } from "../history/workspace/layout.ts";
import { readMembers, textsAt } from "../history/workspace/members.ts";
import { rangesOf } from "../history/workspace/plan.ts";
import type { Inquiry } from "../history/workspace/types.ts";
import { findWanted } from "../history/workspace/wanted.ts";
import type { ReleaseQuery } from "../record/inputs.ts";
import type { Comparison } from "./compare.ts";

export async function comparisonFor(repo: Repository, query: ReleaseQuery, ends: Ends): Promise<Comparison> {
  const to = ends.to.commit;
  return {
    to,
    packages: await packagesFor(repo, query, ends),
    async changesSince(from) {
      const groups = groupCommits((await readCommits(repo.dir, from, to)).ours, to, new Map());
      return new Map(groups.flatMap(({ id, commits }) => commits.map(({ sha }) => [sha, id])));
    },
  };
}

async function packagesFor(repo: Repository, query: ReleaseQuery, ends: Ends): Promise<Comparison["packages"]> {
  const { commit } = ends.to;
  const from = ends.from?.commit;
  if (from && query.path) return [{ path: (await findPackage(repo, commit, query.path)).path, from }];
  const { paths } = await listFiles(repo.dir, commit);
  const members = await readMembers(paths, textsAt(repo.dir, commit));
  const namesPackage = [ends.from, ends.to].some((end) => ownerOf(parseTag(end?.tag ?? "")?.prefix ?? ""));
  if (from && !namesPackage) return ["", ...members.map(({ path }) => path)].map((path) => ({ path, from }));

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
  const wanted =
    named.length > 0 ? named : [main ?? [], separate].flat().map((subject) => ({ subject, request: null }));
  const ranges = await rangesOf(inquiry, wanted);
  return wanted.flatMap(({ subject }, at) => {
    const shared = ranges[at]?.start?.commit ?? null;
    const followers = query.path && subject.path ? [] : subject.followers;
    return [
      { path: subject.path, from: shared },
      ...followers.map(({ member, previous }) => ({ path: member.path, from: from ?? previous?.commit ?? shared })),
    ];
  });
}
