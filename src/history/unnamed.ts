// Tags such as `helm-chart-4.3.0` or `py-0.3.0`, which name neither their package nor its folder.
import { addTo } from "../base/groups.ts";
import { listFiles } from "../base/tree.ts";
import { namesOf, type Package, packagesAmong } from "./packages.ts";
import type { Repository } from "./repository.ts";
import { NOT_RELEASES, ownerOf, type Scheme, type Tag, versionTags } from "./tags.ts";

const SEVERAL = 5;

/** The highest tag of each name that tags begin with. */
export const highestByOwner = (repo: Repository): Map<string, Tag> =>
  new Map(
    versionTags(repo)
      .toReversed()
      .map((tag) => [ownerOf(tag.prefix), tag]),
  );

/** The highest such tag of each folder. It is that of the only package that has its version, and had it when it was made. */
export async function unnamedTags(repo: Repository, commit: string): Promise<Map<string, Tag>> {
  const owners = [...highestByOwner(repo)].filter(
    ([owner]) => owner && !NOT_RELEASES.test(owner) && !repo.webUrl?.endsWith(`/${owner}`),
  );
  if (owners.length === 0) return new Map();
  const { paths } = await listFiles(repo.dir, commit);
  const packages = await packagesAmong(repo.dir, commit, paths);
  const names = new Set(packages.flatMap(namesOf));
  const byFolder = new Map<string, Tag>();
  for (const [, tag] of owners.filter(([owner]) => !names.has(owner))) {
    const states = ({ version }: Package): boolean => version === tag.version.text;
    const [folder, other] = new Set(packages.filter(states).map(({ path }) => path));
    if (!folder || other !== undefined) continue;
    const inFolder = paths.filter((path) => path.startsWith(`${folder}/`));
    if ((await packagesAmong(repo.dir, tag.commit, inFolder)).some(states)) byFolder.set(folder, tag);
  }
  return byFolder;
}

/** The highest of several tags on `commits` that are no package's. The project may have moved on to their form. */
export async function unclaimedAmong(
  repo: Repository,
  tip: string,
  commits: string[],
  own: Scheme,
): Promise<Tag | undefined> {
  const made = new Set(commits);
  const byOwner = new Map<string, Tag[]>();
  for (const tag of versionTags(repo))
    if (made.has(tag.commit) && !NOT_RELEASES.test(tag.prefix)) addTo(byOwner, ownerOf(tag.prefix), tag);
  const busy = [...byOwner].filter(([owner, tags]) => owner && owner !== ownerOf(own.prefix) && tags.length >= SEVERAL);
  if (busy.length === 0) return undefined;
  const named = (await packagesAmong(repo.dir, tip, (await listFiles(repo.dir, tip)).paths)).flatMap(namesOf);
  const unnamed = [...(await unnamedTags(repo, tip)).values()].map(({ prefix }) => ownerOf(prefix));
  const unclaimed = busy.filter(([owner]) => !named.includes(owner) && !unnamed.includes(owner));
  return unclaimed.sort(([, a], [, b]) => b.length - a.length)[0]?.[1][0];
}
