import type { Step } from "../../src/base/step.ts";
import { count } from "../../src/base/text.ts";
import { say } from "../../src/messages/say.ts";
import { runAgent } from "../../src/model/loop.ts";
import type { Model } from "../../src/model/types.ts";
import { cut, inBatches, reasonOf } from "../batches.ts";
import { excerpt, type Sources, under } from "../evidence/dossier.ts";
import { evidenceFrom } from "../evidence/grounds.ts";
import { reviewerAgent, type Submitted } from "../reviewer.ts";
import { cited } from "../writing/changes.ts";
import type { Doubt, Item } from "./doubts.ts";
import { checkDoubt } from "./gate.ts";

export interface ReviewJob extends Sources {
  step: Step;
  model: Model;
}

export interface Review {
  doubts: Doubt[];
  /** The items that the model did not get to, and why. */
  unchecked: { items: Item[]; why: string }[];
}

const BATCH_SIZE = 50;
// Characters: more than the reader had, so that nothing true is doubted for want of being shown.
const ROOM = { batch: 75_000, least: 1000, most: 8000 };

export async function review(job: ReviewJob, items: Item[]): Promise<Review> {
  const { step, model, release } = job;
  await step.note(say("progress.checking"));
  // What both documents say of a change goes into one conversation, which has its evidence.
  const places = new Map(release.changes.map(({ id }, place) => [id, place]));
  const placeOf = ({ changes }: Item): number => places.get(changes[0] ?? "") ?? 0;
  const batches = cut(
    items.toSorted((a, b) => placeOf(a) - placeOf(b)),
    BATCH_SIZE,
  );
  const results = await inBatches<Item, Doubt[]>(step, batches, {
    brief: ({ due }) => listEvidence(job, cited(due)),
    async attempt({ due }, listed, step) {
      const evidence = evidenceFrom(job);
      const check = (doubts: Submitted[]): Promise<string[][]> =>
        Promise.all(doubts.map((doubt) => checkDoubt(doubt, due, evidence)));
      const agent = reviewerAgent(job, async (doubts) => (await check(doubts)).flat());
      const outcome = await runAgent({ step, model }, agent, {
        text: `Check each of the ${count(due.length, "item")} in the document "Items" against the document "Evidence".`,
        data: { Evidence: listed, Items: due.map(show).join("\n") },
      });
      if (outcome.ending === "accepted") return { value: asDoubts(outcome.value.doubts, due) };
      const { lastRejected, ...setback } = outcome;
      const last = lastRejected?.doubts ?? [];
      const problems = await step("sound-part", () => check(last));
      return {
        setback,
        value: asDoubts(
          last.filter((_, at) => problems[at]?.length === 0),
          due,
        ),
      };
    },
  });
  await step.note(say("progress.done"));
  return {
    doubts: results.flatMap(({ value }) => value ?? []),
    unchecked: results.flatMap(({ due, setback }) => (setback ? { items: due, why: reasonOf(setback) } : [])),
  };
}

const asDoubts = (submitted: Submitted[], items: Item[]): Doubt[] =>
  items.flatMap((item, at) => {
    const found = submitted.find((doubt) => doubt.item === at + 1);
    return found ? { item, fault: found.fault, why: found.why.replace(/\s+/g, " ") } : [];
  });

function show({ section, breaking, text, changes, guide }: Item, at: number): string {
  const marks = breaking && section !== "breaking" ? `${section}, breaking` : section;
  const code = guide ? ["Before:", guide.before, "After:", guide.after] : [];
  return under(`${at + 1}. [${marks}] ${changes.join(", ")}: ${text}`, code);
}

/** Without the categories, which are the reader's opinion. */
async function listEvidence(job: ReviewJob, ids: Set<string>): Promise<string> {
  const dossiers = await evidenceFrom(job).read([...ids]);
  const room = Math.min(Math.max(Math.floor(ROOM.batch / ids.size), ROOM.least), ROOM.most);
  return job.release.changes
    .flatMap((change) => {
      const dossier = dossiers.get(change.id);
      return dossier ? under(`${change.id} ${change.title}`, excerpt(change, dossier, room)) : [];
    })
    .join("\n\n");
}
