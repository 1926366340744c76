import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const NONE = "0".repeat(40);

/** One hosted repository: its state, which tests may read and set, and what people can do to it. */
export function hostRepo({ name, source, root, url, emit }) {
  const dir = join(root, `${name}.git`);
  execFileSync("git", ["clone", "-q", "--bare", "--no-hardlinks", source.dir, dir]);
  source.git("remote", "add", "origin", dir);
  const identity = ["-c", "user.name=Test Merger", "-c", "user.email=merger@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: dir, encoding: "utf8", stdio: "pipe" }).trim();
  const readRefs = () =>
    new Map(
      git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags")
        .split("\n")
        .map((line) => line.split(" ")),
    );
  let refs = readRefs();
  let lastId = 1000;
  let lastTime = 0;
  // GitHub's times are in whole seconds, and people act more slowly than tests do.
  const now = () => {
    lastTime = Math.max(lastTime + 1000, Math.floor(Date.now() / 1000) * 1000);
    return new Date(lastTime).toISOString().replace(".000", "");
  };
  const pullAt = (number) => repo.pulls.find((each) => each.number === number);
  const followHead = ({ head }) => Object.assign(head, { sha: refs.get(`refs/heads/${head.ref}`) ?? head.sha });

  const repo = {
    name,
    dir,
    git,
    webUrl: `${url}/${name}`,
    serverUrl: url,
    nextId: () => ++lastId,
    /** Issues and pull requests share their numbers. */
    nextNumber: () => Math.max(100, ...[...repo.pulls, ...repo.issues].map(({ number }) => number)) + 1,
    permissions: { "test-approver": "admin", "test-writer": "write" },
    releases: [],
    latest: null,
    /** How many lists of releases miss one that was just created. */
    releaseListLag: 0,
    pulls: [],
    issues: [],
    comments: [],
    /** In the API's own shapes, each with a `head_sha`. */
    checkRuns: [],
    workflowRuns: [],
    statuses: [],
    jobLogs: {},
    /** Names of checks, by branch. */
    requiredByProtection: {},
    requiredByRuleset: {},
    /** GraphQL's pull requests, by commit. */
    associated: {},
    /** The issues that each pull request closed. */
    closes: {},
    /** Starts a workflow for a pushed tag. */
    startWorkflow(path, tag, more) {
      const id = repo.nextId();
      const head_sha = git("rev-parse", `${tag}^{commit}`);
      const run = { id, check_suite_id: id, run_attempt: 1, path, event: "push", head_branch: tag, head_sha, ...more };
      repo.workflowRuns.push(
        Object.assign(run, { status: "queued", conclusion: null, html_url: `${repo.webUrl}/actions/runs/${id}` }),
      );
      return run;
    },
    /** Ends it well, or else with the step that `failure` names and its log. */
    endWorkflow(run, failure) {
      const conclusion = failure ? "failure" : "success";
      const steps = [
        { name: "Set up job", conclusion: "success" },
        { name: failure?.step ?? "Run", conclusion },
      ];
      const job = {
        id: repo.nextId(),
        name: "publish",
        head_sha: run.head_sha,
        status: "completed",
        conclusion,
        steps,
      };
      repo.checkRuns = [
        ...repo.checkRuns.filter(({ check_suite }) => check_suite?.id !== run.id),
        { ...job, check_suite: { id: run.id } },
      ];
      repo.jobLogs[job.id] = failure?.log;
      Object.assign(run, { status: "completed", conclusion });
      return repo.announce("workflow_run", "test-writer", { action: "completed", workflow_run: { ...run } });
    },
    has: (ref) => readRefs().has(ref),
    announce: (event, login, payload) =>
      emit(event, { ...payload, repository: { full_name: name }, sender: { login } }),

    announcePushes(login) {
      const before = refs;
      refs = readRefs();
      const changed = [...new Set([...before.keys(), ...refs.keys()])].filter(
        (ref) => before.get(ref) !== refs.get(ref),
      );
      for (const pull of repo.pulls.filter(({ state }) => state === "open")) followHead(pull);
      const push = (ref) => ({
        ref,
        after: refs.get(ref) ?? NONE,
        created: !before.has(ref),
        deleted: !refs.has(ref),
        commits: [],
      });
      return Promise.all(changed.map((ref) => repo.announce("push", login, push(ref))));
    },
    /** A person pushes from the source repository. */
    push(...refspecs) {
      source.git("push", "-q", "origin", ...refspecs);
      return repo.announcePushes("test-writer");
    },
    protect(branch) {
      const refuse = `echo "error: GH006: Protected branch update failed for refs/heads/${branch}." >&2; exit 1`;
      const script = `#!/bin/sh\nif [ -n "$REMOTE_USER" ] && grep -q ' refs/heads/${branch}$'; then ${refuse}; fi\n`;
      writeFileSync(join(dir, "hooks/pre-receive"), script, { mode: 0o755 });
    },
    openPull({ head, base = "main", title, body = null, login = "test-writer", labels = [], draft = false, fork }) {
      const number = repo.nextNumber();
      const side = (ref) => ({ ref, sha: git("rev-parse", ref), repo: { id: 1 } });
      const pull = {
        number,
        title,
        body,
        state: "open",
        merged: false,
        merged_at: null,
        updated_at: now(),
        merge_commit_sha: "f".repeat(40),
      };
      Object.assign(pull, {
        draft,
        head: fork ?? side(head),
        base: side(base),
        user: { login },
        html_url: `${repo.webUrl}/pull/${number}`,
      });
      pull.labels = labels.map((label) => ({ name: label }));
      repo.pulls.push(pull);
      void repo.announcePull("opened", pull, login);
      return pull;
    },
    /** The source's HEAD becomes the head of a pull request from a fork, of which the repository has only this ref. */
    pushToFork(number) {
      source.git("push", "-qf", "origin", `HEAD:refs/pull/${number}/head`);
      const sha = source.git("rev-parse", "HEAD");
      const pull = pullAt(number);
      return pull ? repo.changePull(number, { head: { ...pull.head, sha } }, "synchronize", pull.user.login) : sha;
    },
    openFork(fields) {
      const sha = repo.pushToFork(repo.nextNumber());
      return repo.openPull({ ...fields, head: sha, fork: { ref: "in-a-fork", sha, repo: { id: 2 } } });
    },
    announcePull: (action, pull, login = "test-writer") =>
      repo.announce("pull_request", login, { action, number: pull.number, pull_request: structuredClone(pull) }),
    changePull(number, change, action, login) {
      const pull = Object.assign(pullAt(number), change, { updated_at: now() });
      if (action === "reopened") followHead(pull);
      return repo.announcePull(action, pull, login);
    },
    close: (number, login) => repo.changePull(number, { state: "closed" }, "closed", login),
    reopen: (number, login) => repo.changePull(number, { state: "open" }, "reopened", login),
    editPull: (number, body, login) => repo.changePull(number, { body }, "edited", login),
    /** GitHub sends the push and the closing in either order; here the push is first, which is the harder one. */
    async merge(number, login, method = "squash") {
      const pull = pullAt(number);
      const [base, head] = [pull.base.ref, pull.head.ref];
      const parents = ["-p", base, ...(method === "merge" ? ["-p", head] : [])];
      const sha = git(
        "commit-tree",
        git("merge-tree", "--write-tree", base, head),
        ...parents,
        "-m",
        `${pull.title} (#${number})`,
      );
      git("update-ref", `refs/heads/${base}`, sha);
      pull.head.sha = git("rev-parse", head);
      if (!repo.keepsBranches) git("update-ref", "-d", `refs/heads/${head}`);
      const merged_at = now();
      pull.updated_at = merged_at;
      Object.assign(pull, { state: "closed", merged: true, merged_at, merge_commit_sha: sha, merged_by: { login } });
      const asMerged = structuredClone(pull);
      await repo.announcePushes(login);
      await repo.announcePull("closed", asMerged, login);
      return sha;
    },
    addComment(issue, login, body) {
      const comment = { id: repo.nextId(), issue, body, user: { login }, author_association: "NONE" };
      repo.comments.push(comment);
      const sent = repo.announce("issue_comment", login, {
        action: "created",
        issue: { number: issue },
        comment: { ...comment },
      });
      return { comment, sent };
    },
    /** A person comments. Resolves with the webhook's answer. */
    say: (issue, login, body) => repo.addComment(issue, login, body).sent,
    /** What Slipway's comments on an issue say. */
    botComments: (issue) =>
      repo.comments.filter((each) => each.issue === issue && /bot/.test(each.user.login)).map(({ body }) => body),
    addRelease(fields) {
      const id = repo.nextId();
      const release = { id, draft: false, prerelease: false, body: null, ...fields };
      repo.releases.push(release);
      return Object.defineProperty(release, "html_url", {
        enumerable: true,
        get: () => `${repo.webUrl}/releases/tag/${release.draft ? `untagged-${id}` : release.tag_name}`,
      });
    },
  };
  return repo;
}
