import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, ReleaseError } from "../base/errors.ts";
import { type GitResult, git, suspects, tryGit } from "../base/git.ts";
import { keepSecret } from "../base/secrets.ts";
import { shorten } from "../base/text.ts";
import { discard, isDamaged } from "./mirror-damage.ts";
import { commitOf } from "./repository.ts";

/** Credentials travel only in `env`: never in an argument, and never in git's configuration files. */
export interface Remote {
  url: string;
  env: Record<string, string>;
}

const TIME_LIMIT_MINUTES = 20;
// Git holds a lock for moments, so one this old was left by a process that died.
const STALE_LOCK_MS = 3000;

/** A remote for any address or path. A password, whether given or written in the address, moves to the environment. */
export function remoteAt(address: string, login?: string): Remote {
  if (!/^https?:\/\//i.test(address)) return { url: existsSync(address) ? resolve(address) : address, env: {} };
  const url = new URL(address);
  const credentials = login ?? (url.username && decodeURIComponent(`${url.username}:${url.password}`));
  if (!credentials) return { url: address, env: {} };
  const basic = Buffer.from(credentials).toString("base64");
  for (const secret of [basic, url.password, decodeURIComponent(url.password)]) keepSecret(secret);
  url.username = url.password = "";
  // The empty value drops a header that the checkout already has, as one made by actions/checkout does.
  const values = ["", `Authorization: Basic ${basic}`];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env: Remote["env"] = { GIT_CONFIG_COUNT: String(first + values.length) };
  for (const [i, value] of values.entries()) {
    env[`GIT_CONFIG_KEY_${first + i}`] = `http.${url.href}.extraHeader`;
    env[`GIT_CONFIG_VALUE_${first + i}`] = value;
  }
  return { url: url.href, env };
}

/** Runs `git COMMAND… REMOTE REFS…` within a time limit. */
export async function tryRemote(
  dir: string,
  remote: Remote,
  command: string[],
  refs: string[],
  signal: AbortSignal,
): Promise<GitResult> {
  const { url, env } = remoteAt(remote.url);
  const limit = AbortSignal.timeout(TIME_LIMIT_MINUTES * 60_000);
  const settings = ["http.lowSpeedLimit=1", "http.lowSpeedTime=120", "gc.autoDetach=false"].flatMap((s) => ["-c", s]);
  try {
    const options = { env: { ...env, ...remote.env }, signal: AbortSignal.any([signal, limit]) };
    return await tryGit(dir, [...settings, ...command, "--end-of-options", url, ...refs], options);
  } catch (error) {
    throw limit.aborted ? remoteFailed(remote, `no end after ${TIME_LIMIT_MINUTES} minutes`) : error;
  }
}

/** Like `tryRemote`, but it gives git's output or throws. */
export async function askRemote(...args: Parameters<typeof tryRemote>): Promise<string> {
  const { exitCode, stdout, stderr } = await tryRemote(...args);
  if (exitCode !== 0) throw remoteFailed(args[1], stderr);
  return stdout.toString();
}

export const remoteFailed = (remote: Remote, said: string): ReleaseError =>
  new ReleaseError("remote_failed", {
    problem: `Git's exchange with ${remoteAt(remote.url).url} failed: ${shorten(said.trim(), 600)}`,
    fix: "Check the address, the network and Slipway's access to the repository, then try again.",
  });

/** The remote's default branch; null when it has none yet. */
export const remoteDefaultBranch = async (dir: string, remote: Remote, signal: AbortSignal): Promise<string | null> =>
  (await greet(dir, remote, signal)).head?.replace("refs/heads/", "") ?? null;

/** `hash` names the remote's object format, which only the length of an id shows. */
export async function greet(
  dir: string,
  remote: Remote,
  signal: AbortSignal,
): Promise<{ head: string | null; hash: string }> {
  const listing = await askRemote(dir, remote, ["ls-remote", "--symref"], ["HEAD"], signal);
  const head = /^ref: (\S+)\tHEAD$/m.exec(listing)?.[1] ?? null;
  const ids = listing || (await askRemote(dir, remote, ["ls-remote", "--heads"], [], signal));
  return { head, hash: /^[0-9a-f]{64}\t/m.test(ids) ? "sha256" : "sha1" };
}

const turns = new Map<string, Promise<unknown>>();

/** Creates or updates a bare mirror of the remote's branches and tags. Pull request refs, which anyone can add, stay out. */
export async function syncMirror(mirrorDir: string, remote: Remote, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const dir = resolve(mirrorDir);
  const turn = (turns.get(dir) ?? Promise.resolve()).then(() => fetchWithRepairs(dir, remote, signal));
  turns.set(dir, Promise.allSettled([turn]));
  // Whoever is stopped does not wait for the fetches ahead of it.
  const done = new AbortController();
  await Promise.race([turn, once(signal, "abort", { signal: done.signal })]).finally(() => done.abort());
  signal.throwIfAborted();
}

/** Fetches a pull request's commits, a fork's too. They get no ref, so no release finds them and git later drops them. */
export async function fetchPull(
  dir: string,
  remote: Remote,
  number: number,
  head: string,
  signal: AbortSignal,
): Promise<void> {
  const fetch = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc"];
  await tryRemote(dir, remote, fetch, [`refs/pull/${number}/head`], signal);
  // The ref can lag behind a push, or have been forced past this commit.
  if (!(await commitOf(dir, head))) await askRemote(dir, remote, fetch, [head], signal);
}

async function fetchWithRepairs(dir: string, remote: Remote, signal: AbortSignal): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    if (await isDamaged(dir, signal)) await discard(dir);
    try {
      return await fetchMirror(dir, remote, signal);
    } catch (error) {
      signal.throwIfAborted();
      const locked = /\.lock'|could not lock|cannot lock|File exists/.test(messageOf(error));
      // GitHub may refuse an App's new token for a moment.
      const passing = /error: (5\d\d|40[13])|HTTP 5\d\d|Authentication failed|reset|hung up|EOF/.test(messageOf(error));
      if (attempt === 3 || !(locked || passing || suspects.has(dir))) throw error;
      await (locked ? removeStaleLocks(dir) : sleep(attempt * 500));
    }
  }
}

