import { persist } from "../../engine/persist.ts";
import { bumpFor } from "../../history/bump.ts";
import { asRead } from "../../history/insight.ts";
import type { Bump } from "../../history/version.ts";
import { breaksIn } from "../../record/breaks.ts";
import type { Reading } from "../../record/reading.ts";
import type { Change } from "../../record/release.ts";
import type { Opinion } from "../../record/review.ts";
import { describeReview } from "../../views/review.ts";
import { move, type Run, reply } from "../run.ts";
import { gatherPullFacts, type PullFacts } from "./facts.ts";
import { type Asked, hearModel } from "./opinion.ts";
import { readPull } from "./pull.ts";

/** Reviews a pull request as it is now. `asked` is null when an event, and no person, has brought it about. */
export async function review(run: Run, repo: string, number: number, asked: Asked): Promise<void> {
  const pull = await persist(run, "pull", null, () => readPull(run, repo, number));
  // Labelled before the checks are read, so that one which ends meanwhile finds this run.
  await move(run, "answered", { labels: { commit: pull.head } });
  const facts = await gatherPullFacts(run, repo, pull);
  const { opinion, why } = await hearModel(run, facts, asked);
  const commands = await run.step("commands", () => run.world.repository(repo).config.triggers.comment);

  const change = changeOf(facts, opinion?.head === pull.head ? opinion.entry : null);
  await reply(run, describeReview({ ...facts, ...pull, change, bump: bumpOf(change, facts), opinion, why, commands }));
}

/** The model's reading counts for what it would in a release, and a break is never skipped. */
function changeOf({ change, fragments, api }: PullFacts, entry: Opinion["entry"]): Change {
  const reading: Reading | null = entry && {
    ...entry,
    ...{ change: change.id, by: "model", effect: entry.text, migration: null, quotes: [] },
  };
  const read = reading ? { ...asRead(change, reading, fragments), title: reading.effect || change.title } : change;
  const isStated = fragments.some(({ bumps }) => Object.values(bumps).some((bump) => bump !== "none"));
  return isStated || breaksIn(api).length > 0 ? { ...read, skipped: null } : read;
}

function bumpOf(change: Change, { previous, api }: PullFacts): Bump | null {
  const bump = bumpFor(change, previous?.version);
  return bump === "patch" && breaksIn(api).length > 0 ? "minor" : bump;
}
