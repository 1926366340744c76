import { bullets, escapeMarkdown } from "../base/markdown.ts";
import { english, type Speak } from "../base/said.ts";
import { comparisonOf } from "../history/hosts.ts";
import { say } from "../messages/say.ts";
import { documentedIn, leadOf } from "../record/packages.ts";
import type { Change, Release } from "../record/release.ts";
import { changeLink } from "./markdown.ts";
import { releaseName } from "./proposal.ts";

const CHANGES_LISTED = 30;

/** What is unreleased, before anything is written about it. */
export function describeChanges(release: Release, speak: Speak = english): string {
  const { changes, webUrl, commit } = release;
  const { previous, why } = leadOf(release);
  const previousTag = documentedIn(release).length > 1 ? null : previous?.tag;
  const since = previousTag ? escapeMarkdown(previousTag) : null;
  if (release.nothingToRelease) return speak(say("unreleased.nothing", { since }));
  const listed = changes.filter(({ skipped }) => !skipped);
  const counts = { listed: listed.length, others: changes.length - listed.length };
  return [
    `${speak(say("unreleased.some", { since, ...counts, next: escapeMarkdown(releaseName(release)) }))} ${escapeMarkdown(speak(why))}`,
    listChanges(release, speak),
    webUrl && previousTag && `[${speak(say("unreleased.compare"))}](${comparisonOf(webUrl, previousTag, commit)})`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Those that concern users, the breaking ones first. */
export function listChanges(release: Release, speak: Speak): string {
  const listed = release.changes
    .filter(({ skipped }) => !skipped)
    .sort((a, b) => Number(b.breaking) - Number(a.breaking));
  const line = ({ id, title, category, breaking }: Change): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)} (${speak(say("word.category", { category: breaking ? "breaking" : category }))})`;
  const more =
    listed.length > CHANGES_LISTED ? [speak(say("word.more", { more: listed.length - CHANGES_LISTED }))] : [];
  return bullets([...listed.slice(0, CHANGES_LISTED).map(line), ...more]);
}
