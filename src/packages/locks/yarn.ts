// The yarn.lock of Yarn 2 and later. Yarn 1 does not list a workspace's members.
import { addTo } from "../../base/groups.ts";
import { entriesAt, foundAt, textAt, type Value } from "../document.ts";
import { parseYaml } from "../parsers.ts";
import type { LockEdits, NewRange, Splice } from "./types.ts";

interface Entry {
  /** Where it starts. The offsets in `body` count from here. */
  at: number;
  /** Every descriptor that resolves to it, such as `a@npm:^1.2.0, a@workspace:packages/a`. */
  key: string;
  body: Value;
}

export async function editYarnLock(text: string, ranges: NewRange[]): Promise<LockEdits> {
  if (!/^__metadata:/m.test(text)) return { splices: [], problem: null };
  const { entries, problem } = await entriesAround(text, new Set(ranges.map(({ name }) => name)));
  const members = new Map<string, Entry>();
  const resolved = new Map<string, Entry>();
  for (const entry of entries) {
    const folder = textAt(entry.body, "resolution")?.split("@workspace:")[1];
    if (folder === undefined) continue;
    members.set(folder, entry);
    for (const descriptor of entry.key.split(", ")) resolved.set(descriptor, entry);
  }

  const splices = new Map<number, Splice>();
  const fetched: NewRange[] = [];
  const successors = new Map<string, string[]>();
  for (const range of ranges) {
    const member = members.get(range.folder || ".");
    const isPeer = range.field === "peerDependencies";
    const [found] = member ? foundAt(member.body, isPeer ? "peerDependencies" : "dependencies", range.name) : [];
    if (!member || !found || found.value.replace(/^npm:/, "") !== range.from) continue;
    const next = found.value.slice(0, -range.from.length) + range.to;
    const descriptor = descriptorOf(range.name, found.value, resolved);
    if (!isPeer && !resolved.has(descriptor)) {
      fetched.push(range);
      continue;
    }
    splices.set(member.at + found.at, { at: member.at + found.at, value: found.value, text: next });
    if (!isPeer) addTo(successors, descriptor, descriptor.replace(range.from, range.to));
  }

  // Yarn drops a descriptor that nothing asks for, and an immutable install fails if it has to.
  const stillAsked = new Set(
    entries.flatMap(({ at, body }) =>
      entriesAt(body, "dependencies").flatMap(([name, { found }]) =>
        found && !splices.has(at + found.at) ? descriptorOf(name, found.value, resolved) : [],
      ),
    ),
  );
  for (const { at, key } of members.values()) {
    const descriptors = key
      .split(", ")
      .flatMap((old) => [...(successors.get(old) ?? [old]), ...(stillAsked.has(old) ? [old] : [])]);
    const next = [...new Set(descriptors)].sort().join(", ");
    const start = text.indexOf(key, at);
    if (next !== key) splices.set(start, { at: start, value: key, text: next });
  }
  return { splices: [...splices.values()], problem, fetched };
}

/** Before Yarn 4 a dependency leaves out the `npm:` that a key may have. */
const descriptorOf = (name: string, range: string, known: Map<string, Entry>): string =>
  known.has(`${name}@npm:${range}`) ? `${name}@npm:${range}` : `${name}@${range}`;

/** The members' entries, and those that ask for one of `names`. The rest of the file is not parsed. */
async function entriesAround(text: string, names: Set<string>): Promise<{ entries: Entry[]; problem: string | null }> {
  const entries: Entry[] = [];
  let problem: string | null = null;
  for (const { 0: source, index: at } of text.matchAll(/^[^\s#].*(\r?\n[ :].*)*/gm)) {
    const asksForOne = [...source.matchAll(/^ {4}"?([^\s":]+)/gm)].some(([, name = ""]) => names.has(name));
    if (!asksForOne && !source.includes("@workspace:")) continue;
    const parsed = await parseYaml(source);
    if (parsed.problem) problem ??= `not valid YAML (in the entry at line ${text.slice(0, at).split("\n").length})`;
    entries.push(...parsed.root.entries.map(([key, body]) => ({ at, key, body })));
  }
  return { entries, problem };
}
