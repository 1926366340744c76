// Plays one sequence: random moves, and then a fair run-out, which must end in a release.

import assert from "node:assert/strict";
import { MOVES, type MoveName } from "./moves.ts";
import { FIRST_TAG, openRemote, type Site } from "./remote.ts";
import { checkCards, checkWrites } from "./rules.ts";
import { cardIn, type Scene } from "./scene.ts";
import { type Mode, openStage } from "./stage.ts";

export interface Step {
  move: MoveName;
  on: string;
  /** What becomes of the webhooks that it causes. A double arrives now, and again with the late ones. */
  webhooks?: "lost" | "late" | "doubled";
  /** The worker is busy until a later step, or gets only as far as its first pause. */
  worker?: "busy" | "pauses";
}

export interface Played {
  mode: Mode;
  /** Those that were possible, without the run-out. */
  steps: Step[];
  reached: string[];
  problem: string | null;
}

const MOST_ROUNDS = 4;

/** `script` may look at the scene to choose each next step. `inspect` sees the scene as it ends. */
export async function play(
  site: Site,
  mode: Mode,
  script: (scene: Scene) => Iterable<Step>,
  inspect?: (scene: Scene) => Promise<void>,
): Promise<Played> {
  const remote = openRemote(site);
  const stage = await openStage(site, remote, mode);
  let count = 0;
  const scene: Scene = {
    ...{ remote, stage, threads: new Map(), consents: [], committed: [], foreign: new Set(), late: [], lostAny: false },
    known: { tags: remote.tags, notes: new Map([[FIRST_TAG, remote.hosted.releases[0].body]]), latest: FIRST_TAG },
    reached: new Set(),
    next: () => ++count,
  };
  const steps: Step[] = [];
  let problem = null;
  try {
    for (const step of script(scene)) {
      if (!isPossible(scene, step)) continue;
      steps.push(step);
      await take(scene, step);
    }
    if (scene.reached.has("published")) scene.reached.add("published before the run-out");
    await runOut(scene);
  } catch (error) {
    problem = error instanceof assert.AssertionError ? error.message.split("\n")[0] : `crash: ${error.stack}`;
  }
  await inspect?.(scene);
  await stage.close();
  remote.close();
  return { mode, steps, reached: [...scene.reached], problem };
}

export const isPossible = (scene: Scene, { move, on }: Step): boolean => Boolean(MOVES[move][1](scene, on));

async function take(scene: Scene, step: Step): Promise<void> {
  const act = MOVES[step.move][1](scene, step.on);
  if (!act) return;
  await act();
  await settle(scene, step);
}

async function settle(scene: Scene, { webhooks, worker }: Partial<Step> = {}): Promise<void> {
  const { stage, remote, threads, reached } = scene;
  await send(scene, webhooks);
  if (worker === "busy") return;
  do {
    for (const run of [...stage.due]) {
      await stage.turn(run);
      checkWrites(scene, remote.sync("test-bot"));
      await send(scene, webhooks);
      const thread = [...threads.values()].find((each) => each.run === run);
      const card = await stage.cardOf(run);
      thread?.cards.push(card);
      reached.add(`a card that says "${card.says}"`);
    }
  } while (stage.due.size > 0 && worker !== "pauses");
  if (stage.due.size === 0) checkCards(scene);
}

async function send(scene: Scene, fate: Step["webhooks"]): Promise<void> {
  const { remote, stage, threads, late, reached } = scene;
  for (const webhook of remote.outbox.splice(0)) {
    if (fate) reached.add(`a ${fate} webhook`);
    if (fate === "lost") scene.lostAny = true;
    if (fate === "late" || fate === "doubled") late.push(webhook);
    if (fate === "lost" || fate === "late") continue;
    const [run] = (await stage.route(webhook)).runIds;
    const tag = webhook.payload.ref?.split("refs/tags/")[1];
    if (run && scene.foreign.has(tag)) threads.set(tag, { name: tag, run, cards: [], calledOff: false });
  }
}

/** Everything arrives, and people do what the cards ask of them until each branch is released. */
async function runOut(scene: Scene): Promise<void> {
  const { remote, threads, late, foreign } = scene;
  remote.outbox.push(...late.splice(0));
  await settle(scene);
  for (const on of [...threads.keys()].filter((name) => remote.branches.has(name))) {
    const says = (): string => cardIn(threads.get(on)).says;
    const isReleased = (): boolean =>
      says() === "published" || (says() === "nothing to release" && !hasUntaggedCode(scene, on));
    for (let round = 1; !isReleased(); round++) {
      assert.ok(round <= MOST_ROUNDS, `progress: ${on} is never released, and its card says "${says()}"`);
      // A foreign tag may have taken the version that was asked for.
      const ask = round > 2 && foreign.size > 0 ? "prepare a patch" : "refresh";
      const again = isPossible(scene, { move: ask, on }) ? ask : "retry";
      for (const move of ["turn the check green", again, "approve", "merge"] as const) await take(scene, { move, on });
    }
  }
}

const hasUntaggedCode = ({ remote }: Scene, branch: string): boolean =>
  remote.git("rev-list", `refs/heads/${branch}`, "--not", "--tags", "--", "src") !== "";
