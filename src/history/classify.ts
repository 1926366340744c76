// What a change means to users. What people state outranks its files, and its files outrank its wording.
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Category } from "../record/categories.ts";
import type { Change, ChangePart } from "../record/release.ts";
import type { RepoSettings } from "../settings/types.ts";
import { isAutomation } from "./bots.ts";
import { asCategory, type Kind, kindOf, type Noise } from "./kinds.ts";
import { asksForNoEntry, kindOfLabel } from "./labels.ts";
import { type Description, readDescription } from "./message/description.ts";
import type { Message } from "./message.ts";
import { isUpdate, noiseIn, type Signs } from "./noise.ts";
import { commitsIn, isBreaking, partsOf } from "./parts.ts";
import { backstageOf, touchesNoCode, touchesVersion } from "./paths.ts";
import { revertedTitle } from "./reverts.ts";
import { boundedTitle, parseTitle, skipMarkerIn } from "./title.ts";
import { categoryIn, soundsUnsafe } from "./wording/category.ts";
import { namesRelease } from "./wording/hints.ts";
import { housekeepingIn } from "./wording/housekeeping.ts";
import { sentenceOf } from "./wording/sentence.ts";

export type Stated = Kind | "listed" | "excluded";

/** What is known of one change, merged or not. */
export interface Evidence {
  title: string;
  /** Its pull request's description. */
  body: string;
  messages?: Message[];
  labels: string[];
  paths: string[];
  /** A login or a name. */
  author: string | null;
  /** What the project itself says, in the change's own changelog entry or in `.github/release.yml`. */
  stated?: Stated;
  /** The kinds of housekeeping that its settings list, or leave out. */
  choices?: RepoSettings["changes"];
}

export type Meaning = Pick<Change, "title" | "scope" | "category" | "breaking" | "skipped" | "wanted" | "parts">;

export interface Interpretation {
  meaning: Meaning;
  /** The kind of housekeeping that it is, listed or not. */
  noise: Noise | null;
  /** The word of its prefix. */
  type: string | null;
  /** Only the rules skipped it, so the project's habit may list it. */
  isOpen: boolean;
}

const ADVISORY = /\b(CVE-\d{4}-\d+|GHSA(-\w{4}){3}|RUSTSEC-\d{4})/i;

export const classify = (evidence: Evidence): Meaning => interpret(evidence).meaning;

export function interpret(given: Evidence): Interpretation {
  const evidence = { ...given, title: boundedTitle(given.title) };
  const reverted = revertedTitle(evidence.title);
  if (reverted) return interpretRevert(evidence, reverted);
  const signs = signsOf(evidence);
  const { title, words, labels, housekeeping, isByBot } = signs;
  // All that a bot writes below an update is another project's.
  const isQuoted = isByBot && (isUpdate(signs) || touchesNoCode(evidence.paths));
  const messages = isQuoted ? [] : (evidence.messages ?? []);
  const pull = readDescription(isQuoted ? "" : evidence.body, evidence.title);
  const texts = [pull, ...messages];
  const prose = [...messages.map(({ subject }) => subject), ...texts.map((text) => text.prose)].join("\n");
  const stated = evidence.stated ?? statedIn(texts);

  const said = [stated, title.kind, ...labels];
  const isStatedBreak = title.breaking || said.includes("breaking") || pull.breaks.length > 0;
  const breaking = isStatedBreak || [...pull.listed, ...commitsIn(messages)].some(isBreaking);
  const isUnsafe =
    title.scope === "security" ||
    soundsUnsafe(words) ||
    /\[security\]/i.test(title.text) ||
    ADVISORY.test(`${title.text} ${prose}`);
  // A release commit only repeats the advisories that other changes fixed.
  const security =
    housekeeping !== "release" && (said.includes("security") || (isUnsafe && !isOnlyAbout(evidence.paths)));
  const declared = [stated, security ? "security" : null, ...said].map(asCategory).find(Boolean);
  const category =
    declared ?? categoryIn(words) ?? (/\b(fix(e[sd])?|bug|regression)\b/i.test(prose) ? "fixed" : "changed");
  const plain = { title: title.text, scope: title.scope, category, breaking, skipped: null };

  const found = noiseIn(signs, stated);
  const noise = found ?? (isUpdate(signs) ? "dependencies" : null);
  const refusal = refusalOf(evidence, stated, prose, noise);
  const own: ChangePart = { ...plain, breaking: isStatedBreak, advice: pull.breaks.join(" ") };
  const hasCode = !backstageOf(evidence.paths) && (!found || !touchesNoCode(evidence.paths));
  const parts = hasCode && !security ? partsOf(found && !isStatedBreak ? null : own, messages) : [];
  const result = (meaning: Meaning, isOpen = false): Interpretation => ({ meaning, noise, type: title.type, isOpen });

  if (refusal && !breaking && !security) return result({ ...plain, skipped: refusal });
  if (parts.length > 0) return result({ ...plain, category: leadingCategory(found ? null : category, parts), parts });
  if (breaking || security) return result(plain);
  if (evidence.choices?.include?.some((topic) => topic === noise))
    return result(found ? asWanted(plain) : { ...plain, wanted: true });
  return found ? result({ ...plain, skipped: say(`skip.${found}`) }, true) : result(plain);
}

