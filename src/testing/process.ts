import { open, rm } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { redact } from "../base/secrets.ts";

export interface Finished {
  exitCode: number;
  /** Why Slipway stopped it, if it did. */
  stopped: "timeout" | "output" | null;
  /** The head and tail of what it printed. */
  log: string;
}

export type Run = (line: string) => Promise<Finished>;

interface Launch {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Receives all output, so that none is held in memory. */
  outputFile: string;
  timeoutMs: number;
  signal: AbortSignal;
}

const [HEAD_BYTES, TAIL_BYTES] = [20_000, 80_000];
const MAX_OUTPUT_BYTES = 2 ** 30;
// Standard input closes when Slipway dies, however it dies, and the watcher then kills the process group.
const WATCHED = 'exec 3<&0 </dev/null; ( (read _ <&3; kill -9 0) & ); exec "$@" 3<&-';

/** Runs a command as a process group of its own, none of which outlives the call. */
export async function runProcess({ argv, cwd, env, outputFile, timeoutMs, signal }: Launch): Promise<Finished> {
  await rm(outputFile, { force: true });
  const output = await open(outputFile, "a+");
  try {
    signal.throwIfAborted();
    const script = `exec >>"$0" 2>&1; ${WATCHED}`;
    const options = { cwd, env, extendEnv: false, detached: true, reject: false } as const;
    const child = execa("/bin/sh", ["-c", script, outputFile, ...argv], {
      ...options,
      stdio: ["pipe", "ignore", "ignore"],
    });
    let stopped: Finished["stopped"] = null;
    const kill = (): void => killGroup(child.pid);
    const stop = (why: Finished["stopped"]): void => {
      stopped ??= why;
      kill();
    };
    const timer = setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1), "timeout");
    const gauge = setInterval(async () => (await output.stat()).size > MAX_OUTPUT_BYTES && stop("output"), 500);
    signal.addEventListener("abort", kill);
    const { exitCode, shortMessage } = await child;
    kill();
    clearTimeout(timer);
    clearInterval(gauge);
    signal.removeEventListener("abort", kill);
    signal.throwIfAborted();

    const { size } = await output.stat();
    const read = async (position: number, length: number): Promise<string> =>
      (await output.read(Buffer.alloc(length), 0, length, position)).buffer.toString();
    const cut = size - HEAD_BYTES - TAIL_BYTES;
    const text =
      cut > 0
        ? `${await read(0, HEAD_BYTES)}\n[… ${cut} bytes cut …]\n${await read(size - TAIL_BYTES, TAIL_BYTES)}`
        : await read(0, size);
    // Control characters take six bytes each in the event log.
    const log = redact(stripVTControlCharacters(text).replace(/(?![\t\n])\p{Cc}/gu, ""));
    return { exitCode: exitCode ?? 137, stopped, log: child.pid ? log : (shortMessage?.split("\n").at(-1) ?? "") };
  } finally {
    await output.close();
  }
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}

export const tailOf = (log: string, length = 1500): string =>
  log.trim().length > length
    ? `…${log
        .trim()
        .slice(-length)
        .replace(/^[\udc00-\udfff]/, "")}`
    : log.trim();
