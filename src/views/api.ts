import { bullets, escapeMarkdown } from "../base/markdown.ts";
import { english, type Speak } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";
import { hidesBreakingChange } from "../history/version.ts";
import { say } from "../messages/say.ts";
import type { Api, ApiBreak } from "../record/api.ts";
import { breaksIn } from "../record/breaks.ts";
import { taggedIn } from "../record/packages.ts";
import type { Bumped, Release } from "../record/release.ts";
import { changeLink, escapedBullets } from "./markdown.ts";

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
export function apiSummary({ removed, changed, added, unseen }: Api, speak: Speak = english): string {
  const counts = { removed: removed.length, changed: changed.length, added: added.length };
  return speak(
    Object.values(counts).some(Boolean)
      ? say("compared.counts", counts)
      : say("compared.same", { partly: unseen.length > 0 }),
  );
}

/** The findings in Markdown, for a proposal. */
export function describeApi(api: Api, release: Pick<Release, "webUrl">, speak: Speak): string {
  const breaks = [...api.removed, ...api.changed].sort((a, b) => Number(!!a.dismissed) - Number(!!b.dismissed));
  const isSpread = new Set(breaks.map(({ path }) => path)).size > 1;
  const line = (found: ApiBreak): string => {
    const { name, path, change, dismissed } = found;
    const what = escapeMarkdown(
      speak("how" in found ? found.how : say("compared.removed", { members: found.members.length })),
    );
    const place = {
      path: isSpread && path ? escapeMarkdown(path) : null,
      by: change ? changeLink(release, change) : null,
    };
    return speak(say("compared.break", { name: code(name), what, ...place, dismissed: !!dismissed }));
  };
  const more = breaks.length > BREAKS_LISTED ? [speak(say("word.more", { more: breaks.length - BREAKS_LISTED }))] : [];
  const added = api.added.map(({ name }) => code(name));
  return [
    apiSummary(api, speak),
    bullets([...breaks.slice(0, BREAKS_LISTED).map(line), ...more]),
    added.length > 0 && speak(say("compared.added", { names: listSome(added, NAMES_LISTED) })),
    api.unseen.length > 0 && `${speak(say("compared.unseen"))}\n${escapedBullets(api.unseen, speak)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A proposal's findings, and the two ways to answer them. */
export function apiPart(release: Release, speak: Speak, commands = { version: "make it", dismiss: "dismiss" }): string {
  if (!release.api || release.nothingToRelease) return "";
  const [first] = breaksIn(release.api);
  const major = majorOffer(release);
  const ways = [
    major && speak(say("compared.major", { command: code(`${commands.version} ${major}`) })),
    first && speak(say("compared.dismiss", { command: code(`${commands.dismiss} ${first.name}`) })),
  ];
  return [describeApi(release.api, release, speak), ways.filter(Boolean).join(" ")].filter(Boolean).join("\n\n");
}

/** The tag of the next major version, for the first package that breaks its API without being one. */
export function majorOffer(release: Release): string | null {
  if (release.cut?.kind === "hotfix") return null;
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
