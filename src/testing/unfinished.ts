// Names the tests that were running when time ran out. A runner that is killed writes no report.

import { randomUUID } from "node:crypto";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { clip } from "../base/text.ts";
import { isPlainFile } from "./setup/workspace.ts";
import { quote } from "./shell.ts";

// Node's own reporters say nothing of a test until it ends. A third reporter passes Node's limit on listeners.
const REPORTER = `import events from "node:events";
import { appendFileSync } from "node:fs";
events.defaultMaxListeners += 10;
const SIGNS = { "test:dequeue": "+", "test:complete": "-", "test:pass": "-", "test:fail": "-" };
export default async function* (source) {
  for await (const { type, data } of source) {
    if (!SIGNS[type]) continue;
    const place = data.file && !data.file.endsWith(data.name) ? " (" + data.file + ")" : "";
    const name = (data.name + place).replaceAll("\\n", " ");
    try { appendFileSync(new URL(import.meta.url + ".log"), SIGNS[type] + name + "\\n"); } catch {}
  }
}`;
const MAX_JOURNAL_BYTES = 32 * 2 ** 20;

export interface Journal {
  /** The arguments that make `node --test` keep it. */
  args: string;
  /** The tests that began and did not end, innermost first. A file stands for a test that never yields. */
  unfinished(): Promise<string[]>;
}

export async function openJournal(outbox: string): Promise<Journal> {
  const reporter = join(outbox, `${randomUUID()}.mjs`);
  const file = `${reporter}.log`;
  await writeFile(reporter, REPORTER, { flag: "wx" });
  return {
    args: ` --test-reporter=${quote(reporter)} --test-reporter-destination=stdout`,
    async unfinished() {
      if (!(await isPlainFile(file)) || (await stat(file)).size > MAX_JOURNAL_BYTES) return [];
      const running = new Set<string>();
      for (const line of (await readFile(file, "utf8")).split("\n")) {
        if (line.startsWith("+")) running.add(line.slice(1));
        else running.delete(line.slice(1));
      }
      const latest = [...running].reverse().slice(0, 20);
      // Newer versions of Node name a file by its relative path.
      const holds = (inner: string, name: string): boolean =>
        inner.endsWith(`(${name})`) || inner.endsWith(`/${name})`);
      return latest.filter((name) => !latest.some((inner) => holds(inner, name)));
    },
  };
}

/** What the output of Go, Cargo and pytest shows to be still running. */
export function unfinishedIn(log: string): string[] {
  const running = new Set<string>();
  for (const line of log.split("\n").map((line) => clip(line, 1000))) {
    const [, action, test] = /"Action":"(run|cont|pause|pass|fail|skip)".*?"Test":"([^"]+)"/.exec(line) ?? [];
    if (test && (action === "run" || action === "cont")) running.add(test);
    else if (test) running.delete(test);
    const [, name, state] = /^test (\S+) (has been running|\.\.\.$|\.\.\. )/.exec(line.trimEnd()) ?? [];
    if (name && state !== "... ") running.add(name);
    else if (name) running.delete(name);
  }
  // pytest ends a file's line only when the file is done.
  const open = /^(\S+\.py(?:::\S+)?) [.sxXFE]*$/.exec(log.slice(log.lastIndexOf("\n") + 1).slice(0, 1000))?.[1];
  return open ? [open] : [...running].reverse();
}
