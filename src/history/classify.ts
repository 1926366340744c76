// What a change means to users. What people state outranks its files, and its files outrank its wording.
import { say } from "../messages/say.ts";
import type { Change } from "../record/release.ts";
import type { RepoSettings, Topic } from "../settings/types.ts";
import { asCategory, type Kind, type Noise } from "./kinds.ts";
import type { Message } from "./message.ts";
import { isAbout, isUpdate, noiseIn, type Signs, signsOf } from "./noise.ts";
import { holdsBreak, isBreaking, leadingCategory } from "./parts.ts";
import { backstageOf } from "./paths.ts";
import { revertedTitle } from "./reverts.ts";
import { boundedTitle, parseTitle } from "./title.ts";
import { categoryBelow, partsBeside, refusalOf, toldOf } from "./told.ts";
import { categoryIn, soundsUnsafe } from "./wording/category.ts";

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
  const category = declared ?? categoryIn(words) ?? categoryBelow(told);
  const meaning: Meaning = { title: title.text, scope: title.scope, category, breaking, skipped: null };

  const found = noiseIn(signs, told.stated);
  const noise = found ?? (isUpdate(signs) ? "dependencies" : null);
  const read = { meaning, noise, type: title.type, isOpen: false };
  if (security) return read;
  const isChosen = (chosen: Topic[] = []): boolean => chosen.some((topic) => isAbout(signs, noise, topic));
  const isExcluded = isChosen(evidence.choices?.exclude);
  meaning.skipped = breaking ? null : (refusalOf(evidence, told) ?? (isExcluded ? say("skip.by_settings") : null));
  if (meaning.skipped) return read;

  const parts = partsBeside(meaning, isStatedBreak, found, signs, told);
  if (parts.length > 0)
    return { ...read, meaning: { ...meaning, category: leadingCategory(parts) ?? category, parts } };
  if (breaking) return read;
  if (isChosen(evidence.choices?.include))
    return { ...read, meaning: found ? asWanted(meaning) : { ...meaning, wanted: true } };
  meaning.skipped = found && say(`skip.${found}`);
  read.isOpen = found !== null;
  return read;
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
