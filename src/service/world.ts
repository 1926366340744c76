import { join } from "node:path";
import pLimit from "p-limit";
import { ReleaseError } from "../base/errors.ts";
import { modelOf, type Repository, type World } from "../flows/run.ts";
import { connectGitHub } from "../github/client.ts";
import { isOnGitHub } from "../github/host.ts";
import { type Remote, remoteAt, syncMirror } from "../history/mirror.ts";
import type { ServiceSettings } from "../settings/service.ts";
import type { Config, RepoConfig } from "../settings/types.ts";
import type { Store } from "../store/types.ts";

export const mirrorOf = (dataDir: string, repo: string): string =>
  join(dataDir, "mirrors", `${repo.toLowerCase().replace("/", "+")}.git`);

/** Gives the world for one turn of work on a run. Each input that needs a repository fetches it once. */
export function serviceWorld(
  settings: ServiceSettings,
  config: Config,
  store: Store | null,
): (signal: AbortSignal) => World {
  const { dataDir, sandboxed, limits, committer } = settings;
  const github = settings.github && connectGitHub(settings.github);
  const testSlot = pLimit(settings.maxTestJobs);

  function open(repo: RepoConfig, signal: AbortSignal): Repository {
    const onGitHub = repo.github ?? (!repo.url || isOnGitHub(repo.url, settings.github?.apiUrl ?? null));
    const api = onGitHub && github ? github.repo(repo.repo, signal) : null;
    const remote = async (): Promise<Remote> =>
      api && !repo.url ? api.remote() : remoteAt(repo.url ?? `https://github.com/${repo.repo}.git`);
    const mirror = mirrorOf(dataDir, repo.repo);
    let fetched: Promise<void> | undefined;
    return {
      config: repo,
      github: api,
      remote,
      async dir() {
        fetched ??= remote().then((from) => syncMirror(mirror, from, signal));
        await fetched;
        return mirror;
      },
      sandbox: sandboxed ? { ...repo.sandbox, hidden: [process.cwd(), dataDir] } : null,
      local: false,
    };
  }

  return (signal) => {
    const opened = new Map<string, Repository>();
    return {
      repository(name) {
        const repo = config.repos.find((entry) => entry.repo.toLowerCase() === name.toLowerCase());
        if (!repo) {
          throw new ReleaseError("unknown_repo", {
            problem: `${name} is not configured.`,
            fix: "Add it to slipway.config.yml.",
          });
        }
        const repository = opened.get(repo.repo) ?? open(repo, signal);
        opened.set(repo.repo, repository);
        return repository;
      },
      model: modelOf(settings.model),
      store,
      publishes: true,
      async testSlot(job, onQueued) {
        if (testSlot.activeCount + testSlot.pendingCount >= settings.maxTestJobs) await onQueued?.();
        return untilAborted(testSlot, job, signal);
      },
      limits,
      committer,
    };
  };
}

/** A cancelled run leaves the line for a test slot at once. A job that has begun stops by itself. */
function untilAborted<T>(limit: ReturnType<typeof pLimit>, job: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener("abort", leave);
    limit(() => {
      signal.removeEventListener("abort", leave);
      signal.throwIfAborted();
      return job();
    }).then(resolve, reject);
  });
}