/** Housekeeping that is listed after all. "Add a guide" is still no feature, and calls for no minor version. */
export const asWanted = <T extends Meaning>(meaning: T): T => ({
  ...meaning,
  category: "changed",
  skipped: null,
  wanted: true,
});

function signsOf({ title: written, labels, paths, author }: Evidence): Signs {
  const title = parseTitle(written);
  const words = sentenceOf(title.text);
  const housekeeping = /^(fixup|squash|amend)! /.test(title.text)
    ? "fixup"
    : namesRelease(title.text) && touchesVersion(paths)
      ? "release"
      : housekeepingIn(words);
  return { title, words, housekeeping, paths, labels: labels.map(kindOfLabel), isByBot: isAutomation(author ?? "") };
}

/** GitLab's trailer, as in `Changelog: fixed`. */
function statedIn(texts: Description[]): Stated | undefined {
  const value = texts.flatMap(({ trailers }) => trailers).find(([key]) => key === "changelog")?.[1];
  return asCategory(kindOf(value ?? ""));
}

/** Why a person wants it left out. */
function refusalOf(
  { labels, title, messages = [], choices }: Evidence,
  stated: Stated | undefined,
  prose: string,
  noise: Noise | null,
): Said | null {
  const label = labels.find(asksForNoEntry);
  if (label) return say("skip.label", { label });
  // In a branch, a marker speaks for its own commit. A template that tells of one has it in a sentence.
  const whole = messages.length === 1 ? messages : [];
  const lines = messages.length > 1 ? [] : (prose.match(/^[[#]\S.{3,30}$/gm) ?? []);
  const marker =
    [title, ...lines].map(skipMarkerIn).find(Boolean) ??
    whole.flatMap(({ trailers }) => trailers.map((trailer) => trailer.join(": "))).find(asksForNoEntry);
  if (marker) return say("skip.marker", { marker });
  if (stated === "excluded") return say("skip.excluded");
  return choices?.exclude?.some((topic) => topic === noise) ? say("skip.by_settings") : null;
}

/** The category that decides the version: a fix that brings a feature along is a minor one. */
function leadingCategory(own: Category | null, parts: ChangePart[]): Category {
  const categories = [own ?? [], parts.map(({ category }) => category)].flat();
  return categories.find((each) => ["added", "removed", "deprecated"].includes(each)) ?? categories[0] ?? "changed";
}

/** Undoing something matters as much as doing it did. */
function interpretRevert(evidence: Evidence, reverted: string): Interpretation {
  const twice = revertedTitle(reverted);
  if (/^reapply/i.test(evidence.title)) return interpret({ ...evidence, title: reverted });
  if (twice && !/^reapply/i.test(reverted)) return interpret({ ...evidence, title: twice });
  const own = parseTitle(evidence.title);
  const { meaning: original, ...rest } = interpret({ ...evidence, title: reverted });
  const undone = original.category === "added" ? "removed" : original.category === "security" ? "security" : "changed";
  const meaning: Meaning = {
    title: /^revert\w* ["“]/i.test(evidence.title) || own.kind ? `Revert "${original.title}"` : own.text,
    scope: own.scope ?? original.scope,
    category: asCategory(evidence.stated) ?? undone,
    breaking: own.breaking || original.breaking,
    skipped: own.breaking ? null : original.skipped,
  };
  return { ...rest, type: own.type, meaning };
}

/** A page or a test about a vulnerability does not fix it, but a lock file may. */
const isOnlyAbout = (paths: string[]): boolean =>
  paths.length > 0 && paths.every((path) => ["documentation", "tests", "CI"].includes(backstageOf([path]) ?? ""));
