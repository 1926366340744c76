import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onCleanup } from "./cleanup.ts";

export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "slipway-test-")));
  onCleanup(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  return dir;
}

/** Writes files under `dir`; `null` deletes one. */
export function writeFiles(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(dir, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file);
    else writeFileSync(file, content);
  }
}

/** A real repository on `main`, whose clock moves a minute with each git command. */
export function createRepo(dir = tempDir()) {
  const repo = openRepo(dir, Date.UTC(2026, 0, 1) / 1000, 0);
  repo.git("init", "-q", "-b", "main");
  return repo;
}

// Git would otherwise start one more process after every commit.
const CONFIG = ["user.name=Test Author", "user.email=author@example.com", "maintenance.auto=false"].flatMap(
  (setting) => ["-c", setting],
);

function openRepo(dir, clock, count) {
  const git = (...args) => {
    clock += 60;
    const env = { ...process.env, GIT_AUTHOR_DATE: `${clock} +0000`, GIT_COMMITTER_DATE: `${clock} +0000` };
    return execFileSync("git", [...CONFIG, ...args], { cwd: dir, env, encoding: "utf8", stdio: "pipe" }).trim();
  };
  return {
    dir,
    git,
    /** Commits `files`, or else one new source file, and returns the SHA. */
    commit(message, files, ...flags) {
      count += 1;
      writeFiles(dir, files ?? { [`src/file-${count}.js`]: `export const value = ${count};\n` });
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", message, ...flags);
      return git("rev-parse", "HEAD");
    },
    tag: (name) => git("tag", name),
    /** The same repository, clock included, in a new folder. */
    copy() {
      const to = tempDir();
      cpSync(dir, to, { recursive: true, filter: (path) => !/\.git\/hooks\/.*\.sample$/.test(path) });
      return openRepo(to, clock, count);
    },
  };
}
