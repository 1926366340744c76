// What a change's own authors wrote below its title, and what that adds to it.
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Category } from "../record/categories.ts";
import type { ChangePart } from "../record/release.ts";
import { isAutomation } from "./bots.ts";
import type { Evidence, Meaning, Stated } from "./classify.ts";
import { asCategory, kindOf, type Noise } from "./kinds.ts";
import { asksForNoEntry } from "./labels.ts";
import { type Description, type Listed, readDescription, trailersOf } from "./message/description.ts";
import type { Message } from "./message.ts";
import { isUpdate, type Signs } from "./noise.ts";
import { categoryOfCommits, mayHaveParts, partsOf, withoutReverted } from "./parts.ts";
import { backstageOf, onlyVersions, touchesNoCode } from "./paths.ts";
import { skipMarkerIn } from "./title.ts";
import { addsOrFixes } from "./wording/hints.ts";
import { mendsFault } from "./wording/housekeeping.ts";

const MARKER_LINE = /(?:^(?:[[#]\S.{3,30}|(?:changelog|release-notes?)(?:: ?|-)\w+)|(?<=\. )\[.{5,30}\])$/gim;
/** A host makes such a title of a branch's name. */
const NAMES_A_BRANCH = /^(feature|feat|fix|bugfix|hotfix)\/\S/i;
const TELLS_OF_A_FIX = /\b(fix(e[sd])?|bug|regression)\b/i;

export interface Told {
  pull: Description;
  messages: Message[];
  prose: string;
  stated: Stated | undefined;
}

export function toldOf(evidence: Evidence, signs: Signs): Told {
  const all = evidence.messages ?? [];
  // All that a bot writes below an update is another project's.
  const isQuoted = signs.isByBot && (isUpdate(signs) || touchesNoCode(evidence.paths)) && !hasHumanHelp(all);
  const messages = isQuoted ? [] : mayHaveParts(all) ? standing(all, evidence.paths) : all;
  const pull = readDescription(isQuoted ? "" : evidence.body, evidence.title);
  const prose = messages.reduce((text, message) => `${text}\n${message.subject}\n${message.prose}`, pull.prose);
  // GitLab's trailer, as in `Changelog: fixed`.
  const stated = evidence.stated ?? asCategory(kindOf(trailersOf([pull, ...messages], "changelog")[0] ?? ""));
  return { pull, messages, prose, stated };
}

/** A list in the message of a change to the docs may be one of examples. */
function standing(messages: Message[], paths: string[]): Message[] {
  const kept = withoutReverted(messages);
  if (!kept.some(({ listed }) => listed.length > 0) || backstageOf(paths) !== "documentation") return kept;
  const isCommit = ({ isRemark, breaks }: Listed): boolean => !isRemark || breaks.length > 0;
  return kept.map((message) => ({ ...message, listed: message.listed.filter(isCommit) }));
}

/** A person added commits to the bot's branch before it was squashed. */
const hasHumanHelp = (messages: Message[]): boolean =>
  messages.some(({ listed }) => listed.length > 1) &&
  trailersOf(messages, "co-authored-by").some((contact) => !isAutomation(contact.replace(/ *<.*/, "")));

export const categoryBelow = ({ messages, prose }: Told): Category =>
  (mayHaveParts(messages) && categoryOfCommits(messages)) || (TELLS_OF_A_FIX.test(prose) ? "fixed" : "changed");

/** The entries of a squash or a branch whose title does not say it all. `breaking` and `found` are what that title says. */
export function partsBeside(
  { scope, category }: Meaning,
  breaking: boolean,
  found: Noise | null,
  { title, paths }: Signs,
  told: Told,
): ChangePart[] {
  if (!mayHaveParts(told.messages) || backstageOf(paths) || (found && touchesNoCode(paths))) return [];
  const own = { title: title.text, scope, category, breaking, advice: told.pull.breaks.join(" ") };
  if (breaking || !(found || NAMES_A_BRANCH.test(title.text))) return partsOf(own, told.messages);
  // With no title to speak for them, commits without a prefix are heard too. Those of a clean-up say "Fix" of much else.
  const speaks = found && found !== "release" ? mendsFault : addsOrFixes;
  return partsOf(null, told.messages, onlyVersions(paths) || found === "tests" ? undefined : speaks);
}

/** Why a person wants it left out. */
export function refusalOf({ labels, title }: Evidence, { messages, prose, stated }: Told): Said | null {
  const label = labels.find(asksForNoEntry);
  if (label) return say("skip.label", { label });
  // In a branch, a marker speaks for its own commit. A template that tells of one has it in a sentence.
  const lines = messages.length > 1 ? null : prose.match(MARKER_LINE);
  const marker = skipMarkerIn(title) ?? lines?.find((line) => !line.startsWith("##") && asksForNoEntry(line));
  if (marker) return say("skip.marker", { marker });
  return stated === "excluded" ? say("skip.excluded") : null;
}
