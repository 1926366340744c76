// The repository on the fake GitHub: its git, its CI, and the webhooks that it has yet to send.

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { startGitHub } from "../fakes/github.ts";
import { createRepo, tempDir, writeFiles } from "../helpers/repo.ts";

export const [APPROVER, WRITER] = ["test-approver", "test-writer"];
export const BRANCHES = ["main", "maintenance"] as const;
export const FIRST_TAG = "v2.2.1";

export interface Webhook {
  id: string;
  name: string;
  payload: { ref?: string };
}

export type Site = Awaited<ReturnType<typeof openSite>>;
export type Remote = ReturnType<typeof openRemote>;

const WORKFLOW = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n";

/** What all the sequences of one process share. */
export async function openSite() {
  const template = createRepo();
  template.commit("chore: release 2.2.1", {
    "package.json": `${JSON.stringify({ name: "widgets", version: "2.2.1" }, null, 2)}\n`,
    "CHANGELOG.md": "# Changelog\n\n## [2.2.1] - 2026-01-01\n\n### Fixed\n\n- Keep the order of rows\n",
    ".github/workflows/ci.yml": WORKFLOW,
  });
  template.tag(FIRST_TAG);
  template.git("checkout", "-q", "-b", "maintenance");
  template.commit("fix: keep leading zeros");
  template.git("checkout", "-q", "main");
  template.commit("feat: import CSV files");
  template.git("repack", "-adq");
  const dir = tempDir();
  // Git would start one more process after each fetch and push, and copy its sample hooks into each clone.
  writeFiles(dir, { gitconfig: "[maintenance]\nauto=false\n[receive]\nautogc=false\n[init]\ntemplateDir=\n" });
  process.env.GIT_CONFIG_GLOBAL = join(dir, "gitconfig");
  return { github: await startGitHub(), template, dir, hosted: 0, files: new Map<string, string>() };
}

export function openRemote(site: Site) {
  const { github, template } = site;
  const outbox: Webhook[] = [];
  github.calls.length = 0;
  github.emit = async (name, payload) => void outbox.push({ id: randomUUID(), name, payload });
  // People commit straight to the hosted repository, so the template needs no remote.
  const hosted = github.host(`acme/widgets${++site.hosted}`, { dir: template.dir, git() {} });
  const git = (...args: string[]): string => hosted.git(...args);
  hosted.requiredByProtection = Object.fromEntries(BRANCHES.map((branch) => [branch, ["test"]]));
  hosted.addRelease({ tag_name: FIRST_TAG, body: "The first." });
  hosted.latest = FIRST_TAG;

  const lastCheck = (commit: string) => hosted.checkRuns.findLast(({ head_sha }) => head_sha === commit);

  const remote = {
    hosted,
    git,
    outbox,
    /** What each branch and each tag names, as of the last `sync`. */
    branches: new Map<string, string>(),
    tags: new Map<string, string>(),
    /** Notices pushes, as GitHub does: it sends their webhooks, and CI passes. False if there was none. */
    sync(login: string): boolean {
      const now = { branches: refsIn(hosted.dir, "refs/heads/"), tags: refsIn(hosted.dir, "refs/tags/") };
      if (isDeepStrictEqual(now, { branches: remote.branches, tags: remote.tags })) return false;
      Object.assign(remote, now);
      void hosted.announcePushes(login);
      for (const commit of now.branches.values()) if (!lastCheck(commit)) remote.check(commit, "success");
      return true;
    },
    isRed: (commit: string): boolean => lastCheck(commit)?.conclusion === "failure",
    /** The required check ends, or ends again. */
    check(head_sha: string, conclusion: "success" | "failure"): void {
      const again = lastCheck(head_sha);
      const id = hosted.nextId();
      const check_run = { id, name: "test", head_sha, status: "completed", conclusion, html_url: hosted.webUrl };
      hosted.checkRuns.push({ ...check_run, app: { id: 1, slug: "test-ci" } });
      if (again) void hosted.announce("check_run", "test-ci", { action: "completed", check_run });
    },
    /** A file at a branch, a tag or a commit. */
    read(at: string, path: string): string {
      const name = `${remote.branches.get(at) ?? remote.tags.get(at) ?? at}:${path}`;
      if (!site.files.has(name)) site.files.set(name, `${git("show", name)}\n`);
      return site.files.get(name);
    },
    /** A person commits these files to a branch. */
    commit(branch: string, message: string, files: Record<string, string>): void {
      const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
      const input = [
        `commit refs/heads/${branch}\ncommitter Test Author <author@example.com> now\n${data(message)}`,
        `from ${remote.branches.get(branch)}\n`,
        ...Object.entries(files).map(([path, text]) => `M 644 inline ${path}\n${data(text)}`),
      ].join("");
      execFileSync("git", ["fast-import", "--quiet", "--date-format=now"], { cwd: hosted.dir, input });
      remote.sync(WRITER);
    },
    close: (): void => rmSync(hosted.dir, { recursive: true, force: true }),
  };
  remote.sync(WRITER);
  return remote;
}

/** Read from their files: this is asked after every turn, and starting git is most of what a sequence costs. */
function refsIn(dir: string, folder: string): Map<string, string> {
  const packed = readFileSync(join(dir, "packed-refs"), "utf8")
    .split("\n")
    .map((line) => line.split(` ${folder}`).reverse())
    .filter((parts) => parts.length === 2);
  const loose = readdirSync(join(dir, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((file) => [relative(join(dir, folder), file), readFileSync(file, "utf8").trim()]);
  return new Map([...packed, ...loose]);
}
