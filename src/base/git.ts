// Not execa: every command starts with git, and importing execa costs as much as reading a small release.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { resolve } from "node:path";
import { Readable, type Writable } from "node:stream";
import { ReleaseError } from "./errors.ts";
import { endTree } from "./process-tree.ts";
import { childEnv, redact } from "./secrets.ts";
import { together } from "./step.ts";

export interface GitOptions {
  input?: string | Buffer | Readable;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** Takes the output as it comes, which is then not in the result. */
  onOutput?(chunk: Buffer): void;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

// The user's configuration must not change what is parsed.
const NEUTRAL_CONFIG = [
  "color.ui=never",
  "core.quotePath=false",
  "log.showSignature=false",
  "i18n.logOutputEncoding=UTF-8",
].flatMap((setting) => ["-c", setting]);

// A new repository can fetch only from one with its own hash, so where that is not SHA-1 the caller names it.
const NEUTRAL_VARIABLES = { LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", GIT_DEFAULT_HASH: "sha1" };
// Into a pipe git would write each commit by itself, and wake this process for each.
const BUFFERED = { GIT_FLUSH: "0" };

// A git hook or an alias sets these, and they would point git at another repository.
const LOCATION_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

// Credentials reach git through GIT_CONFIG_COUNT, which older ones ignore.
const OLDEST = { major: 2, minor: 31 };
const SIGNS_OF_DAMAGE = /is empty|corrupt|bad (tree )?object|inflate|packfile|too small|unable to read|broken/i;

let checkedVersion: Promise<string> | undefined;

/** The repositories in which git has said that something stored may be damaged. */
export const suspects = new Set<string>();

/** Runs git and reports its exit code. A ref from a user belongs after `--end-of-options`. */
export async function tryGit(dir: string, args: string[], options?: GitOptions): Promise<GitResult> {
  // `safe.bareRepository=explicit` guards against a repository that one is in by accident. Any other has been named.
  const named = resolve(dir) === process.cwd() ? [] : ["-c", "safe.bareRepository=all"];
  const [, result] = await together([gitVersion(), start(["-C", dir, ...NEUTRAL_CONFIG, ...named, ...args], options)]);
  if (result.stderr.includes("cannot use bare repository")) throw bareRefused(dir);
  if (result.exitCode !== 0 && result.stderr && SIGNS_OF_DAMAGE.test(result.stderr)) suspects.add(resolve(dir));
  return result;
}

/** Throws for a git that is missing or too old. That is not remembered, so installing one mends a running service. */
export function gitVersion(): Promise<string> {
  checkedVersion ??= readVersion().catch((error: unknown) => {
    checkedVersion = undefined;
    throw error;
  });
  return checkedVersion;
}

async function readVersion(): Promise<string> {
  const said = (await start(["--version"])).stdout.toString();
  const [version = "of an unknown version", major, minor] = /(\d+)\.(\d+)\S*/.exec(said) ?? [];
  if (!major || (Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) >= 0) return version;
  throw new ReleaseError("old_git", {
    problem: `Git ${version} is too old: Slipway needs ${OLDEST.major}.${OLDEST.minor} or later.`,
    fix: "Install a newer git, and put it first on PATH.",
  });
}

function start(args: string[], { input, env, signal, onOutput }: GitOptions = {}): Promise<GitResult> {
  const inherited = childEnv();
  for (const name of LOCATION_VARIABLES) delete inherited[name];
  return new Promise((succeed, reject) => {
    signal?.throwIfAborted();
    const child = spawn("git", args, {
      env: { ...inherited, ...NEUTRAL_VARIABLES, ...BUFFERED, ...env },
      stdio: [input === undefined ? "ignore" : "pipe"],
    }) as ChildProcessByStdio<Writable | null, Readable, Readable>;
    const stop = (): void => {
      // Git leaves its helper for HTTP or SSH running, on a connection that may never end.
      if (child.pid && child.exitCode === null && !child.signalCode) endTree(child.pid);
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", stop);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on("data", onOutput ?? ((chunk: Buffer) => stdout.push(chunk)));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    // Git may exit without reading its input; the exit code says why.
    const stdin = child.stdin?.on("error", () => {});
    if (stdin && input instanceof Readable) input.pipe(stdin);
    else stdin?.end(input);
    child.on("error", (error) => reject(cannotStart(error)));
    child.on("close", (code) => {
      signal?.removeEventListener("abort", stop);
      succeed({ exitCode: code ?? 1, stdout: Buffer.concat(stdout), stderr: redact(Buffer.concat(stderr).toString()) });
    });
  });
}

export async function gitBytes(dir: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const result = await tryGit(dir, args, options);
  if (result.exitCode === 0) return result.stdout;
  throw gitFailed(args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== "-") ?? "", result);
}

export const gitFailed = (command: string, { stderr }: GitResult): ReleaseError =>
  new ReleaseError("git_failed", {
    problem: `git ${command} failed: ${stderr.trim().slice(-500)}`,
    fix: "Mend what git reports, then try again.",
  });

/** Git's output without its last newline. */
export const git = async (dir: string, args: string[], options?: GitOptions): Promise<string> =>
  (await gitBytes(dir, args, options)).toString().replace(/\n$/, "");

const cannotStart = (error: Error): ReleaseError =>
  new ReleaseError("no_git", { problem: `Git could not be started (${error.message}).`, fix: "Install git." });

const bareRefused = (dir: string): ReleaseError =>
  new ReleaseError("bare_repository", {
    problem: `${dir} is a bare repository, and git's safe.bareRepository forbids using one that was not named.`,
    fix: "Run Slipway from another folder, and name this one with --repo.",
  });
