import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { ReleaseError } from "../base/errors.ts";
import { count, listSome } from "../base/text.ts";
import { readLog } from "../engine/stored-log.ts";
import { findRepo } from "../flows/talk/parse.ts";
import { parseTag } from "../history/tags.ts";
import type { Recording } from "../record/format.ts";
import { formatRecording } from "../record/format.ts";
import { splitRecording } from "../record/read.ts";
import { OPEN_STATES, STATES } from "../record/states.ts";
import { viewOf } from "../record/view.ts";
import { keyDistance, nearestKey, unknownRepo } from "../settings/nearest.ts";
import { readServiceSettings } from "../settings/service.ts";
import { openStore } from "../store/open.ts";
import type { RunRow, Store, StoredEvent } from "../store/types.ts";
import { auditOf } from "../views/audit.ts";
import { readNamed, requireFile } from "./files.ts";
import { columns, jsonText, printable } from "./terminal.ts";

async function withStore<T>(use: (store: Store) => Promise<T>, readOnly = true): Promise<T> {
  const store = await openStore({ ...readServiceSettings(process.env), readOnly });
  return use(store).finally(store.close);
}

export interface ListOptions {
  repo?: string;
  state?: string[];
  releases?: boolean;
  limit: number;
  json?: boolean;
}

export async function listRuns({ repo, state, releases, limit, json }: ListOptions): Promise<void> {
  const states = state?.flatMap((typed) => typed.split(",")).map(stateNamed);
  const runs = await withStore(async (store) => {
    const filter = { repo: repo && (await repoNamed(store, repo)), states, hasTag: releases, limit };
    const audited = [];
    for (const run of await store.runs(filter)) audited.push({ ...run, ...auditOf(await readLog(store, run.id)) });
    return audited;
  });
  const rows = runs.map(({ id, createdAt, state, repo, tag, approvals, override, freezeOverride }) => [
    ...[id, new Date(createdAt).toISOString().slice(0, 16).replace("T", " "), state, repo ?? "", tag ?? ""],
    approvals.length > 0
      ? `approved by ${approvals.map(({ id }) => id).join(" and ")}${override || freezeOverride ? ", with an override" : ""}`
      : "",
  ]);
  const none = repo || state || releases ? "No run matches." : "No runs yet.";
  process.stdout.write(`${json ? jsonText(runs) : printable(columns(rows)) || none}\n`);
}

function stateNamed(typed: string): string {
  const nearest = nearestKey(typed, STATES);
  const apart = keyDistance(typed, nearest);
  if (apart === 0) return nearest;
  throw new ReleaseError("bad_option", {
    problem: `"${typed}" is not a state.${apart <= typed.length / 3 ? ` The nearest is ${nearest}.` : ""}`,
    fix: `Choose among ${STATES.join(", ")}.`,
  });
}

/** A full name that has no runs is no mistake. */
async function repoNamed(store: Store, typed: string): Promise<string> {
  const known = await store.repos();
  const found = findRepo(typed, known) ?? (typed.includes("/") ? typed : null);
  if (found) return found;
  throw unknownRepo("The database has", typed, known);
}

/** A stored run by its id or its tag, or a recording by its path, in the format that it was written in. */
export async function loadRun(name: string, repo?: string): Promise<Recording<StoredEvent>> {
  const mayBeTag = parseTag(name) !== null && !/\.jsonl?$/.test(name);
  if (statSync(name, { throwIfNoEntry: false })?.isFile() || (/[./\\]/.test(name) && !mayBeTag))
    return splitRecording(name, readNamed(name));
  return withStore(async (store) => {
    const run = mayBeTag ? await runOfTag(store, name, repo && (await repoNamed(store, repo))) : name;
    const events = run ? await store.events(run) : [];
    if (run && events.length > 0) return { run, events };
    const fix = `List them with \`slipway runs${mayBeTag ? " --releases" : ""}\`.`;
    throw new ReleaseError("unknown_run", { problem: `There is no run ${mayBeTag ? "for " : ""}${name}.`, fix });
  });
}

/** The one that published it, or else the latest. */
async function runOfTag(store: Store, tag: string, repo: string | undefined): Promise<string | undefined> {
  const labelled = await store.runs({ repo, tag });
  const runs = labelled.length > 0 ? labelled : await withSecondTag(store, tag, repo);
  const repos = [...new Set(runs.map((run) => run.repo ?? ""))];
  if (repos.length < 2) return (runs.find(({ state }) => state === "published") ?? runs[0])?.id;
  throw new ReleaseError("ambiguous_run", {
    problem: `${listSome(repos, 5)} each have a run for ${tag}.`,
    fix: `Name one, as in --repo ${repos[0]}.`,
  });
}

/** A run is labelled with its first package's tag alone, so the others' are found only in its log. */
async function withSecondTag(store: Store, tag: string, repo: string | undefined): Promise<RunRow[]> {
  for (const run of await store.runs({ repo, states: ["published", ...OPEN_STATES], hasTag: true })) {
    const { proposal } = viewOf(await readLog(store, run.id));
    const packages = proposal && !proposal.withdrawal ? proposal.release.packages : [];
    if (packages.some((each) => each.tag === tag || each.version === tag)) return [run];
  }
  return [];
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
