import { listFiles } from "../../base/tree.ts";
import type { Ends } from "../../history/pull-diff.ts";
import { homesAmong } from "../../history/split.ts";
import { readMembers, textsAt } from "../../history/workspace/members.ts";
import type { Api, ApiBreak } from "../../record/api.ts";
import { findingsIn } from "../../record/breaks.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import type { Base } from "./base.ts";

/** The folders of the packages that hold these paths. The root's is empty. */
export async function foldersTouched(dir: string, commit: string, paths: string[]): Promise<string[]> {
  const members = await readMembers((await listFiles(dir, commit)).paths, textsAt(dir, commit));
  return [...new Set(paths.map(homesAmong(["", ...members.map(({ path }) => path)])))];
}

/** What a pull request does to the public names. Null where there are none, or the base branch says `api: false`. */
export async function comparePull(
  dir: string,
  { ends, trusted, folders, previous }: { ends: Ends; trusted: string; folders: string[] } & Pick<Base, "previous">,
): Promise<Api | null> {
  if ((await readRepoSettings(dir, trusted)).api === false) return null;
  const { comparePackages } = await import("../../api/compare.ts");
  const since = async (from: string, paths: string[]): Promise<Api | null> => {
    const packages = paths.map((path) => ({ path, from }));
    return (await comparePackages(dir, { to: ends.head, packages, changesSince: async () => new Map() })).api;
  };
  const api = await since(ends.base, folders);
  // A name that was never released has no users. Only the root's last release is known here.
  const sinceRelease = previous && findingsIn(api).some(({ path }) => !path) && (await since(previous.commit, [""]));
  if (!api || !sinceRelease) return api;
  const broken = new Set(findingsIn(sinceRelease).map(({ name }) => name));
  const wasReleased = ({ name, path }: ApiBreak): boolean => path !== "" || broken.has(name);
  return { ...api, removed: api.removed.filter(wasReleased), changed: api.changed.filter(wasReleased) };
}
