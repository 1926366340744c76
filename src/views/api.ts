import { escapeMarkdown } from "../base/markdown.ts";
import { english } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";
import type { Api, ApiBreak } from "../record/api.ts";
import type { Release } from "../record/release.ts";
import { bullets, changeLink, escapedBullets } from "./markdown.ts";

const BREAKS_LISTED = 20;
const NAMES_LISTED = 8;

/** What `slipway api --json` prints, and `prepare --json` has as `api`. */
export function apiJson({ removed, changed, added, unseen }: Api): Record<keyof Api, unknown[]> {
  const common = ({ name, file, change, dismissed }: ApiBreak): object => ({
    ...{ name, file, change },
    ...(dismissed && { dismissed }),
  });
  return {
    removed: removed.map((found) => ({ ...common(found), members: found.members })),
    changed: changed.map((found) => ({ ...common(found), how: english(found.how) })),
    added: added.map(({ name, file }) => ({ name, file })),
    unseen: unseen.map(english),
  };
}

/** Such as "2 removed, 1 changed, 3 added." */
export function apiSummary(api: Api): string {
  const kinds = (["removed", "changed", "added"] as const).filter((kind) => api[kind].length > 0);
  if (kinds.length > 0) return `${kinds.map((kind) => `${api[kind].length} ${kind}`).join(", ")}.`;
  return api.unseen.length > 0 ? "No change in what could be seen." : "No name or parameter has changed.";
}

/** The findings in Markdown, for a proposal. */
export function describeApi(api: Api, release: Pick<Release, "webUrl">): string {
  const breaks = [...api.removed, ...api.changed].sort((a, b) => Number(!!a.dismissed) - Number(!!b.dismissed));
  const isSpread = new Set(breaks.map(({ path }) => path)).size > 1;
  const line = (found: ApiBreak): string => {
    const { name, path, change, dismissed } = found;
    const what = "how" in found ? escapeMarkdown(english(found.how)) : `is removed${withMembers(found.members)}`;
    const by = change ? changeLink(release, change) : "by no change of this release";
    return `${code(name)}${isSpread && path ? ` in ${escapeMarkdown(path)}` : ""} ${what} (${by}${dismissed ? ", dismissed" : ""})`;
  };
  const more = breaks.length > BREAKS_LISTED ? [`and ${breaks.length - BREAKS_LISTED} more`] : [];
  const added = api.added.map(({ name }) => code(name));
  return [
    apiSummary(api),
    bullets([...breaks.slice(0, BREAKS_LISTED).map(line), ...more]),
    added.length > 0 && `Added: ${listSome(added, NAMES_LISTED)}.`,
    api.unseen.length > 0 && `Not compared:\n${escapedBullets(api.unseen)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const withMembers = (members: string[]): string =>
  members.length > 0 ? `, with ${count(members.length, "member")}` : "";

// A quoted name can hold anything.
const code = (name: string): string => `\`${name.replace(/[`\s]+/g, " ")}\``;
