// A label counts only as a whole: `docs-needed` is no documentation, and `non-release-blocker` skips nothing.

import { setOf } from "../base/text.ts";
import { type Kind, kindOf } from "./kinds.ts";

/** What stands before the kind in `type: bug`, `kind/feature` or `C-bug`. */
const GROUPS = setOf("type kind category c t pr tag is changelog release note notes semver impact");
const FILLERS = setOf("change changes request only update updates api");

const REFUSALS = setOf("skip no not none ignore ignored exclude excluded omit hide without don dont");
const DOCUMENTS = setOf("changelog log notes note news releasenotes relnotes");
const JOINERS = setOf("release change for from in on the do t pr type entry needed required include list mention add");

const wordsOf = (label: string): string[] =>
  label
    .toLowerCase()
    .replace(/(?<![a-z]):\w+:/g, "")
    .match(/[a-z0-9]+/g) ?? [];

export function kindOfLabel(label: string): Kind | null {
  const words = wordsOf(label);
  if (words.join(" ") === "semver major") return "breaking";
  const start = words.findIndex((word) => !GROUPS.has(word));
  const kinds = words.slice(start).flatMap((word) => (FILLERS.has(word) ? [] : [kindOf(word)]));
  // As in `bug fix`, `new feature` or `security fix`.
  return kinds.includes(null) ? null : (kinds.find((kind) => kind === "breaking") ?? kinds[0] ?? null);
}

/** Whether a label, or a marker such as `[skip changelog]`, asks for no entry. */
export function asksForNoEntry(label: string): boolean {
  const words = wordsOf(label).filter((word) => !JOINERS.has(word));
  const rest = words.filter((word) => !REFUSALS.has(word));
  // `ignore-for-release` is GitHub's own example. `skip-release` only puts a release off.
  const isNamed = rest.length > 0 || /^(ignore|exclude).(for|from).release$/i.test(label);
  return isNamed && rest.length < words.length && rest.every((word) => DOCUMENTS.has(word));
}
