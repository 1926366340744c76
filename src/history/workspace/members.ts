// A repository's workspaces, as a commit has them.
import { readSoon } from "../../base/batch.ts";
import { decodeText } from "../../base/decode.ts";
import { readNestedWorkspaces } from "../../packages/nested.ts";
import type { Member } from "../../packages/types.ts";
import { type ReadTexts, readWorkspace } from "../../packages/workspace.ts";
import { backstageOf } from "../paths.ts";
import { findPrevious } from "../previous.ts";
import type { Repository } from "../repository.ts";
import type { Scheme, Tag } from "../tags.ts";
import { compareVersions } from "../version.ts";
import type { Past } from "./lockstep.ts";

const SETTINGS_FILE = /\.(json|toml|yaml|xml|mod)$/;

export const textsAt =
  (dir: string, commit: string): ReadTexts =>
  async (paths) => {
    const contents = await Promise.all(paths.map((path) => readSoon(dir, commit, path)));
    return paths.flatMap((path, at) => (contents[at] ? { path, text: decodeText(contents[at]) } : []));
  };

/** A workspace among the examples, tests or docs is none of the release's. */
export async function readMembers(all: string[], read: ReadTexts): Promise<Member[]> {
  // They are gone through many times, and few can say anything of a workspace.
  const paths = all.filter((path) => SETTINGS_FILE.test(path));
  const atRoot = await readWorkspace(paths, read);
  const isAside = (folder: string): boolean => backstageOf([`${folder}/x`]) !== null;
  return [...atRoot, ...(await readNestedWorkspaces(paths, read, atRoot, isAside))];
}

/** The last release under a scheme's tags, and the one before it where that could tell anything of `members`. */
export async function readPasts(
  repo: Repository,
  commit: string,
  paths: string[],
  members: Member[],
  scheme: Scheme,
): Promise<[last: Past | null, before: Past | null]> {
  const last = await findPrevious(repo, scheme, null, commit);
  const before = last && scheme.tags.find(({ version }) => compareVersions(version, last.version) < 0);
  const pastOf = async (tag: Tag): Promise<Past> => {
    const then = await readMembers(paths, textsAt(repo.dir, tag.commit));
    return { tag, versions: new Map(then.map(({ manifest, version }) => [manifest.path, version])) };
  };
  return Promise.all([
    last ? pastOf(last) : null,
    before && members.some(({ version }) => version) ? pastOf(before) : null,
  ]);
}
