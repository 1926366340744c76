import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Category } from "../record/categories.ts";
import type { Change } from "../record/release.ts";
import { isBot } from "./authors.ts";
import { backstageOf, touchesCodeAndTests, touchesNoCode } from "./paths.ts";
import { revertedTitle } from "./reverts.ts";
import type { Noise } from "./title.ts";
import { asCategory, asNoise, boundedTitle, type Kind, kindOf, kindOfLabel, parseTitle, type Title } from "./title.ts";
import {
  categoryIn,
  changesSupport,
  housekeepingIn,
  isDependencyUpdate,
  mentionedIn,
  soundsInternal,
} from "./wording.ts";

export type Stated = Kind | "listed" | "excluded";

/** What is known of one change, merged or not. */
export interface Evidence {
  title: string;
  body: string;
  labels: string[];
  paths: string[];
  /** A login or a name. */
  author: string | null;
  /** What the project itself says, in the change's own changelog entry or in `.github/release.yml`. */
  stated?: Stated;
}

type Meaning = Pick<Change, "title" | "scope" | "category" | "breaking" | "skipped">;

const BREAKING_FOOTER =
  /^[ \t*#-]*BREAKING[ -]CHANGES?\**:(?![\s*]*(?:none|no|n\/a)\W*$)|^(?:[*-] )?\w+(?:\([^()\n]*\))?!: /m;
const ADVISORY = /\b(CVE-\d{4}-\d+|GHSA(-\w{4}){3}|RUSTSEC-\d{4})/i;
const SECURITY_WORDS =
  /\[security\]|^Merge commit from fork|\bvulnerab|\bsecurity (fix|issue|hole|bug|patch|update|flaw|advisor)|\b(redos|prototype pollution|(path|directory) traversal|(sql|command|code|header) injection|denial.of.service)\b|\b(fix|prevent)\w* .*\b(xss|ssrf)\b/i;
const NO_ENTRY_LABEL =
  /(skip|no|ignore|exclude).*(change ?log|release|news)|(change ?log|release.?notes?).*(skip|none|ignore)/i;

/** What a change means to users. People's explicit statements outrank paths, and paths outrank guesses from wording. */
export function classify(given: Evidence): Meaning {
  const evidence = { ...given, title: boundedTitle(given.title) };
  const reverted = revertedTitle(evidence.title);
  if (reverted) return classifyRevert(evidence, reverted);
  const title = parseTitle(evidence.title);
  const { stated, paths } = evidence;
  const labels = evidence.labels.map(kindOfLabel);
  const said = [stated, title.kind, ...labels];
  const housekeeping = housekeepingIn(title.text);
  // The description of a bot's update quotes another project's release notes.
  const isUpdate = isBot(evidence.author ?? "") && touchesNoCode(paths);
  const body = isUpdate ? "" : evidence.body.replace(/<!--[\s\S]*?(-->|$)/g, "");
  const breaking = title.breaking || said.includes("breaking") || BREAKING_FOOTER.test(body);
  const soundsUnsafe =
    title.scope === "security" || SECURITY_WORDS.test(title.text) || ADVISORY.test(`${title.text} ${body}`);
  // A release commit only repeats the advisories that other changes fixed.
  const security = housekeeping !== "release" && (said.includes("security") || (soundsUnsafe && !isOnlyAbout(paths)));
  const declared = [stated, security ? "security" : null, ...said].map(asCategory).find(Boolean);
  const category = declared ?? categoryIn(title.text) ?? categoryOfBody(body);
  const skipped = breaking || security ? null : whySkipped(evidence, title, labels, housekeeping);
  return { title: title.text, scope: title.scope, category, breaking, skipped };
}

/** Undoing something matters as much as doing it did. */
function classifyRevert(evidence: Evidence, reverted: string): Meaning {
  const twice = revertedTitle(reverted);
  if (/^reapply/i.test(evidence.title)) return classify({ ...evidence, title: reverted });
  if (twice && !/^reapply/i.test(reverted)) return classify({ ...evidence, title: twice });
  const own = parseTitle(evidence.title);
  const original = classify({ ...evidence, title: reverted });
  const undone = original.category === "added" ? "removed" : original.category === "security" ? "security" : "changed";
  return {
    title: /^revert\w* ["“]/i.test(evidence.title) || own.kind ? `Revert "${original.title}"` : own.text,
    scope: own.scope ?? original.scope,
    category: asCategory(evidence.stated) ?? undone,
    breaking: own.breaking || original.breaking,
    skipped: own.breaking ? null : original.skipped,
  };
}

/** A page or a test about a vulnerability does not fix it, but a lock file may. */
const isOnlyAbout = (paths: string[]): boolean =>
  paths.length > 0 && paths.every((path) => ["documentation", "tests", "CI"].includes(backstageOf([path]) ?? ""));

function whySkipped(
  evidence: Evidence,
  title: Title,
  labels: (Kind | null)[],
  housekeeping: Noise | null,
): Said | null {
  const label = evidence.labels.find((name) => NO_ENTRY_LABEL.test(name));
  if (label) return say("skip.label", { label });
  const { stated } = evidence;
  if (stated === "excluded") return say("skip.excluded");
  const noise = noiseIn({ ...evidence, stated }, title, labels, housekeeping);
  return noise && say(`skip.${noise}`);
}

function noiseIn(
  { paths, author, stated }: Evidence & { stated?: Kind | "listed" },
  { text, kind, scope }: Title,
  labels: (Kind | null)[],
  housekeeping: Noise | null,
): Noise | null {
  const backstage = backstageOf(paths);
  if (housekeeping === "release" && !asCategory(kind)) return housekeeping;
  if (stated === "listed" || asCategory(stated)) return null;
  if (changesSupport(text) && kind !== "CI" && kind !== "tests") return null;
  if (asCategory(kind)) {
    const scopeKind = kindOf(scope ?? "");
    if (scopeKind === "documentation" || scopeKind === "tests" || scopeKind === "CI")
      return paths.length === 0 || touchesNoCode(paths) ? scopeKind : null;
    return housekeeping || mentionedIn(text) || /test/i.test(text) ? backstage : null;
  }
  if (kind) return kind === "build" && isDependencyUpdate(text) ? "dependencies" : asNoise(kind);
  if (backstage) return backstage;
  if (labels.some(asCategory)) return null;
  if (isDependencyUpdate(text)) return "dependencies";
  if (isBot(author ?? "") && (paths.length === 0 || touchesNoCode(paths))) return "bot";
  const mentioned = mentionedIn(text);
  if (mentioned && !touchesCodeAndTests(paths)) return mentioned;
  return asNoise(stated ?? labels.find(Boolean)) ?? housekeeping ?? (soundsInternal(text) ? "refactoring" : null);
}

/** A squashed pull request lists its commits, and a fix tends to say so. */
function categoryOfBody(body: string): Category {
  if (/^(\* )?feat(\(.*\))?:/m.test(body)) return "added";
  return /\b(fix(e[sd])?|bug|regression)\b/i.test(body) ? "fixed" : "changed";
}
