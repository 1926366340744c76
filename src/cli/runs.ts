import { createReadStream, existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { ReleaseError } from "../base/errors.ts";
import { count } from "../base/text.ts";
import type { Recording } from "../record/format.ts";
import { formatRecording } from "../record/format.ts";
import { splitRecording } from "../record/read.ts";
import { readServiceSettings } from "../settings/service.ts";
import { openStore } from "../store/open.ts";
import type { Store, StoredEvent } from "../store/types.ts";
import { readNamed, requireFile } from "./files.ts";
import { jsonText, printable } from "./terminal.ts";

async function withStore<T>(use: (store: Store) => Promise<T>, readOnly = true): Promise<T> {
  const store = await openStore({ ...readServiceSettings(process.env), readOnly });
  return use(store).finally(store.close);
}

export async function listRuns({ repo, limit, json }: { repo?: string; limit: number; json?: boolean }): Promise<void> {
  const runs = await withStore((store) => store.runs({ repo, limit }));
  const lines = runs.map(({ id, createdAt, state, repo, tag }) =>
    [id, new Date(createdAt).toISOString().slice(0, 16).replace("T", " "), state.padEnd(18), repo, tag]
      .join("  ")
      .trimEnd(),
  );
  process.stdout.write(`${json ? jsonText(runs) : printable(lines.join("\n")) || "No runs yet."}\n`);
}

/** A stored run by its id, or a recording by its path, in the format that it was written in. */
export async function loadRun(name: string): Promise<Recording<StoredEvent>> {
  if (existsSync(name) || /[./\\]/.test(name)) return splitRecording(name, readNamed(name));
  const events = await withStore((store) => store.events(name));
  if (events.length > 0) return { run: name, events };
  throw new ReleaseError("unknown_run", { problem: `There is no run ${name}.`, fix: "List them with `slipway runs`." });
}

export async function exportRuns(id?: string): Promise<void> {
  if (id) return void process.stdout.write(formatRecording(await loadRun(id)));
  await withStore((store) =>
    pipeline(
      async function* () {
        for await (const line of store.dump()) yield `${line}\n`;
      },
      process.stdout,
      { end: false },
    ),
  );
}

export async function importRuns(file: string): Promise<void> {
  if (file !== "-") requireFile(file, "read");
  // Made only when it is read: a line reader drops the lines that come before then.
  async function* lines(): AsyncGenerator<string> {
    yield* createInterface({
      input: file === "-" ? process.stdin : createReadStream(file),
      crlfDelay: Number.POSITIVE_INFINITY,
    });
  }
  const { runs, events } = await withStore((store) => store.restore(lines()), false);
  process.stdout.write(`Imported ${count(runs, "run")} with ${count(events, "event")}.\n`);
}
