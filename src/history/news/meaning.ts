import { git } from "../../base/git.ts";
import { say } from "../../messages/say.ts";
import type { Change, Fragment } from "../../record/release.ts";
import { bumpFor } from "../bump.ts";
import { isShipped } from "../insight.ts";
import { type Kind, kindOf, kindOfHeading } from "../kinds.ts";
import { parseTitle } from "../title.ts";
import { partsOf } from "./parts.ts";
import type { NewsType } from "./settings.ts";

/** `unlisted` is a fragment whose words the changelog will not show. */
type Stated = Kind | "unlisted";

const BY_BUMP = new Map<string, Kind>([
  ["major", "breaking"],
  ["minor", "added"],
  ["patch", "fixed"],
]);
const STRONGEST_FIRST = ["added", "removed", "deprecated", "security", "fixed", "changed"] as const;

/** What a type or a heading stands for. */
export function kindOfType(key: string, heading = key): Kind | null {
  if (/^(backwards?.?)?incompat/i.test(key) || /^backwards?.incompatible/i.test(heading)) return "breaking";
  if (/^(misc|trivial|contrib|process|packaging)/i.test(key)) return "chore";
  if (/^changes?$/i.test(key)) return "changed";
  return BY_BUMP.get(key.toLowerCase()) ?? kindOf(key) ?? kindOfHeading(heading);
}

/** The changes as their fragments describe them. A fragment belongs to the change that added it, or that it names. */
export async function describedBy(
  dir: string,
  fragments: Fragment[],
  types: NewsType[],
  changes: Change[],
): Promise<Change[]> {
  const stated = new Map<string | null, (Stated | null)[]>();
  for (const fragment of fragments) {
    const kinds = statedBy(fragment, types);
    for (const id of [fragment.change, ...fragment.issues.map((issue) => `#${issue}`)])
      stated.set(id, [...(stated.get(id) ?? []), ...kinds]);
  }
  // Where fragments have types, a guess from a title's wording must not call for a larger bump than they do.
  const isTyped = [...stated.values()].flat().some(Boolean);
  const raising = changes.filter((change) => isTyped && !stated.has(change.id) && bumpFor(change) === "minor");
  const guessed = await withoutPrefix(dir, raising);
  return changes.map((change) => {
    if (isShipped(change)) return change;
    const kinds = stated.get(change.id);
    return kinds ? restated(change, kinds) : guessed.has(change) ? { ...change, category: "changed" } : change;
  });
}

/** The changes whose commits do not say what kind they are, as `feat:` does. */
async function withoutPrefix(dir: string, changes: Change[]): Promise<Set<Change>> {
  if (changes.length === 0) return new Set();
  const input = `${changes.flatMap(({ commits }) => commits).join("\n")}\n`;
  const lines = (await git(dir, ["log", "--no-walk", "--stdin", "--format=%H %s"], { input })).split("\n");
  const prefixed = new Set(
    lines.filter((line) => parseTitle(line.replace(/^\S+/, "")).kind).map((line) => line.split(" ")[0]),
  );
  return new Set(changes.filter(({ commits }) => !commits.some((sha) => prefixed.has(sha))));
}

function statedBy({ kind, text }: Fragment, types: NewsType[]): (Stated | null)[] {
  const names = kind ? [kind] : partsOf(text).map(({ heading }) => heading);
  if (!text) return ["unlisted"];
  return names.flatMap((name): (Stated | null)[] => {
    const type = types.find(({ key }) => key === name);
    if (type?.shown === false) return ["unlisted"];
    const named = name ? kindOfType(name, type?.heading) : null;
    // The settings' own bump outranks what the name suggests.
    if (type?.bump === "major") return [named, "breaking"];
    if (type?.bump === "minor") return [named === "removed" || named === "deprecated" ? named : "added"];
    if (type?.bump === "patch") return [named === "fixed" || named === "security" ? named : "changed"];
    return [named];
  });
}

function restated(change: Change, kinds: (Stated | null)[]): Change {
  const category = STRONGEST_FIRST.find((each) => kinds.includes(each));
  // Most projects have no type for a breaking change, so the lack of one denies nothing.
  const breaking = change.breaking || kinds.includes("breaking");
  if (category || breaking) return { ...change, category: category ?? change.category, breaking, skipped: null };
  // A fragment of no known type says only that users should read about it.
  if (kinds.includes(null)) return { ...change, skipped: null };
  const quiet: Change = { ...change, category: change.category === "fixed" ? "fixed" : "changed" };
  const isUnlisted = kinds.every((kind) => kind === "unlisted");
  return { ...quiet, skipped: isUnlisted ? (change.skipped ?? say("skip.unlisted_fragment")) : null };
}
