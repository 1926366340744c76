import { canContinue } from "../../src/model/conversation.ts";
import { runAgent } from "../../src/model/loop.ts";
import type { Outcome } from "../../src/model/types.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";
import { reasonOf } from "../batches.ts";
import { revisionTask, summaryOf } from "./briefing.ts";
import { byId, cited } from "./changes.ts";
import { factsReader } from "./facts.ts";
import { asContent, checkSubmission, sameWords } from "./gate.ts";
import type { Content, Submission, Writer, WriterJob } from "./types.ts";

/** Follows the job's instruction. If the model fails, the draft stands and `unrevised` says why. */
export async function revise(
  job: WriterJob,
  writer: Writer,
  draft: Content,
  citable: Change[],
): Promise<{ content: Content; unrevised: string | null }> {
  const changes = byId(citable);
  const { model, agent: agentAt } = writer;
  const factsFor = factsReader(job, writer, changes);
  async function check(submission: Submission): Promise<string[]> {
    const displaced = displacedBy(submission, draft);
    const due = [...cited([...displaced])].filter((id) => !changes.get(id)?.skipped);
    const repeated = submission.entries.filter((entry) =>
      draft.entries.some((other) => !displaced.has(other) && other.by === "model" && sameWords(entry, other)),
    );
    const described = cited([...draft.entries, ...submission.entries]);
    return [
      ...checkSubmission(submission, await factsFor(submission, due)),
      ...repeated.map(({ changes }) => `The entry for ${changes.join(", ")} repeats one that stays in the draft.`),
      ...(submission.lead ?? []).filter((id) => !described.has(id)).map((id) => `${id} cannot lead: it has no entry.`),
    ];
  }
  const agent = agentAt({ job, draft, check });

  let outcome: Outcome<Submission> | undefined;
  const { conversation: continues } = draft;
  if (continues && canContinue(job.step.logged, continues, agent.tools)) {
    const task = { ...revisionTask(job, draft, null), continues };
    outcome = await runAgent({ step: job.step.under("revise"), model }, agent, task);
  }
  if (!outcome || outcome.ending === "too_long") {
    const step = job.step.under("revise-anew");
    const summary = await step("summary", () => summaryOf(job, draft));
    outcome = await runAgent({ step, model }, agent, revisionTask(job, draft, summary));
  }
  if (outcome.ending !== "accepted") return { content: draft, unrevised: reasonOf(outcome) };
  const instructions = [...(draft.instructions ?? []), job.instruction ?? ""];
  const content = { ...apply(outcome.value, draft, changes), conversation: outcome.conversation, instructions };
  return { content, unrevised: null };
}

/** A submission replaces all that the draft says of the changes that it cites. */
function displacedBy({ entries, skipped }: Submission, draft: Content): Set<Entry> {
  const touched = cited([...entries, ...skipped]);
  return new Set(draft.entries.filter(({ changes }) => changes.some((id) => touched.has(id))));
}

function apply(submission: Submission, draft: Content, changes: Map<string, Change>): Content {
  const { intro, entries, skipped, cannot } = asContent(submission, changes);
  const displaced = displacedBy(submission, draft);
  const touched = cited([...submission.entries, ...submission.skipped]);
  // A reworded entry keeps its place, unless it is to lead.
  const place = (entry: Entry): number => {
    const leads = submission.lead?.findIndex((id) => entry.changes.includes(id)) ?? -1;
    if (leads >= 0) return leads - changes.size;
    const kept = draft.entries.indexOf(entry);
    const at =
      kept >= 0 ? kept : draft.entries.findIndex((old) => old.changes.some((id) => entry.changes.includes(id)));
    return at >= 0 ? at : draft.entries.length;
  };
  const placed = [...draft.entries.filter((entry) => !displaced.has(entry)), ...entries].map((entry) => ({
    entry,
    at: place(entry),
  }));
  const stillSkipped = draft.skipped.map((skip) => ({
    ...skip,
    changes: skip.changes.filter((id) => !touched.has(id)),
  }));
  return {
    intro: submission.intro ? intro : draft.intro,
    cannot,
    entries: placed.sort((a, b) => a.at - b.at).map(({ entry }) => entry),
    skipped: [...stillSkipped.filter(({ changes }) => changes.length > 0), ...skipped],
  };
}
