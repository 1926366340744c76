// A small commit to a branch, after a release. It is made for the tip as it is then, so a push meanwhile does no harm.

import { failureOf } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { newEvent } from "../../engine/log.ts";
import { persist } from "../../engine/persist.ts";
import type { Input } from "../../record/inputs.ts";
import { sideBranch } from "../../record/marks.ts";
import { githubOf, type Job } from "./job.ts";
import { type FileChange, makeCommit, treeWith } from "./objects.ts";
import { openOnce } from "./pull-request.ts";
import { openOrigin } from "./remote.ts";

export interface Amendment {
  branch: string;
  /** Names its step, and the branch of its pull request. */
  name: string;
  subject: string;
  body: string;
  /** What the tip still lacks. */
  changes(dir: string, tip: string): Promise<FileChange[]>;
}

/** Pushes it, or opens a pull request where releases use one or the branch is protected. It gives that one's number. */
export async function amendBranch(
  job: Job,
  { branch, name, subject, body, changes }: Amendment,
): Promise<number | null> {
  const { run, settings } = job;
  const head = sideBranch(name, branch);
  const pr = await persist(run, `${name}-${branch}`, `${subject} on ${branch}`, async () => {
    const origin = await openOrigin(job);
    const { dir } = origin;
    const [tip, offered] = await origin.look(`refs/heads/${branch}`, `refs/heads/${head}`);
    const lacking = tip ? await changes(dir, tip) : [];
    if (!tip || lacking.length === 0) return null;
    const tree = await treeWith(dir, tip, lacking);
    const title = await asTheProjectWrites(dir, tip, subject);
    const { sha } = await makeCommit(dir, run.world.committer, tree, [tip], title);
    if (!settings.onGitHub || settings.publish === "direct") {
      try {
        await origin.push([{ ref: `refs/heads/${branch}`, to: sha, lease: tip }]);
        return null;
      } catch (error) {
        if (failureOf(error).code !== "branch_protected" || !settings.onGitHub) throw error;
      }
    }
    const { pulls } = githubOf(job);
    const isOffered =
      offered &&
      ((await pulls.openFrom(head)).length > 0 || tree === (await git(dir, ["rev-parse", `${offered}^{tree}`])));
    if (!isOffered) await origin.push([{ ref: `refs/heads/${head}`, to: sha, lease: offered ?? "" }]);
    return (await openOnce(pulls, { head, base: branch, title, body })).number;
  });
  if (pr === null) await refreshOthers(job, `${name}-${branch}`);
  return pr;
}

/** Where most subjects have a Conventional Commits prefix, a check may insist on one. */
async function asTheProjectWrites(dir: string, tip: string, subject: string): Promise<string> {
  const subjects = (await git(dir, ["log", "-20", "--no-merges", "--format=%s", tip, "--"])).split("\n");
  const prefixed = subjects.filter((each) =>
    /^(?:feat|fix|chore|docs|ci|build|refactor|test)(?:\(.*\))?!?: /.test(each),
  );
  return prefixed.length * 2 > subjects.length
    ? `docs: ${subject.charAt(0).toLowerCase()}${subject.slice(1)}`
    : subject;
}

/** No webhook follows Slipway's own pushes, and they change what the repository's waiting proposals should hold. */
export function refreshOthers({ run, proposal: { repo } }: Job, name: string): Promise<void> {
  return run.step(`refresh-others-${name}`, async () => {
    const { store } = run.world;
    if (!store || !run.world.repository(repo).config.triggers.push) return;
    const input: Input = { kind: "webhook", by: { via: "timer", id: "follow-up" }, repo, trigger: { kind: "push" } };
    for (const { id, branch } of await store.runs({ repo, states: ["proposed", "awaiting_merge"] })) {
      const delivery = `after:${run.id}:${name}:${id}`;
      if (branch && id !== run.id)
        await store.receive(delivery, { id }, [newEvent(`input/${delivery}`, "input", input)]);
    }
  });
}
