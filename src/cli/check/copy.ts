import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git } from "../../base/git.ts";
import type { CommittedFile } from "../../base/tree.ts";
import type { Repository } from "../../history/repository.ts";
import type { Tag } from "../../history/tags.ts";
import { findRepoSettings } from "../../settings/repo.ts";

const SETTINGS = [".github/slipway.yml", ".github/slipway.yaml"];

interface Moment {
  commit: string;
  branch: string;
  tags: Tag[];
  /** In place of the commit's own. */
  settings: CommittedFile | null;
}

/** Makes `dir` the repository as it was. It borrows the original's objects, and changes nothing there. */
export async function rewind(repo: Repository, dir: string, { commit, branch, tags, settings }: Moment): Promise<void> {
  const asked = ["rev-parse", "--path-format=absolute", "--show-object-format", "--git-path", "objects"];
  const [hash, objects = ""] = (await git(repo.dir, asked)).split("\n");
  await mkdir(dir);
  await git(dir, ["init", "--bare", "--quiet", "--template=", `--object-format=${hash}`, `--initial-branch=${branch}`]);
  await writeFile(join(dir, "objects/info/alternates"), objects);
  // As one file, since there may be thousands.
  const refs = [`${commit} refs/heads/${branch}`, ...tags.map((tag) => `${tag.commit} refs/tags/${tag.name}`)];
  await writeFile(join(dir, "packed-refs"), `${refs.join("\n")}\n`);
  if (repo.webUrl) await git(dir, ["config", "remote.origin.url", repo.webUrl]);
  if (settings) await putSettings(dir, commit, settings.bytes);
}

/** From the working tree, so that a setting can be tried before it is committed. */
export async function todaysSettings({ dir, prefix }: Repository): Promise<CommittedFile | null> {
  const root = join(dir, prefix.replace(/[^/]+/g, ".."));
  const path = SETTINGS.find((each) => existsSync(join(root, each)));
  return path ? { path, bytes: await readFile(join(root, path)) } : null;
}

/** By a replacement, so that the commit keeps its name and its place in history. */
async function putSettings(dir: string, commit: string, settings: Buffer): Promise<void> {
  const path = (await findRepoSettings(dir, "HEAD")) ?? SETTINGS[0];
  const blob = await git(dir, ["hash-object", "-w", "--stdin"], { input: settings });
  await git(dir, ["read-tree", commit]);
  await git(dir, ["update-index", "--add", "--cacheinfo", `100644,${blob},${path}`]);
  const [tree, original] = await Promise.all([git(dir, ["write-tree"]), git(dir, ["cat-file", "commit", commit])]);
  const input = `${original.replace(/^tree \w+/, `tree ${tree}`)}\n`;
  const replacement = await git(dir, ["hash-object", "-t", "commit", "--literally", "-w", "--stdin"], { input });
  if (replacement !== commit) await git(dir, ["update-ref", `refs/replace/${commit}`, replacement]);
}
