import { git } from "../../base/git.ts";
import { compareVersions, parseVersion } from "../version.ts";
import type { Inquiry } from "../workspace/types.ts";
import type { Wanted } from "../workspace/wanted.ts";

/** The packages that a release commit has versioned, using up their changesets, and that still lack their tags. */
export async function awaitingTags({ repo, layout, ends }: Inquiry): Promise<Wanted[]> {
  const ahead = layout.separate.flatMap((subject): Wanted[] => {
    const [stated, last] = [parseVersion(subject.version ?? ""), subject.scheme.tags[0]];
    const isAhead = stated && last && compareVersions(stated, last.version) > 0;
    return isAhead ? [{ subject, request: stated, typed: stated.text }] : [];
  });
  if (ahead.length === 0) return [];
  const manifests = ahead.flatMap(({ subject }) => subject.members.map(({ manifest }) => `:(top)${manifest.path}`));
  const versioning = await git(repo.dir, [
    "log",
    "-1",
    "--format=%H",
    '-G"version":',
    ends.to.commit,
    "--",
    ...manifests,
  ]);
  // If that release got any tag, these packages were meant to go without.
  return versioning && !(await git(repo.dir, ["tag", "--contains", versioning])) ? ahead : [];
}
