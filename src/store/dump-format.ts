import { z } from "zod";
import { ReleaseError } from "../base/errors.ts";

// A dump is this line, then {"table": …, "row": …} for every row, then {"end": <the number of rows>}.
// Its version is the newest format among its events.
export const HEADER = { format: "slipway-dump", version: 2 };
const OPENING = `{"format":"${HEADER.format}"`;

const text = z.string().refine((value) => !value.includes("\0"), "holds a NUL character");
const json = text.refine((value) => parseJson(value) !== undefined, "is not JSON");
const quoted = text.refine((value) => typeof parseJson(value) === "string", "is not a JSON string");
const counter = z.int32().nonnegative();
const time = z.number();
const label = text.nullable();

/** Every table, in the order of a dump, with the columns that it is read in order of. */
export const TABLES = {
  runs: {
    order: ["position"],
    row: z.object({
      ...{ id: text, state: text, repo: label, branch: label, tag: label, commit: label, thread: label },
      ...{ pr: counter.nullable(), created_at: time, updated_at: time, last_seq: counter, shown_seq: counter },
      ...{ epoch: counter, take_token: label, due_at: time.nullable(), woken_seq: counter, later_at: time.nullable() },
    }),
  },
  events: {
    order: ["run_id", "seq"],
    row: z.object({
      ...{ run_id: text, seq: counter.positive(), key: quoted, type: text, data: json, at: time },
      format: counter.positive().default(1),
    }),
  },
  deliveries: { order: ["id"], row: z.object({ id: text, run_id: text, token: text, at: time }) },
  publishes: { order: ["repo"], row: z.object({ repo: text, run_id: text }) },
  marks: { order: ["mark"], row: z.object({ mark: text }) },
  rules: {
    order: ["id"],
    row: z.object({
      ...{ id: counter, source: text, repo: text, text: quoted, by: text },
      ...{ at: time, expires_at: time.nullable(), forget_token: label },
    }),
  },
  flakes: { order: ["repo", "test_hash", "commit"], row: z.object({ repo: text, test_hash: text, commit: text }) },
  spend: { order: ["token"], row: z.object({ token: text, usd: z.number(), at: time }) },
};

export type Table = keyof typeof TABLES;
export type Entry = { [T in Table]: { table: T; row: z.infer<(typeof TABLES)[T]["row"]> } }[Table];

export const badDump = (fault: string): ReleaseError =>
  new ReleaseError("bad_dump", {
    problem: `Nothing was imported: ${fault}.`,
    fix: "Make the file again with `slipway runs export`.",
  });

/** The rows of a dump. It throws at a line that is wrong, and at the end if lines are missing. */
export async function* parseDump(lines: AsyncIterable<string> | Iterable<string>): AsyncGenerator<Entry> {
  let number = 0;
  let rows: number | null = null;
  let ended = false;
  let broken: number | null = null;
  for await (const line of lines) {
    number++;
    const content = line.trim();
    if (!content) continue;
    if (broken !== null) throw badDump(`line ${broken} is not a row`);
    const value = parseJson(content);
    const isOurs = rows !== null || content.startsWith(OPENING.slice(0, content.length));
    // Only a line after this one tells damage from a cut.
    if (value === undefined && isOurs && !ended) {
      broken = number;
      continue;
    }
    const { format, version, table, row, end } = Object(value) as Record<string, unknown>;
    if (rows === null) {
      checkHeader(format, version);
      rows = 0;
    } else if (ended) throw badDump(`line ${number} comes after the end of the dump`);
    else if (end !== undefined) {
      if (end !== rows) throw badDump(`the dump had ${end} rows, and the file has ${rows}`);
      ended = true;
    } else {
      if (typeof table !== "string" || !Object.hasOwn(TABLES, table)) throw badDump(`line ${number} is not a row`);
      const { data, error } = TABLES[table as Table].row.safeParse(row);
      if (error)
        throw badDump(
          `line ${number} has a wrong ${error.issues[0]?.path[0]?.toString() ?? "row"} (${error.issues[0]?.message})`,
        );
      rows++;
      yield { table, row: data } as Entry;
    }
  }
  if (broken !== null) throw badDump(`the file is cut short, in line ${broken}`);
  if (!ended) throw badDump(rows === null ? "the file is empty" : "the file is cut short");
}

function checkHeader(format: unknown, version: unknown): void {
  if (format !== HEADER.format || typeof version !== "number") throw badDump("the file is not a Slipway dump");
  if (version <= HEADER.version) return;
  throw new ReleaseError("dump_too_new", {
    problem: `A newer Slipway wrote this dump: its format is version ${version}, and this release knows ${HEADER.version}.`,
    fix: "Upgrade Slipway, and import it again.",
  });
}

function parseJson(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}
