import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** Asks a process and all below it to end. A group of their own would do too, but SSH could then not ask at the terminal. */
export function endTree(pid: number): void {
  const children = childrenOf(pid);
  try {
    process.kill(pid);
  } catch {
    // It has ended by itself.
  }
  for (const child of children) endTree(child);
}

function childrenOf(pid: number): number[] {
  let listed: string;
  try {
    listed = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
  } catch {
    listed = spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).stdout ?? "";
  }
  return (listed.match(/\d+/g) ?? []).map(Number);
}
