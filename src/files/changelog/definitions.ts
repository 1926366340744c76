import { pageSince } from "../../history/hosts.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { isComparison, linkLike, movedOn, releaseUrl, swapVersion } from "./links.ts";
import { DEFINITION, LONGEST_HEADING, type Outline } from "./outline.ts";
import { compare, type Released, type Section } from "./sections.ts";
import type { Pending } from "./unreleased.ts";

interface Definition {
  line: number;
  label: string;
  url: string;
}

interface NewDefinitions {
  /** Definitions that end the new section. */
  own: string[];
  /** New lines for the footer, by the line that they go before. */
  inserted: Map<number, string[]>;
  /** Null takes a line out. */
  replaced: Map<number, string | null>;
}

/** The link of a pending heading that is gone gives its place to the new release's. `opening` is the new headings. */
export function planDefinitions(
  outline: Outline,
  sections: Section[],
  nearest: Released[],
  pending: Pending | null,
  release: PackageRelease,
  opening: string,
): NewDefinitions {
  const plan = defineRelease(outline, sections, nearest, release, opening);
  if (!pending?.becomesRelease || pending.keepsLink) return plan;
  const stale = definitionFor(pending.section.heading.title, definitionsOf(outline));
  if (!stale || swapVersion(stale.label, release.version, "") !== stale.label) return plan;
  const [line = null] = [...plan.own, ...[...plan.inserted.values()].flat()];
  return { own: [], inserted: new Map(), replaced: plan.replaced.set(stale.line, line) };
}

/** Defines the new heading's link where and as its neighbours do, and moves the Unreleased link on. */
function defineRelease(
  outline: Outline,
  sections: Section[],
  nearest: Released[],
  release: PackageRelease,
  opening: string,
): NewDefinitions {
  const plan: NewDefinitions = { own: [], inserted: new Map(), replaced: new Map() };
  const definitions = definitionsOf(outline);
  const definitionOf = ({ heading }: Section): Definition | undefined => definitionFor(heading.title, definitions);
  const label = sections.find(({ version }) => !version);
  const unreleased = (label && definitionOf(label)) ?? definitions.get("unreleased");
  if (unreleased) plan.replaced.set(unreleased.line, movedOn(outline.lines[unreleased.line] ?? "", release));

  const defined = nearest.slice(0, 20).flatMap((section) => {
    const definition = definitionOf(section) ?? definitions.get(section.version);
    return definition ? [{ section, ...definition }] : [];
  });
  const [like, next] = defined;
  // A version that had its heading before its release may have its link too.
  const early = definitions.get(
    (like ? swapVersion(like.label, like.section.version, release.version) : release.version).toLowerCase(),
  );
  if (early)
    plan.replaced.set(
      early.line,
      outline.lines[early.line]?.replace(/(?<=\.\.)(HEAD|main|master)$/, () => release.tag) ?? "",
    );
  if (early) return plan;
  const base = release.webUrl ?? /^(.+?)(?:\/-|\/branches)?\/(compare|commits|tree)\//.exec(unreleased?.url ?? "")?.[1];
  if (!like) {
    const isWanted = (label: string): boolean => opening.replace(/\[[^\]]*\]\(/g, "").includes(`[${label}]`);
    if (nearest.length > 0 || !base || !isWanted(release.version) || outline.syntax !== "markdown") return plan;
    const line = `[${release.version}]: ${releaseUrl(base, release)}`;
    if (unreleased) plan.inserted.set(unreleased.line + 1, [line]);
    else
      plan.own.push(
        ...(isWanted("Unreleased")
          ? [`[Unreleased]: ${pageSince(base, release.tag, release.branch).replaceAll("%40", "@")}`]
          : []),
        line,
      );
    return plan;
  }
  // A first release links to its tag, and the second to a comparison.
  const isSecond = !next && !isComparison(like.url) && unreleased?.url.includes("/compare/") && base;
  const url = isSecond ? releaseUrl(base, release) : linkLike(like.url, like.section, release);
  if (!url) return plan;
  const [start = ""] = outline.lines[like.line]?.split(like.url) ?? [];
  // A label such as [1.2.0/0.9.0] names other modules too, which the new heading leaves out.
  const line = swapVersion(start, like.section.version, release.version).replace(/(?<=\d)\/[^\]]*/, "") + url;
  if (like.line > like.section.start && like.line < like.section.end && like.section !== sections.at(-1))
    plan.own.push(line);
  else {
    const rising = next
      ? next.line < like.line === compare(next.section.version, like.section.version) < 0
      : (unreleased?.line ?? 0) > like.line;
    plan.inserted.set(like.line + Number(rising === compare(like.section.version, release.version) < 0), [line]);
  }
  return plan;
}

/** The link definitions by their labels, in lower case. */
function definitionsOf({ lines, opaque }: Outline): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  for (let line = 0; line < lines.length; line = opaque.get(line) ?? line + 1) {
    const [, markdown, rst, url] = DEFINITION.exec(lines[line] ?? "") ?? [];
    const label = markdown ?? rst;
    if (label && url && url.length <= LONGEST_HEADING && !definitions.has(label.toLowerCase()))
      definitions.set(label.toLowerCase(), { line, label, url });
  }
  return definitions;
}

/** The definition that a heading refers to, as in `[1.2.0]`, `[1.2.0][v1.2.0]` or `` `1.2.0`_ ``. */
function definitionFor(title: string, definitions: Map<string, Definition>): Definition | undefined {
  const labels = [...title.matchAll(/\[([^\]]+)\](?!\()|`([^`]+)`_|(\S+)_(?!\S)/g)].map((match) =>
    match.slice(1).join(""),
  );
  return labels.map((label) => definitions.get(label.toLowerCase())).findLast(Boolean);
}
