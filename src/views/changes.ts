import { escapeMarkdown } from "../base/markdown.ts";
import { english } from "../base/said.ts";
import { count } from "../base/text.ts";
import { comparisonOf } from "../history/hosts.ts";
import { documentedIn, leadOf } from "../record/packages.ts";
import type { Change, Release } from "../record/release.ts";
import { bullets, changeLink } from "./markdown.ts";
import { releaseName } from "./proposal.ts";

const CHANGES_LISTED = 30;

/** What is unreleased, before anything is written about it. */
export function describeChanges(release: Release): string {
  const { changes, webUrl, commit } = release;
  const { previous, why } = leadOf(release);
  const previousTag = documentedIn(release).length > 1 ? null : previous?.tag;
  const since = previousTag ? ` since ${escapeMarkdown(previousTag)}` : "";
  if (release.nothingToRelease) return `Nothing for users is unreleased${since}.`;
  const listed = changes.filter(({ skipped }) => !skipped);
  return [
    `${count(listed.length, "change")} for users${since}, and ${changes.length - listed.length} that they need not read about. ` +
      escapeMarkdown(`They would be ${releaseName(release)}. ${english(why)}`),
    listChanges(release),
    webUrl && previousTag && `[Compare](${comparisonOf(webUrl, previousTag, commit)})`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Those that concern users, the breaking ones first. */
export function listChanges(release: Release): string {
  const listed = release.changes
    .filter(({ skipped }) => !skipped)
    .sort((a, b) => Number(b.breaking) - Number(a.breaking));
  const line = ({ id, title, category, breaking }: Change): string =>
    `${changeLink(release, id)} ${escapeMarkdown(title)} (${breaking ? "breaking" : category})`;
  const more = listed.length > CHANGES_LISTED ? [`and ${listed.length - CHANGES_LISTED} more`] : [];
  return bullets([...listed.slice(0, CHANGES_LISTED).map(line), ...more]);
}
