import { escapeMarkdown } from "../base/markdown.ts";
import { english } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";
import { hidesBreakingChange } from "../history/version.ts";
import type { Api, ApiBreak } from "../record/api.ts";
import { breaksIn } from "../record/breaks.ts";
import { taggedIn } from "../record/packages.ts";
import type { Bumped, Release } from "../record/release.ts";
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

/** A proposal's findings, and the two ways to answer them. */
export function apiPart(release: Release, commands = { version: "make it", dismiss: "dismiss" }): string {
  if (!release.api || release.nothingToRelease) return "";
  const [first] = breaksIn(release.api);
  const major = majorOffer(release);
  const ways = [
    major && `If this breaks users, ask for the major: ${code(`${commands.version} ${major}`)}.`,
    first && `To set aside a finding that breaks nobody: ${code(`${commands.dismiss} ${first.name}`)}.`,
  ];
  return [describeApi(release.api, release), ways.filter(Boolean).join(" ")].filter(Boolean).join("\n\n");
}

/** The tag of the next major version, for the first package that breaks its API without being one. */
export function majorOffer(release: Release): string | null {
  const broken = new Set(breaksIn(release.api).map(({ path }) => path));
  const isBroken = ({ path, version }: Bumped): boolean =>
    broken.has(path) ||
    release.packages.some((each) => each.lockstep && each.version === version && broken.has(each.path));
  const { tag, version } =
    taggedIn(release).find(
      (each) =>
        isBroken(each) &&
        !(each.tagged || each.prerelease || each.backport || each.version.startsWith("0.")) &&
        hidesBreakingChange(each.previous?.version, each.version),
    ) ?? {};
  if (!tag || !version) return null;
  const major = version.replace(/\d+/g, (number, at) => (at === 0 ? String(Number(number) + 1) : "0"));
  return tag.replace(version, major);
}

export const withMembers = (members: string[]): string =>
  members.length > 0 ? `, with ${count(members.length, "member")}` : "";

// A quoted name can hold anything.
const code = (name: string): string => `\`${name.replace(/[`\s]+/g, " ")}\``;
