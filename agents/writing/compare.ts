import type { Said } from "../../src/base/said.ts";
import type { ChangelogSurvey } from "../../src/files/types.ts";
import { hidesBreakingChange } from "../../src/history/version.ts";
import { say } from "../../src/messages/say.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Draft, Proposal } from "../../src/record/proposal.ts";
import { cited } from "./changes.ts";

/** Where the notes, the CHANGELOG and the version tell different stories about what is included or breaking. */
export function disagreements(
  notes: Draft,
  changelog: Draft,
  release: PackageRelease,
  survey: ChangelogSurvey,
): Said[] {
  const breakingIn = ({ entries }: Draft): Set<string> => cited(entries.filter(({ breaking }) => breaking));
  const [inNotes, written] = [cited(notes.entries), cited(changelog.entries)];
  const inChangelog = new Set([...written, ...survey.described]);
  const [notesBreak, changelogBreaks] = [breakingIn(notes), breakingIn(changelog)];
  const skippedByRules = new Set(release.changes.filter(({ skipped }) => skipped).map(({ id }) => id));
  const where = (holds: (id: string) => boolean, warn: (changes: string[]) => Said): Said[] => {
    const changes = release.changes.map(({ id }) => id).filter(holds);
    return changes.length > 0 ? [warn(changes)] : [];
  };
  // Reading the history already warns of a version that is too small for the breaking changes that rules found.
  const tooSmall =
    !release.changes.some(({ breaking }) => breaking) &&
    hidesBreakingChange(release.previous?.version, release.version);
  const versions = { version: release.version, previous: release.previous?.version ?? null };
  return [
    ...where(
      (id) => inNotes.has(id) && !inChangelog.has(id),
      (changes) => say("differs.only_notes", { changes }),
    ),
    ...where(
      (id) => !inNotes.has(id) && (written.has(id) || (inChangelog.has(id) && !skippedByRules.has(id))),
      (changes) => say("differs.only_changelog", { changes }),
    ),
    ...where(
      (id) => notesBreak.has(id) && written.has(id) && !changelogBreaks.has(id),
      (changes) => say("differs.breaks_in_notes", { changes }),
    ),
    ...where(
      (id) => changelogBreaks.has(id) && inNotes.has(id) && !notesBreak.has(id),
      (changes) => say("differs.breaks_in_changelog", { changes }),
    ),
    ...where(
      (id) => tooSmall && (notesBreak.has(id) || changelogBreaks.has(id)),
      (changes) => say("differs.version", { ...versions, changes }),
    ),
  ];
}

/** Every change that users will not read about in one document or in both, with the reason. */
export function leftOut(notes: Draft, changelog: Draft, release: PackageRelease): Proposal["leftOut"] {
  const reasonsIn = ({ skipped }: Draft): Map<string, Said> =>
    new Map(skipped.flatMap(({ changes, reason }) => changes.map((id) => [id, reason])));
  const [fromNotes, fromChangelog] = [reasonsIn(notes), reasonsIn(changelog)];
  const described = cited([...notes.entries, ...changelog.entries]);
  return release.changes.flatMap(({ id, title, skipped }) => {
    const given = fromNotes.get(id) ?? fromChangelog.get(id);
    if (!described.has(id)) return given || skipped ? [{ id, title, reason: given ?? skipped ?? "" }] : [];
    return given
      ? [{ id, title, reason: say(fromNotes.has(id) ? "skip.in_notes" : "skip.in_changelog", { why: given }) }]
      : [];
  });
}
