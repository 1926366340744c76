// bun.lock repeats the version and the ranges of each member. The root has only its ranges there.
import { entriesAt, foundAt, textAt, type Value } from "../document.ts";
import { parseJsonc } from "../parsers.ts";
import type { LockEdits, NewRange, NewVersion, Splice } from "./types.ts";

export async function editBunLock(text: string, versions: NewVersion[], ranges: NewRange[]): Promise<LockEdits> {
  const { root, problem } = await parseJsonc(text);
  const members = new Map(entriesAt(root, "workspaces"));
  // Each package is a list that opens with what it resolves to, such as `a@workspace:p/a`.
  const packages = entriesAt(root, "packages");
  const resolved = new Map(packages.toReversed().map(([key, item]) => [key, textAt(item)]));
  // The first version of the format repeats a member's ranges in that list.
  const repeated = new Map(packages.filter(([, { entries }]) => entries.length > 0));
  const splicesIn = (from: Value | undefined, keys: string[], text: string): Splice[] =>
    from ? foundAt(from, ...keys).map((found) => ({ ...found, text })) : [];

  const splices = versions.flatMap(({ folder, to }) => splicesIn(members.get(folder), ["version"], to));
  const fetched: NewRange[] = [];
  for (const range of ranges.filter(({ folder }) => members.has(folder))) {
    const { dependent, folder, field, name, isInstalled, to } = range;
    const source = resolved.get(`${dependent}/${name}`) ?? resolved.get(name);
    if (isInstalled && source && !source.includes("@workspace:")) fetched.push(range);
    else
      for (const place of [members.get(folder), folder && dependent ? repeated.get(dependent) : undefined])
        splices.push(...splicesIn(place, [field, name], to));
  }
  return { splices, problem, fetched };
}
