// What a change means to users. What people state outranks its files, and its files outrank its wording.
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Category } from "../record/categories.ts";
import type { Change, ChangePart } from "../record/release.ts";
import type { RepoSettings, Topic } from "../settings/types.ts";
import { isAutomation } from "./bots.ts";
import { asCategory, type Kind, kindOf, type Noise } from "./kinds.ts";
import { asksForNoEntry, kindOfLabel } from "./labels.ts";
import { type Description, readDescription, trailersOf } from "./message/description.ts";
import type { Message } from "./message.ts";
import { isAbout, isUpdate, noiseIn, type Signs } from "./noise.ts";
import { holdsBreak, isBreaking, mayHaveParts, partsOf } from "./parts.ts";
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
const MARKER_LINE = /(?:^(?:[[#]\S.{3,30}|(?:changelog|release-notes?): ?\w+)|(?<=\. )\[.{5,30}\])$/gim;
const TELLS_OF_A_FIX = /\b(fix(e[sd])?|bug|regression)\b/i;

export const classify = (evidence: Evidence): Meaning => interpret(evidence).meaning;

export function interpret(evidence: Evidence): Interpretation {
  const reverted = revertedTitle(boundedTitle(evidence.title));
  if (reverted) return interpretRevert(evidence, reverted);
  const signs = signsOf(evidence);
  const { title, words } = signs;
  const told = toldOf(evidence, signs);
  // A release commit only repeats the breaks and advisories of other changes.
  const isRelease = signs.housekeeping === "release";
  const said = [isRelease ? undefined : told.stated, title.kind, ...signs.labels];
  const isStatedBreak = title.breaking || said.includes("breaking") || told.pull.breaks.length > 0;
  const breaking = isStatedBreak || told.pull.listed.some(isBreaking) || told.messages.some(holdsBreak);
  const security = !isRelease && (said.includes("security") || mendsVulnerability(signs, told.prose));
  const declared = asCategory(told.stated) ?? (security ? "security" : asCategory(said.find(asCategory)));
  const category = declared ?? categoryIn(words) ?? (TELLS_OF_A_FIX.test(told.prose) ? "fixed" : "changed");
  const meaning: Meaning = { title: title.text, scope: title.scope, category, breaking, skipped: null };

  const found = noiseIn(signs, told.stated);
  const noise = found ?? (isUpdate(signs) ? "dependencies" : null);
  const read = { meaning, noise, type: title.type, isOpen: false };
  if (security) return read;
  const isChosen = (chosen: Topic[] = []): boolean => chosen.some((topic) => isAbout(signs, noise, topic));
  const isExcluded = isChosen(evidence.choices?.exclude);
  meaning.skipped = breaking ? null : (refusalOf(evidence, told) ?? (isExcluded ? say("skip.by_settings") : null));
  if (meaning.skipped) return read;

  if (mayHaveParts(told.messages) && !backstageOf(evidence.paths) && !(found && touchesNoCode(evidence.paths))) {
    const own = {
      title: title.text,
      scope: title.scope,
      category,
      breaking: isStatedBreak,
      advice: told.pull.breaks.join(" "),
    };
    const parts = partsOf(found && !isStatedBreak ? null : own, told.messages);
    if (parts.length > 0) return { ...read, meaning: { ...meaning, category: leadingCategory(parts), parts } };
  }
  if (breaking) return read;
  if (isChosen(evidence.choices?.include))
    return { ...read, meaning: found ? asWanted(meaning) : { ...meaning, wanted: true } };
  meaning.skipped = found && say(`skip.${found}`);
  read.isOpen = found !== null;
  return read;
}

/** What a change's own authors wrote below its title. */
interface Told {
  pull: Description;
  messages: Message[];
  prose: string;
  stated: Stated | undefined;
}

function toldOf(evidence: Evidence, signs: Signs): Told {
  // All that a bot writes below an update is another project's.
  const isQuoted = signs.isByBot && (isUpdate(signs) || touchesNoCode(evidence.paths));
  const messages = isQuoted ? [] : (evidence.messages ?? []);
  const pull = readDescription(isQuoted ? "" : evidence.body, evidence.title);
  const prose = messages.reduce((text, message) => `${text}\n${message.subject}\n${message.prose}`, pull.prose);
  // GitLab's trailer, as in `Changelog: fixed`.
  const stated = evidence.stated ?? asCategory(kindOf(trailersOf([pull, ...messages], "changelog")[0] ?? ""));
  return { pull, messages, prose, stated };
}

/** A page or a test about a vulnerability does not fix it, but a lock file may. */
function mendsVulnerability({ title, words, paths }: Signs, prose: string): boolean {
  const isNamed = title.scope === "security" || soundsUnsafe(words) || /\[security\]/i.test(title.text);
  if (!isNamed && !ADVISORY.test(title.text) && !ADVISORY.test(prose)) return false;
  return (
    paths.length === 0 || !paths.every((path) => ["documentation", "tests", "CI"].includes(backstageOf([path]) ?? ""))
  );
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
  const isRelease = namesRelease(title.text) && touchesVersion(paths);
  const housekeeping = isRelease
    ? "release"
    : /^(fixup|squash|amend)! /.test(title.text)
      ? "fixup"
      : housekeepingIn(words);
  return { title, words, housekeeping, paths, labels: labels.map(kindOfLabel), isByBot: isAutomation(author ?? "") };
}

/** Why a person wants it left out. */
function refusalOf({ labels, title }: Evidence, { messages, prose, stated }: Told): Said | null {
  const label = labels.find(asksForNoEntry);
  if (label) return say("skip.label", { label });
  // In a branch, a marker speaks for its own commit. A template that tells of one has it in a sentence.
  const lines = messages.length > 1 ? null : prose.match(MARKER_LINE);
  const marker = skipMarkerIn(title) ?? lines?.find((line) => !line.startsWith("##") && asksForNoEntry(line));
  if (marker) return say("skip.marker", { marker });
  return stated === "excluded" ? say("skip.excluded") : null;
}

/** The category that decides the version: a fix that brings a feature along is a minor one. */
function leadingCategory(parts: ChangePart[]): Category {
  const raising = parts.find(({ category }) => ["added", "removed", "deprecated"].includes(category));
  return (raising ?? parts[0])?.category ?? "changed";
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
