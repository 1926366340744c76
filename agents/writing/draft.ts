import type { Said } from "../../src/base/said.ts";
import { english } from "../../src/base/said.ts";
import { isCancelled } from "../../src/history/insight.ts";
import { say, says } from "../../src/messages/say.ts";
import { within } from "../../src/model/cost.ts";
import type { Draft, DraftedBy, Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { byId, cited, mustBeDescribed } from "./changes.ts";
import { isCurrent, unsaid, withAllWords } from "./own-words.ts";
import { writeByRules } from "./rules.ts";
import { styleOf } from "./style.ts";
import type { Content, Form, Writer, WriterJob } from "./types.ts";

/** Keeps what still holds of the last draft, writes the changes that it lacks, and then follows the instruction. */
export async function writeDraft(
  given: WriterJob,
  form: Form,
  loadAgent: () => Promise<Writer["agent"]>,
): Promise<Draft> {
  const job = await withAllWords(given, form);
  const all = form.changesOf(job);
  // A change may have been marked as breaking since it was dropped.
  const dropped = all
    .filter((change) => job.dropped.includes(change.id) && !mustBeDescribed(change))
    .map(({ id }) => id);
  const changes = all.filter(({ id }) => !dropped.includes(id));
  const last = job.previous ?? { entries: [], skipped: [] };
  const current = last.entries.filter((entry) => isCurrent(job, form, entry));
  const kept = carryOver({ ...last, entries: current }, byId(changes));
  const settled = cited([...kept.entries, ...kept.skipped]);
  const due = changes.filter(({ id, skipped }) => !skipped && !settled.has(id));
  const revising = job.previous !== null && job.instruction !== null;

  let content = kept;
  let unrevised: Said | null = revising ? say("model.absent") : null;
  if (!job.model) {
    content = { ...kept, entries: [...kept.entries, ...(await writeByRules(job, form, due))] };
  } else if (due.length > 0 || revising) {
    const writer = {
      ...form,
      model: within(job.model, job.allowanceUsd, english(form.name)),
      agent: await loadAgent(),
    };
    if (due.length > 0) content = await (await import("./extend.ts")).extend(job, writer, kept, due);
    if (revising) ({ content, unrevised } = await (await import("./revise.ts")).revise(job, writer, content, changes));
  }

  const { cannot, ...written } = content;
  return {
    ...written,
    entries: [...content.entries, ...unsaid(job, form, content)],
    skipped: [...content.skipped, ...(dropped.length > 0 ? [{ changes: dropped, reason: say("skip.dropped") }] : [])],
    linked: styleOf(job.survey.recentEntries).links,
    draftedBy: authorOf(content),
    warnings: [
      ...fallbackWarnings(content.entries, form),
      ...(unrevised ? [say("model.unrevised", { what: form.name, why: unrevised })] : []),
      ...(cannot ? [say("model.cannot", { what: form.name, why: cannot })] : []),
    ],
  };
}

/** An entry that loses one of its changes may still speak of it, so its other changes are written again. */
function carryOver(previous: Content, changes: Map<string, Change>): Content {
  const flagged = cited(previous.entries.filter(({ breaking }) => breaking));
  const stillHolds = (entry: Entry): boolean =>
    entry.changes.every((id) => {
      const change = changes.get(id);
      if (!change || isCancelled(change) || (change.breaking && !flagged.has(id))) return false;
      return (
        entry.by === "model" ||
        (!change.skipped && (entry.breaking === change.breaking || (change.breaking && "parts" in change)))
      );
    });
  const stillSkipped = ({ changes: ids, reason }: Content["skipped"][number]): Content["skipped"] => {
    const left = ids.filter((id) => {
      const change = changes.get(id);
      return change && !change.skipped && !mustBeDescribed(change);
    });
    return left.length > 0 && !says(reason, "skip.dropped") ? [{ changes: left, reason }] : [];
  };
  const holding = previous.entries.filter(stillHolds);
  // A breaking change that has lost its warning cannot count as described by a milder entry.
  const warned = cited(holding.filter(({ breaking }) => breaking));
  const entries = holding.filter((entry) => entry.changes.every((id) => warned.has(id) || !flagged.has(id)));
  const { conversation, instructions } = previous;
  const isPresent = (id: string): boolean => {
    const change = changes.get(id);
    return !!change && !isCancelled(change);
  };
  const intro = previous.intro?.changes.every(isPresent) ? previous.intro : undefined;
  return { intro, entries, skipped: previous.skipped.flatMap(stillSkipped), conversation, instructions };
}

function authorOf({ entries, skipped }: Content): DraftedBy {
  if (skipped.length === 0 && entries.every(({ by }) => by === "rules")) return "rules";
  return entries.some(({ by }) => by === "rules") ? "mixed" : "model";
}

function fallbackWarnings(entries: Entry[], form: Form): Said[] {
  return [...new Set(entries.flatMap(({ fallback }) => fallback ?? []))].map((reason) => {
    const affected = entries.filter(({ fallback }) => fallback === reason);
    const part = say("text.entries", { entries: affected.length, changes: [...cited(affected)], of: form.name });
    return say("rules.wrote", { what: affected.length < entries.length ? part : form.name, why: reason });
  });
}
