import { basename, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Interrupted, ReleaseError } from "../base/errors.ts";
import { tryGit } from "../base/git.ts";
import type { Driving } from "../flows/drive.ts";
import { driveRun } from "../flows/drive.ts";
import { modelOf, type Repository, type World } from "../flows/run.ts";
import { isOnGitHub } from "../github/host.ts";
import type { GitHubRepo } from "../github/repo.ts";
import { webUrlOf } from "../history/hosts.ts";
import type { RunSettings } from "../settings/service.ts";
import type { RepoConfig } from "../settings/types.ts";

export const defaultConfig = (repo: string): RepoConfig => ({
  repo,
  url: null,
  github: null,
  branch: null,
  channels: [],
  approvers: [],
  githubApprovers: [],
  approvals: 1,
  selfApproval: true,
  people: {},
  announce: [],
  commentOnShipped: false,
  watchMinutes: 0,
  language: "en",
  publish: null,
  finish: "release",
  triggers: { tag: true, push: true, merge: true, checks: true, comment: true, preview: true, review: false },
  sandbox: { network: false, env: [], paths: [] },
});

export interface Checkout {
  dir: string;
  origin: string | null;
  /** `owner/name` when its origin has one, and otherwise its folder's name. */
  name: string;
}

/** Only GitHub and publishing need the origin, and asking git for it takes time. */
export async function findCheckout(path: string, needsOrigin = true): Promise<Checkout> {
  const dir = resolve(path);
  const asked = needsOrigin ? await tryGit(dir, ["config", "--get", "remote.origin.url"]) : null;
  const origin = asked?.stdout.toString().trim() || null;
  const named = webUrlOf(origin ?? "")?.match(/\/\/.+\/([^/]+\/[^/]+)$/)?.[1];
  return { dir, origin, name: named ?? basename(dir).replace(/(?<=.)\.git$/, "") };
}

/** The user's own checkout, with no store and no sandbox. Unless `publishes`, it has no remote to write to. */
export async function localWorld(
  checkout: Checkout,
  settings: RunSettings,
  { config = defaultConfig(checkout.name), publishes = false }: { config?: RepoConfig; publishes?: boolean } = {},
): Promise<World> {
  const { dir, origin } = checkout;
  const github = await githubOf(checkout, settings, config);
  const repository: Repository = {
    config,
    github,
    sandbox: null,
    local: true,
    dir: async () => dir,
    async remote() {
      if (!publishes)
        throw new ReleaseError("read_only", { problem: "A replay publishes nothing.", fix: "Use `slipway serve`." });
      if (!origin)
        throw new ReleaseError("no_remote", {
          problem: "There is no remote to publish to.",
          fix: "Add one named origin.",
        });
      if (github && /^https?:/.test(origin)) return github.remote();
      return (await import("../history/mirror.ts")).remoteAt(origin.includes(":") ? origin : resolve(dir, origin));
    },
  };
  const { limits, committer } = settings;
  return {
    repository: () => repository,
    model: modelOf(settings.model),
    store: null,
    publishes,
    testSlot: (job) => job(),
    limits,
    committer,
  };
}

async function githubOf(
  { origin, name }: Checkout,
  { github: access }: RunSettings,
  config: RepoConfig,
): Promise<GitHubRepo | null> {
  if (!access || !origin || !name.includes("/") || !(config.github ?? isOnGitHub(origin, access.apiUrl))) return null;
  return (await import("../github/client.ts")).connectGitHub(access).repo(name);
}

/** Drives a run in this process until it has nothing left to do. Ctrl-C stops its tests and model calls first. */
export async function driveHere(run: Omit<Driving, "signal">): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  const stop = (): void => controller.abort(new Interrupted("shutdown"));
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    for (;;) {
      const dueAt = await driveRun({ ...run, signal });
      if (dueAt === null) return;
      await sleep(dueAt - Date.now(), null, { signal }).catch(() => signal.throwIfAborted());
    }
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}
