// Reads git's objects. A release asks many small questions one after another, and to start git costs more than to
// answer one, so a process stays open for a moment in case there is another.
import { PassThrough } from "node:stream";
import { type GitResult, tryGit } from "./git.ts";

export interface GitObject {
  id: string;
  type: string;
  size: number;
  /** Empty where only a description was asked for. */
  bytes: Buffer;
}

export interface Answer {
  /** By the names that were asked for. One that the repository lacks is left out. */
  objects: Map<string, GitObject>;
  /** How git ended, if it did so before its last answer. A partial clone makes it give up at the first gap. */
  failure: GitResult | null;
}

type Mode = "--batch" | "--batch-check";
type Ask = (names: string[]) => Promise<Answer>;

interface Question extends Answer {
  /** Those that are still to be answered, the next one last. */
  open: string[];
  settle(answer: Answer | Promise<Answer>): void;
}

const LINGER_MS = 500;
const NEWLINE = 10;
const readers = new Map<string, Ask>();

/** A name is an id, or anything else that git can resolve, such as `COMMIT:PATH`. */
export const readObjects = (dir: string, names: string[]): Promise<Answer> => ask(dir, "--batch", names);

export const describeObjects = (dir: string, names: string[]): Promise<Answer> => ask(dir, "--batch-check", names);

async function ask(dir: string, mode: Mode, wanted: string[]): Promise<Answer> {
  const names = [...new Set(wanted)].filter((name) => !name.includes("\n"));
  if (names.length === 0) return { objects: new Map(), failure: null };
  const found = (await readers.get(`${mode} ${dir}`)?.(names))?.objects ?? new Map<string, GitObject>();
  // Only a new process can say that something is missing: the repository may have been replaced under an older one.
  const open = names.filter((name) => !found.has(name));
  if (open.length === 0) return { objects: found, failure: null };
  const { objects, failure } = await startReader(dir, mode)(open);
  return { objects: new Map([...found, ...objects]), failure };
}

function startReader(dir: string, mode: Mode): Ask {
  const [key, input, questions] = [`${mode} ${dir}`, new PassThrough(), [] as Question[]];
  let lingering: NodeJS.Timeout | undefined;
  const close = (): void => {
    if (readers.get(key) === reader) readers.delete(key);
    input.end();
  };
  const onOutput = splitter(mode, (object) => {
    const [question] = questions;
    const name = question?.open.pop();
    if (name !== undefined && object) question?.objects.set(name, object);
    if (question?.open.length === 0) questions.shift()?.settle(question);
    if (questions.length === 0) lingering = setTimeout(close, readers.get(key) === reader ? LINGER_MS : 0);
  });
  const ended = tryGit(dir, ["cat-file", mode], { input, onOutput });
  const abandon = (): void => {
    close();
    for (const { objects, settle } of questions.splice(0)) settle(ended.then((failure) => ({ objects, failure })));
  };
  ended.then(abandon, abandon);
  const reader: Ask = (names) =>
    new Promise((settle) => {
      clearTimeout(lingering);
      questions.push({ open: names.toReversed(), objects: new Map(), failure: null, settle });
      input.write(`${names.join("\n")}\n`);
    });
  readers.set(key, reader);
  return reader;
}

/** Takes git's output as it comes, and gives each object in it, or null for a name that is missing. */
function splitter(mode: Mode, take: (object: GitObject | null) => void): (chunk: Buffer) => void {
  let waiting: Buffer[] = [];
  // A large object is joined once, when all of it has come.
  let lacking = 0;
  return (chunk) => {
    waiting.push(chunk);
    lacking -= chunk.length;
    if (lacking > 0) return;
    const output = waiting.length > 1 ? Buffer.concat(waiting) : chunk;
    let at = 0;
    for (let start = output.indexOf(NEWLINE) + 1; start > 0; start = output.indexOf(NEWLINE, at) + 1) {
      const [, id, type = "", size] = /^([0-9a-f]+) (\w+) (\d+)\n$/.exec(output.toString("latin1", at, start)) ?? [];
      const end = id && mode === "--batch" ? start + Number(size) + 1 : start;
      lacking = end - output.length;
      if (lacking > 0) break;
      take(id ? { id, type, size: Number(size), bytes: output.subarray(start, end - 1) } : null);
      at = end;
    }
    waiting = at < output.length ? [output.subarray(at)] : [];
  };
}
