// The maintainers' own words, from the pending section or a fragment, come before any title.
import { wordsOfFragments } from "../../src/files/changelog/written.ts";
import type { Written } from "../../src/files/types.ts";
import { isCancelled } from "../../src/history/insight.ts";
import { asCategory, asNoise } from "../../src/history/kinds.ts";
import { says } from "../../src/messages/say.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { byId, cited } from "./changes.ts";
import { withoutCredits, withoutReferences } from "./references.ts";
import type { Content, Form, WriterJob } from "./types.ts";

/** Adds the words of fragments, which count though the project keeps no changelog, and for the notes those of prereleases. */
export async function withAllWords(job: WriterJob, form: Form): Promise<WriterJob> {
  const { survey, release } = job;
  const ofFragments = release.fragments?.length ? await wordsOfFragments(release) : [];
  const ofPrereleases = (form.usesOwnWords && survey.prereleased) || [];
  return { ...job, survey: { ...survey, written: [...writtenFor(job), ...ofFragments, ...ofPrereleases] } };
}

const writtenFor = ({ survey }: WriterJob): Written[] => survey.written ?? [];

export const wordsAbout = (job: WriterJob, id: string): string[] =>
  writtenFor(job).flatMap(({ text, changes }) => (changes.includes(id) ? [text] : []));

/** All that is written, or only what speaks of no change, as lines for the model. */
export const alreadyWritten = (job: WriterJob, form: Form): string[] =>
  writtenFor(job).flatMap(({ text, changes }) => (form.usesOwnWords && changes.length > 0 ? [] : [text]));

/** An entry for each thing that was written about `changes`. */
export function inOwnWords(job: WriterJob, form: Form, changes: Change[]): Entry[] {
  if (!form.usesOwnWords) return [];
  const known = byId(changes);
  return writtenFor(job).flatMap((written) => {
    const subjects = written.changes.flatMap((id) => known.get(id) ?? []);
    return subjects.length > 0 ? [entryOf(written, form, subjects)] : [];
  });
}

/** What was written about no change, or about one that rules skipped: if it was worth writing, it is worth reading. */
export function unsaid(job: WriterJob, form: Form, { entries, skipped }: Content): Entry[] {
  if (!form.usesOwnWords) return [];
  const known = byId(job.release.changes);
  const settled = new Set([...cited([...entries, ...skipped]), ...job.dropped]);
  return writtenFor(job).flatMap((written) => {
    const subjects = written.changes.flatMap((id) => known.get(id) ?? []);
    const isHousekeeping = written.kind !== "intro" && asNoise(written.kind) !== null && subjects.length > 0;
    const isSettled = subjects.some((change) => settled.has(change.id) || isCancelled(change) || isKeptOut(change));
    return isHousekeeping || isSettled ? [] : [entryOf(written, form, subjects)];
  });
}

const isKeptOut = ({ skipped }: Change): boolean =>
  says(skipped, "skip.label", "skip.marker", "skip.by_settings", "skip.excluded", "skip.unlisted_fragment");

/** Whether an entry that rules wrote is still what they would write: the maintainers may have written since. */
export function isCurrent(job: WriterJob, form: Form, entry: Entry): boolean {
  if (entry.by === "model" || !form.usesOwnWords) return true;
  const words = entry.changes.flatMap((id) => wordsAbout(job, id));
  // Those about no change are added afresh each time.
  if (words.length === 0) return entry.changes.length > 0;
  // Several entries for one change are all written again, or one that is new would be missed.
  const [only = "", ...others] = new Set(words);
  return others.length === 0 && entry.text.startsWith(tidied(only, entry.changes));
}

function tidied(text: string, ids: string[]): string {
  const bare = withoutCredits(text);
  return withoutReferences(bare.replace(/ (#\d+)$/, (last, id) => (ids.includes(id) ? "" : last)));
}

function entryOf({ text, kind }: Written, form: Form, subjects: Change[]): Entry {
  const breaking = kind === "breaking" || subjects.some((change) => change.breaking);
  const changes = subjects.map(({ id }) => id);
  const [guessed = "changed"] = subjects.map((change) => change.category);
  const category = guessed === "security" ? guessed : (asCategory(kind) ?? guessed);
  return {
    section: kind === "intro" ? kind : form.sectionOf({ category, breaking }),
    // With no change to cite, its own references are all that a reader has.
    text: subjects.length > 0 ? tidied(text, changes) : text,
    changes,
    breaking,
    by: "rules",
  };
}
