import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { tailOf } from "./process.ts";
import { rootOf } from "./project.ts";
import { isPlainFile, openWorkspace } from "./setup/workspace.ts";
import { quote } from "./shell.ts";
import type { Sandbox } from "./types.ts";

export interface CopyCommand {
  dir: string;
  commit: string;
  /** The folder that the command runs in. The set-up runs at the root. */
  path: string;
  command: string;
  env: Record<string, string>;
  setup?: string;
  sandbox: Sandbox | null;
  signal: AbortSignal;
}

/** `content` is null for a file that was deleted. */
export interface ChangedFile {
  path: string;
  content: Buffer | null;
}

const TIMEOUT_MINUTES = 20;
const MAX_BYTES = 50 * 2 ** 20;
const FIX = "Mend version.command in .github/slipway.yml.";
// `npm version` and its like commit, and the commit is thrown away with the copy.
const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Slipway"],
    [`GIT_${role}_EMAIL`, "slipway@localhost"],
  ]),
);

/** Runs a repository's command on a temporary copy, and returns the files that it changed, ignored ones left out. */
export async function runOnCopy({
  dir,
  commit,
  path,
  command,
  env,
  setup,
  sandbox,
  signal,
}: CopyCommand): Promise<ChangedFile[]> {
  const workspace = await openWorkspace(await rootOf(dir), sandbox, signal);
  const { copy, outbox } = workspace;
  async function run(line: string, folder = "", isSetup = false): Promise<void> {
    const options = {
      cwd: join(copy, folder),
      env: { ...IDENTITY, ...env },
      timeoutMs: TIMEOUT_MINUTES * 60_000,
      isSetup,
    };
    const { exitCode, stopped, log } = await workspace.run(line, options);
    if (exitCode === 0) return;
    const ending =
      stopped === "timeout" ? `ran for more than ${TIMEOUT_MINUTES} minutes` : `exited with code ${exitCode}`;
    const fix = isSetup ? "Mend tests.setup in .github/slipway.yml." : FIX;
    throw new ReleaseError("command_failed", { problem: `\`${line}\` ${ending}.\n${tailOf(log)}`.trim(), fix });
  }
  try {
    await workspace.checkOut(commit);
    const [before, list] = [join(outbox, "before"), join(outbox, "changed")];
    if (setup) await run(setup, "", true);
    // From here on the copy's git configuration is the repository's to write, so git runs where its commands do.
    await run(`git add -A && git write-tree >${quote(before)}`);
    await run(command, path);
    await run(`git add -A && git diff-index --cached --name-only -z "$(cat ${quote(before)})" >${quote(list)}`);
    const budget = { bytes: MAX_BYTES };
    const changed: ChangedFile[] = [];
    for (const file of `${await readPlain(outbox, "changed", budget)}`.split("\0").filter(Boolean)) {
      changed.push({ path: file, content: await readPlain(copy, file, budget) });
    }
    return changed;
  } finally {
    await workspace.remove();
  }
}

async function readPlain(root: string, file: string, budget: { bytes: number }): Promise<Buffer | null> {
  const refuse = (problem: string): ReleaseError => new ReleaseError("command_failed", { problem, fix: FIX });
  if (file.split("/").some((part) => /^(\.{0,2}|\.git)$/i.test(part)))
    throw refuse(`The command named ${file}, which is outside the repository.`);
  const stats = await lstat(join(root, file)).catch(() => null);
  if (!stats) return null;
  if (!(await isPlainFile(join(root, file)))) throw refuse(`The command changed ${file}, which is not a regular file.`);
  budget.bytes -= stats.size;
  if (budget.bytes < 0) throw refuse(`The command changed more than ${MAX_BYTES / 2 ** 20} MB of files.`);
  return readFile(join(root, file));
}
