import { mkdtempSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import pLimit from "p-limit";
import { git } from "../../base/git.ts";
import type { Repository } from "../../flows/run.ts";
import type { GitHubRepo } from "../../github/repo.ts";
import { askRemote, greet, type Remote, tryRemote } from "../../history/mirror.ts";
import { serviceWorld } from "../../service/world.ts";
import { allOwners, isTeam } from "../../settings/owners.ts";
import { findRepoSettings, readRepoSettings } from "../../settings/repo.ts";
import type { ServiceSettings } from "../../settings/service.ts";
import type { RepoConfig } from "../../settings/types.ts";
import { UNKNOWN_OWNER } from "../init/templates.ts";
import { checkAfter } from "./after.ts";
import { checkEvidence } from "./evidence.ts";
import { attempt, type Finding, problem, unset, well } from "./finding.ts";
import { foreseeRefusals } from "./refusals.ts";

const LIMIT_MS = 60_000;

/** Credentials are tried with each repository, since an App's and a fine-grained token's open nothing else. */
export const checkGitHub = ({ github, webhookSecret }: ServiceSettings): Finding[] => [
  github
    ? unset(`${github.app ? `App ${github.app.id}` : "GITHUB_TOKEN"} is tried with each repository below.`)
    : unset("No token or App is set, so there will be no pull requests, checks or GitHub releases."),
  webhookSecret
    ? well("GITHUB_WEBHOOK_SECRET is set. Recent Deliveries, on GitHub, shows whether it matches.")
    : unset("GITHUB_WEBHOOK_SECRET is not set, so Slipway will not hear of pushes, merges or comments."),
];

export async function checkRepositories(
  settings: ServiceSettings,
  repos: RepoConfig[],
  scratch: string,
  gitHubIsBroken: boolean,
): Promise<Finding[]> {
  if (repos.length === 0) return [unset("None can be checked until slipway.config.yml is mended.")];
  const worldFor = serviceWorld(settings, { repos }, null);
  const check = async (config: RepoConfig): Promise<Finding[]> => {
    const { repo, url } = config;
    if (!url && repo.startsWith(`${UNKNOWN_OWNER}/`))
      return [problem("this name is still to be filled in.", "Set `repo`, or `url`, in slipway.config.yml.")];
    if (!url && gitHubIsBroken) return [unset("not checked until GitHub's settings are mended.")];
    const signal = AbortSignal.timeout(LIMIT_MS);
    const repository = worldFor(signal).repository(repo);
    const dir = mkdtempSync(join(scratch, "git-"));
    const found = await checkAccess(repository, dir, signal);
    if (found.every(({ status }) => status !== "problem"))
      found.push(
        ...(await attempt(() => foreseeRefusals(repository, settings.committer, dir, signal))),
        ...(await attempt(() => checkAfter(repository, settings.slack !== null))),
      );
    const [inSlack, onGitHub] = [allOwners(config, "approvers"), allOwners(config, "githubApprovers")];
    for (const team of onGitHub.filter(isTeam)) found.push(...(await attempt(() => checkTeam(repository, team))));
    const nobody = inSlack.length + onGitHub.length === 0;
    return [...found, ...(nobody ? [unset("it has no approvers, so its proposals cannot be published.")] : [])];
  };
  const limit = pLimit(4);
  const found = await Promise.all(
    repos.map(async (config) => {
      const findings = await limit(attempt, () => check(config));
      return findings.map((finding) => ({ ...finding, text: `${config.repo}: ${finding.text}` }));
    }),
  );
  return found.flat();
}

async function checkAccess(
  { config, github, remote }: Repository,
  dir: string,
  signal: AbortSignal,
): Promise<Finding[]> {
  const onGitHub = github ? await attempt(() => checkPushRight(github)) : [];
  if (github && onGitHub[0]?.status === "well")
    onGitHub.push(...(await attempt(() => checkEvidence(github, config.branch))));
  const byGit = await attempt(async () => checkRemote(await remote(), config.branch, dir, signal));
  const late = problem(`no answer came within ${LIMIT_MS / 1000} s.`, "Check the address and the network.");
  // GitHub gives the remote's address, so one refusal can come twice.
  const all = [...onGitHub, ...byGit.filter(({ text }) => text !== onGitHub[0]?.text)];
  return signal.aborted ? [...all.filter(({ status }) => status === "well"), late] : all;
}

async function checkTeam({ github }: Repository, team: string): Promise<Finding> {
  if (await github?.teams.isVisible(team)) return well(`the members of ${team} can approve.`);
  return problem(
    `the team ${team} cannot be seen, so none of its members can approve.`,
    "Check its name, and give the App Members: read, or the token read:org.",
  );
}

async function checkPushRight(github: GitHubRepo): Promise<Finding> {
  if ((await github.access()).push) return well("GitHub accepts the credentials, with push access.");
  return problem("GitHub gives Slipway no push access.", "Give the token or the App write access to Contents.");
}

async function checkRemote(remote: Remote, named: string | null, dir: string, signal: AbortSignal): Promise<Finding[]> {
  const { head, hash } = await greet(dir, remote, signal);
  await git(dir, ["init", "--bare", "--quiet", "--template=", `--object-format=${hash}`, "."]);
  const ref = named ? `refs/heads/${named}` : head;
  const branch = ref?.replace("refs/heads/", "");
  if (!ref || !(await askRemote(dir, remote, ["ls-remote"], [ref], signal))) {
    const fix = "Push it, or set `branch` in slipway.config.yml.";
    return [problem(`the remote has no ${branch ? `branch ${branch}` : "default branch"}.`, fix)];
  }
  // One commit, without its large files, is enough to read the settings.
  const small = isAbsolute(remote.url) ? [] : ["--filter=blob:limit=32k"];
  await askRemote(dir, remote, ["fetch", "--depth=1", "--no-tags", ...small], [`${ref}:${ref}`], signal);
  const push = await tryRemote(dir, remote, ["push", "--dry-run"], [`${ref}:refs/heads/slipway-doctor`], signal);
  const settings = await attempt(async () => {
    const present = await findRepoSettings(dir, ref);
    if (!present) return unset("it has no .github/slipway.yml, so its tests and changelog will be detected.");
    await readRepoSettings(dir, ref);
    return well(`${present} is valid.`);
  });
  return [
    push.exitCode === 0
      ? well(`git can fetch ${branch}, and a dry run of a push passes.`)
      : problem(`git can fetch ${branch}, but not push: ${push.stderr.trim()}`, "Give Slipway write access to it."),
    ...settings,
  ];
}
