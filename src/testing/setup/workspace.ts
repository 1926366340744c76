import { lstat, mkdir, mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { ReleaseError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { childEnv } from "../../base/secrets.ts";
import { shortSha } from "../../base/text.ts";
import { type Finished, runProcess } from "../process.ts";
import { canLimitSize, confine, sandboxEnv, sandboxProblem } from "../sandbox.ts";
import type { Sandbox } from "../types.ts";
import { writeShims } from "./programs.ts";

interface RunOptions {
  cwd: string;
  timeoutMs: number;
  env?: Record<string, string>;
  /** Folders whose programs come before all others. */
  programs?: string[];
  /** Set-up may always use the network. */
  isSetup?: boolean;
}

/** A temporary folder in which a repository's commands run, sandboxed or not. */
export interface Workspace {
  /** Where `checkOut` puts its copy. */
  copy: string;
  /** Where commands may leave files for Slipway. */
  outbox: string;
  /** Where Slipway keeps things between copies, out of the sandbox's sight. */
  shelf: string;
  /** Whether the tests can reach this machine's services. */
  hasNetwork: boolean;
  /** All that the last command printed. */
  outputFile: string;
  /** Replaces the copy with a new one. Only the package managers' caches carry over. */
  checkOut(commit: string): Promise<void>;
  run(line: string, options: RunOptions): Promise<Finished>;
  remove(): Promise<void>;
}

// Go's module cache is read-only. Neither command follows a link.
const REMOVE = 'rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }';
// These tell a child about a hook, a test run or a server that it is no part of.
const MISLEADING =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)|NODE_TEST_CONTEXT|VITEST.*)=|^NODE_ENV=production$/;
// Corepack would write its choice of a version into package.json.
const UNATTENDED = { CI: "true", COREPACK_ENABLE_AUTO_PIN: "0" };

export async function openWorkspace(source: string, sandbox: Sandbox | null, signal: AbortSignal): Promise<Workspace> {
  const problem = sandbox && (await sandboxProblem());
  if (problem) {
    throw new ReleaseError("no_sandbox", {
      problem: `The repository's commands need a sandbox, and ${problem}.`,
      fix: "Install bubblewrap and allow user namespaces, or set SLIPWAY_SANDBOX=none to run them unconfined.",
    });
  }
  const root = await realpath(await mkdtemp(join(tmpdir(), "slipway-work-")));
  // It removes the folder when its input closes, which also happens when Slipway is killed.
  const janitor = execa("/bin/sh", ["-c", `read _; ${REMOVE}`, "sh", root], {
    ...{ detached: true, reject: false, extendEnv: false, env: { PATH: process.env.PATH } },
    stdio: ["pipe", "ignore", "ignore"],
  });
  const [copy, outbox, home, outputFile] = [
    join(root, "repo"),
    join(root, "out"),
    join(root, "home"),
    join(root, "output"),
  ];
  const spareTmp = sandbox && !(await canLimitSize()) ? join(root, "tmp") : undefined;
  await Promise.all([outbox, home, spareTmp].map((folder) => folder && mkdir(folder)));
  const shims = join(home, "shims");
  await writeShims(shims);
  // Java finds its home without HOME.
  const javaHome = { MAVEN_OPTS: `-Duser.home=${home}`, GRADLE_USER_HOME: join(home, ".gradle") };
  const inherited = sandbox
    ? { LANG: "C.UTF-8", ...javaHome, ...sandboxEnv(sandbox), HOME: home }
    : Object.fromEntries(Object.entries(childEnv()).filter(([name, value]) => !MISLEADING.test(`${name}=${value}`)));

  return {
    copy,
    outbox,
    shelf: join(root, "shelf"),
    hasNetwork: sandbox?.network ?? true,
    outputFile,
    async checkOut(commit) {
      if (sandbox && !sandbox.picks?.includes(commit)) await requireOwn(source, commit);
      await execa("/bin/sh", ["-c", REMOVE, "sh", copy]);
      // A plain local clone would share its object files with the source.
      const flags = ["--quiet", "--no-checkout", "--no-hardlinks", "--dissociate", "--template="];
      await git(root, ["clone", ...flags, "--", resolve(source), copy], { signal });
      await git(copy, ["-c", "core.hooksPath=/dev/null", "checkout", "--quiet", "--detach", commit], { signal });
    },
    run(line, { cwd, timeoutMs, env, programs = [], isSetup = false }) {
      const shell = ["/bin/sh", "-c", line];
      // The folder is entered from inside, where a link that a command left there leads nowhere.
      const argv = sandbox
        ? [...confine(sandbox, isSetup || sandbox.network, { cwd, folders: [copy, outbox, home], spareTmp }), ...shell]
        : shell;
      return runProcess({
        argv,
        cwd: sandbox ? root : cwd,
        env: { ...inherited, ...UNATTENDED, PATH: [...programs, process.env.PATH, shims].join(":"), ...env },
        outputFile,
        timeoutMs,
        signal,
      });
    },
    async remove() {
      janitor.stdin.end();
      await janitor;
    },
  };
}

/** A mirror also holds the commits of pull requests, which anyone can write. */
async function requireOwn(mirror: string, commit: string): Promise<void> {
  if (await git(mirror, ["for-each-ref", "--count=1", `--contains=${commit}`, "refs/heads", "refs/tags"])) return;
  throw new ReleaseError("foreign_commit", {
    problem: `${shortSha(commit)} is on none of the repository's branches or tags, so its code is not run.`,
    fix: "Merge it, or push it to a branch.",
  });
}

/** Whether a path is a regular file that no link leads to. Its folder's own path must hold no link. */
export async function isPlainFile(path: string): Promise<boolean> {
  const stats = await lstat(path).catch(() => null);
  return !!stats?.isFile() && (await realpath(path)) === path;
}
