import { escapeMarkdown } from "../../base/markdown.ts";
import { say, says } from "../../messages/say.ts";
import type { PackageRelease } from "../../record/packages.ts";
import type { ChangelogEntry } from "../types.ts";

const FEW = 2;
const INTERNAL = (["build", "refactoring", "style", "documentation", "chore", "tooling", "tests", "CI"] as const).map(
  (kind) => `skip.${kind}` as const,
);

/** What a section says when no change concerns users: the dependencies that moved, or else the work that was done. */
export function stopgapsFor({ updates, changes }: PackageRelease): ChangelogEntry[] {
  if (updates.length > 0)
    return updates.map((update) => ({ category: "changed", markdown: say("changelog.update", update).en }));
  // Here a person or a writer has left them out.
  if (changes.some(({ skipped }) => !skipped)) return [];
  const dependencies = changes.filter(({ skipped }) => says(skipped, "skip.dependencies"));
  if (dependencies.length > FEW) return [{ category: "changed", markdown: say("changelog.updates").en }];
  const work = changes.filter(({ skipped }) => says(skipped, ...INTERNAL));
  return (dependencies.length > 0 ? dependencies : work).map(({ title, pr, category }) => ({
    category,
    markdown: escapeMarkdown(title) + (pr === null ? "" : ` (#${pr})`),
  }));
}
