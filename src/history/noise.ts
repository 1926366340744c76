// Whether a change is housekeeping. When in doubt it is not, since a line too many costs less than a hidden change.
import { isAutomation } from "./bots.ts";
import type { Evidence } from "./classify.ts";
import { asCategory, asNoise, type Kind, kindOf, type Noise } from "./kinds.ts";
import { kindOfLabel } from "./labels.ts";
import { backstageOf, onlyVersions, touchesNoCode, touchesPins, touchesVersion } from "./paths.ts";
import { parseTitle, type Title } from "./title.ts";
import { changesSupport } from "./wording/category.ts";
import { mentionedIn, namesRelease, updateIn } from "./wording/hints.ts";
import { housekeepingIn, mendsFault, opensLikeRelease } from "./wording/housekeeping.ts";
import { sentenceOf } from "./wording/sentence.ts";

export interface Signs {
  title: Title;
  words: string[];
  /** What the title says outright. */
  housekeeping: Noise | null;
  labels: (Kind | null)[];
  paths: string[];
  isByBot: boolean;
}

const STYLESHEET = /\.(s?css|sass|less)$/;
const OF_DEPENDENCIES = /^(dev-?)?dep(s|endency|endencies)?(-dev)?$/i;

export function signsOf({ title: written, labels, paths, author }: Evidence): Signs {
  const title = parseTitle(written);
  const words = sentenceOf(title.text);
  const housekeeping = seemsRelease(title.text, words, paths)
    ? "release"
    : /^(fixup|squash|amend)! /.test(title.text)
      ? "fixup"
      : housekeepingIn(words);
  return { title, words, housekeeping, paths, labels: labels.map(kindOfLabel), isByBot: isAutomation(author ?? "") };
}

/** "Release widgets 1.2.0" and "Publish 2.0 feeds" are told apart by their files. */
function seemsRelease(title: string, words: string[], paths: string[]): boolean {
  if (!opensLikeRelease(words)) return namesRelease(title) && touchesVersion(paths);
  return onlyVersions(paths) || (/\d\.\d+\.\d/.test(title) && touchesVersion(paths));
}

const namesDependencies = ({ type, scope }: Title): boolean =>
  OF_DEPENDENCIES.test(scope ?? "") || OF_DEPENDENCIES.test(type ?? "");

/** It updates a dependency, by its prefix or by words that its author or its files bear out. */
export function isUpdate({ title, words, paths, isByBot }: Signs): boolean {
  if (namesDependencies(title)) return true;
  const update = updateIn(words);
  if (!update) return false;
  return isByBot || paths.length === 0 || (touchesPins(paths) && (update === "stated" || touchesNoCode(paths)));
}

/** Housekeeping may be of two kinds: a chore is also what its files are, and an action that is updated is a dependency. */
export const isAbout = (signs: Signs, noise: Noise | null, topic: Noise): boolean =>
  topic === noise ||
  ((noise === "chore" || noise === "build") && topic === backstageOf(signs.paths)) ||
  (noise === "CI" && topic === "dependencies" && isUpdate(signs));

/** Its prefix says housekeeping, and its words or its files say otherwise. */
function belies({ title: { kind, type }, words, paths, housekeeping }: Signs): boolean {
  if (kind === "tests" || kind === "CI" || housekeeping) return false;
  const restyles = type?.toLowerCase() === "style" && paths.every((path) => STYLESHEET.test(path));
  return mendsFault(words) || (kind === "chore" && words[0] === "revert") || (restyles && !mentionedIn(words));
}

export function noiseIn(signs: Signs, stated: Kind | "listed" | "excluded" | undefined): Noise | null {
  const { title, words, housekeeping, labels, paths, isByBot } = signs;
  const { kind, scope } = title;
  if (housekeeping === "release" && !asCategory(kind) && !namesDependencies(title)) return housekeeping;
  if (stated === "listed" || asCategory(stated)) return null;
  if (changesSupport(words) && kind !== "CI" && kind !== "tests") return null;
  const backstage = backstageOf(paths);
  const hasCode = paths.length > 0 && !backstage && !touchesNoCode(paths);
  if (asCategory(kind)) {
    const area = kindOf(scope ?? "");
    if (area === "documentation" || area === "tests" || area === "CI") return hasCode ? null : area;
    return backstage && (housekeeping || mentionedIn(words)) ? backstage : null;
  }
  const isVague = !kind || kind === "build" || kind === "chore";
  if (isVague && (kind || !labels.some(asCategory) || backstage) && isUpdate(signs))
    return backstage === "CI" ? backstage : "dependencies";
  if (kind) return hasCode && belies(signs) ? null : asNoise(kind);
  if (backstage) return backstage;
  if (labels.some(asCategory)) return null;
  const said = stated === "excluded" ? null : asNoise(stated);
  const labelled = labels.map(asNoise).filter((noise) => noise !== null);
  // Labels such as `documentation` are often set by a bot, for any one file that fits.
  if (hasCode) return said ?? labelled.find((noise) => noise === "chore" || noise === "refactoring") ?? housekeeping;
  return isByBot ? "bot" : (said ?? labelled[0] ?? housekeeping ?? mentionedIn(words));
}
