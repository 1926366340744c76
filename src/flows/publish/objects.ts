import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ReleaseError } from "../../base/errors.ts";
import { git, gitBytes, tryGit } from "../../base/git.ts";
import { shortSha } from "../../base/text.ts";
import { readAt } from "../../base/tree.ts";
import { applyEdit } from "../../files/edit.ts";
import type { FileEdit, Proposal } from "../../record/proposal.ts";
import type { GitObject } from "../../record/publishing.ts";
import type { World } from "../run.ts";

// Git objects, made without touching a work tree, an index or a ref.

type Committer = World["committer"];
type Author = { name: string; email: string; written: string };
type GitAs = (args: string[], input?: string) => Promise<string>;
/** Null deletes the file. Without a mode, the file keeps the one it has. */
export type FileChange = { path: string; bytes: Buffer | null; mode?: string };

/** Works in a bare repository that shares `dir`'s objects and nothing else: no index, ref, hook or setting. */
async function beside<T>(dir: string, work: (scratch: string, env: Record<string, string>) => Promise<T>): Promise<T> {
  const [objects = "", format] = (await git(dir, ["rev-parse", "--git-path", "objects", "--show-object-format"])).split(
    "\n",
  );
  const scratch = await mkdtemp(join(tmpdir(), "slipway-objects-"));
  try {
    await git(scratch, ["init", "--bare", "--quiet", "--template=", `--object-format=${format}`]);
    return await work(scratch, { GIT_DIR: scratch, GIT_OBJECT_DIRECTORY: resolve(dir, objects) });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export const modeOf = async (dir: string, tree: string, path: string): Promise<string> =>
  (await git(dir, ["--literal-pathspecs", "ls-tree", "--full-tree", tree, "--", path])).slice(0, 6) || "100644";

export const changedPaths = async (dir: string, from: string, to: string): Promise<string[]> =>
  (await git(dir, ["diff-tree", "-r", "-z", "--name-only", from, to])).split("\0").filter(Boolean);

export function treeWith(dir: string, base: string, changes: FileChange[]): Promise<string> {
  return beside(dir, async (scratch, env) => {
    let input = "";
    for (const { path, bytes, mode } of changes) {
      const blob = await git(dir, ["hash-object", "-w", "--stdin"], { input: bytes ?? "" });
      input += `${bytes ? (mode ?? (await modeOf(dir, base, path))) : 0} ${blob}\t${path}\0`;
    }
    await git(scratch, ["read-tree", base], { env });
    await git(scratch, ["update-index", "-z", "--index-info"], { env, input });
    // A partial clone lacks blobs that the remote has.
    return git(scratch, ["write-tree", "--missing-ok"], { env });
  });
}

/** The tested commit's tree with the release's own edits. */
export async function releaseTree(dir: string, { release, edits }: Proposal): Promise<string> {
  if ((await tryGit(dir, ["cat-file", "-e", release.commit])).exitCode !== 0)
    throw new ReleaseError("commit_withdrawn", {
      problem: `The tested commit ${shortSha(release.commit)} is no longer in the repository.`,
      fix: "Refresh the proposal.",
    });
  return editedTree(dir, release.commit, edits);
}

export async function editedTree(dir: string, commit: string, edits: FileEdit[]): Promise<string> {
  const changes: FileChange[] = [];
  for (const edit of edits)
    changes.push({ path: edit.path, bytes: applyEdit(await readAt(dir, commit, edit.path), edit) });
  return treeWith(dir, commit, changes);
}

/** Runs git as the committer. The key is an SSH private key, the path of an SSH key, or a GPG key's id. */
function make(
  dir: string,
  type: GitObject["type"],
  by: Committer,
  run: (as: GitAs) => Promise<string>,
  author?: Author,
): Promise<GitObject> {
  return beside(dir, async (scratch, shared) => {
    let key = by.signingKey ?? "";
    if (key.includes("PRIVATE KEY-----")) {
      await writeFile(join(scratch, "key"), `${key.replaceAll("\\n", "\n").trim()}\n`, { mode: 0o600 });
      key = join(scratch, "key");
    }
    const format = existsSync(key) ? "ssh" : "openpgp";
    const config = [
      `user.signingKey=${format === "ssh" ? resolve(key) : key}`,
      `gpg.format=${format}`,
      "i18n.commitEncoding=UTF-8",
    ];
    const env = {
      ...shared,
      GIT_AUTHOR_NAME: author?.name || by.name,
      GIT_AUTHOR_EMAIL: author?.email ?? by.email,
      ...(author && { GIT_AUTHOR_DATE: `@${author.written} +0000` }),
      GIT_COMMITTER_NAME: by.name,
      GIT_COMMITTER_EMAIL: by.email,
    };
    const sha = await run((args, input) =>
      git(scratch, [...config.flatMap((c) => ["-c", c]), ...args], { env, input }),
    );
    return { sha, type, bytes: (await gitBytes(dir, ["cat-file", type, sha])).toString("base64") };
  });
}

export const makeCommit = (
  dir: string,
  by: Committer,
  tree: string,
  parents: string[],
  message: string,
  author?: Author,
): Promise<GitObject> =>
  make(
    dir,
    "commit",
    by,
    (as) => {
      const signing = by.signingKey ? "--gpg-sign" : "--no-gpg-sign";
      return as(["commit-tree", signing, ...parents.flatMap((parent) => ["-p", parent]), tree], `${message}\n`);
    },
    author,
  );

/** The tree that merging two commits gives, and the paths in which they conflict. */
export async function mergeTrees(
  dir: string,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z"];
  const { exitCode, stdout, stderr } = await tryGit(dir, [...merge, ours, theirs]);
  const [tree, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  if (tree && exitCode <= 1) return { tree, conflicts };
  throw new ReleaseError("git_failed", {
    problem: `git merge-tree failed: ${stderr.trim().split("\n")[0]}`,
    fix: "Hotfixes and promotions need git 2.38 or later. Install that, or mend what git reports.",
  });
}

export const makeTag = (
  dir: string,
  by: Committer,
  name: string,
  commit: string,
  message: string,
): Promise<GitObject> =>
  make(dir, "tag", by, async (as) => {
    const signing = by.signingKey ? "--sign" : "--no-sign";
    await as(["tag", "--annotate", signing, "--cleanup=whitespace", "--file=-", "--", name, commit], `${message}\n`);
    return as(["rev-parse", `refs/tags/${name}`]);
  });

/** Puts a logged object into `dir`, which may be a mirror that never saw it. */
export const restore = (dir: string, { type, bytes }: GitObject): Promise<string> =>
  git(dir, ["hash-object", "-w", "-t", type, "--stdin"], { input: Buffer.from(bytes, "base64") });

export const subjectOf = ({ bytes }: GitObject): string =>
  /\n\n(.*)/.exec(Buffer.from(bytes, "base64").toString())?.[1] ?? "";