async function fetchMirror(dir: string, remote: Remote, signal: AbortSignal): Promise<void> {
  const own = (await hashOf(dir)) ?? (await create(dir, "sha1"));
  const { head, hash } = await greet(dir, remote, signal);
  if (hash !== own) await discard(dir).then(() => create(dir, hash));
  await git(dir, ["config", "remote.origin.url", remoteAt(remote.url).url]);
  const depth = existsSync(join(dir, "shallow")) ? "--unshallow" : "--update-shallow";
  const refs = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
  await askRemote(dir, remote, ["fetch", "--quiet", "--prune", "--no-write-fetch-head", depth], refs, signal);
  if (head) await git(dir, ["symbolic-ref", "HEAD", head]);
}

/** Null when the folder is no bare repository. */
async function hashOf(dir: string): Promise<string | null> {
  // Named outright, because in a half-made folder git would find the repository above it.
  const { stdout } = await tryGit(dir, ["--git-dir=.", "rev-parse", "--is-bare-repository", "--show-object-format"]);
  const [isBare, hash = null] = stdout.toString().split("\n");
  return isBare === "true" ? hash : null;
}

async function create(dir: string, hash: string): Promise<string> {
  await mkdir(dir, { recursive: true });
  for (const file of ["HEAD", "config"]) await rm(join(dir, file), { force: true });
  await git(dir, ["init", "--bare", "--quiet", "--template=", `--object-format=${hash}`, "."]);
  return hash;
}

async function removeStaleLocks(dir: string): Promise<void> {
  const files = await readdir(dir, { recursive: true });
  for (const lock of files.filter((file) => /\.lock$|^packed-refs\.new$/.test(file)).map((file) => join(dir, file))) {
    const before = await stat(lock).catch(() => null);
    if (!before) continue;
    await sleep(Math.max(0, Math.min(STALE_LOCK_MS, before.mtimeMs + STALE_LOCK_MS - Date.now())));
    if ((await stat(lock).catch(() => null))?.mtimeMs === before.mtimeMs) await rm(lock, { force: true });
  }
}
