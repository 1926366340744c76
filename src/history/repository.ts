import { ReleaseError } from "../base/errors.ts";
import { type GitResult, tryGit } from "../base/git.ts";
import { remembering } from "../base/remember.ts";
import { webUrlOf } from "./hosts.ts";

export interface Repository {
  dir: string;
  /** Where `dir` lies below the root, ending in a slash; empty at the root. */
  prefix: string;
  /** The commit of each full ref name, and of `HEAD`. */
  refs: Map<string, string>;
  /** The branch that is checked out. */
  branch: string | null;
  webUrl: string | null;
  /** For a commit, whether it contains each tag that has been asked about. */
  ancestry(commit: string): Map<string, boolean>;
}

export interface Revision {
  commit: string;
  branch: string | null;
  tag: string | null;
}

// Their commits, then their names. Asking along the way saves a process.
const REMOTE_BRANCHES = ["--remotes", "--symbolic", "--remotes"];

let lastOpened: Repository | undefined;

export async function openRepository(dir: string): Promise<Repository> {
  // Only the refs that matter are listed: a mirror also has one for every pull request.
  const [state, listing, remotes] = await Promise.all([
    tryGit(dir, [
      "rev-parse",
      "--is-shallow-repository",
      "--show-prefix",
      ...REMOTE_BRANCHES,
      "--symbolic-full-name",
      "HEAD",
    ]),
    tryGit(dir, ["show-ref", "--head", "--heads", "--tags", "--dereference"]),
    tryGit(dir, ["config", "--get-regexp", String.raw`^remote\..*\.url$`]),
  ]);
  const [shallow, prefix = "", ...tracking] = state.stdout.toString().trimEnd().split("\n");
  const head = tracking.pop() ?? "";
  if (!shallow) {
    throw new ReleaseError("no_repository", {
      problem: `${dir} cannot be read as a git repository (${state.stderr.trim().replace(/^fatal: /, "")}).`,
      fix: "Run Slipway in a clone, or name one with --repo.",
    });
  }
  if (shallow === "true") {
    throw new ReleaseError("shallow_clone", {
      problem: "This clone is shallow, so commits and tags of the release may be missing.",
      fix: "Run `git fetch --unshallow --tags`, or set `fetch-depth: 0` on actions/checkout.",
    });
  }
  const refs = refsIn(listing);
  const names = tracking.splice(tracking.length / 2);
  for (const [index, name] of names.entries()) refs.set(`refs/remotes/${name}`, tracking[index] ?? "");
  const branch = /^refs\/heads\/(.+)/.exec(head)?.[1] ?? null;
  const webUrl = webUrlOf(mainRemote(remotes.stdout.toString()));
  lastOpened = { dir, prefix, refs, branch, webUrl, ancestry: remembering(() => new Map()) };
  return lastOpened;
}

/** The tags of a repository that has been opened before. Those of that time will do, if they include all that are `known`. */
export async function readTagRefs(
  dir: string,
  known: { tag: string | null; commit: string }[],
): Promise<Pick<Repository, "refs">> {
  const last = lastOpened?.dir === dir ? lastOpened : undefined;
  if (last && known.every(({ tag, commit }) => last.refs.get(`refs/tags/${tag}`) === commit)) return last;
  return { refs: refsIn(await tryGit(dir, ["show-ref", "--tags", "--dereference"])) };
}

function refsIn(listing: GitResult): Repository["refs"] {
  // Exit code 1 only says that there are no refs. A damaged one must not pass for a first release.
  if (listing.exitCode > 1 || listing.stderr) {
    throw new ReleaseError("git_failed", {
      problem: `The tags could not be listed: ${listing.stderr.trim()}`,
      fix: "Mend what git reports, then try again.",
    });
  }
  // An annotated tag's commit follows it as `name^{}`, and so replaces it.
  const lines = listing.stdout.toString().matchAll(/^(\w+) (.+?)(?:\^\{\})?$/gm);
  return new Map([...lines].map(([, sha = "", name = ""]) => [name, sha]));
}

/** What a user's ref names. A branch wins over a tag of the same name, and may exist on the remote alone. */
export async function resolve({ dir, refs, branch: current }: Repository, ref: string): Promise<Revision> {
  if (ref === "HEAD") {
    const commit = refs.get("HEAD");
    if (commit) return { commit, branch: current, tag: null };
    throw new ReleaseError("no_commits", {
      problem: "The current branch has no commits.",
      fix: "Commit something first, or name another branch with --to.",
    });
  }
  const name = [`refs/heads/${ref}`, `refs/tags/${ref}`, `refs/remotes/origin/${ref}`, `refs/remotes/${ref}`, ref].find(
    (candidate) => refs.has(candidate),
  );
  const commit = refs.get(name ?? "") ?? (await commitOf(dir, ref));
  if (!commit) {
    throw new ReleaseError("unknown_ref", {
      problem: `There is no branch, tag or commit "${ref}".`,
      fix: "Check its spelling, or fetch it with `git fetch --tags`.",
    });
  }
  const [, branch = null, tag = null] =
    /^refs\/(?:(?:heads|remotes\/[^/]+)\/(?!HEAD$)(.+)|tags\/(.+))/.exec(name ?? "") ?? [];
  return { commit, branch, tag };
}

export async function commitOf(dir: string, ref: string): Promise<string | null> {
  if (/[\0\r\n]/.test(ref)) return null;
  // On standard input a ref can be neither an option nor a range.
  const { stdout } = await tryGit(dir, ["cat-file", "--batch-check"], { input: `${ref}^{commit}\n` });
  return /^([0-9a-f]{40,64}) commit \d+\n$/.exec(stdout.toString())?.[1] ?? null;
}

const mainRemote = (listing: string): string =>
  (/^remote\.origin\.url (.+)/m.exec(listing) ?? /^\S+ (.+)/.exec(listing))?.[1]?.trim() ?? "";

export const isAncestor = async (dir: string, commit: string, tip: string): Promise<boolean> =>
  (await tryGit(dir, ["merge-base", "--is-ancestor", commit, tip])).exitCode === 0;
