// From a seed to a sequence, and from a failed sequence to a short story.

import { createHash } from "node:crypto";
import { MOVES, type MoveName } from "./moves.ts";
import { isPossible, type Played, play, type Step } from "./play.ts";
import type { Site } from "./remote.ts";
import { cardIn, type Scene } from "./scene.ts";

type Choose = <T>(options: [weight: number, option: T][]) => T;

function chooser(seed: number): Choose {
  let draws = 0;
  return (options) => {
    const fraction = createHash("sha256").update(`${seed}:${++draws}`).digest().readUInt32BE() / 2 ** 32;
    let left = fraction * options.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, option] of options) {
      if (left < weight) return option;
      left -= weight;
    }
  };
}

function* randomSteps(scene: Scene, choose: Choose, mode: Played["mode"]): Iterable<Step> {
  const { threads } = scene;
  yield { move: "prepare", on: "main" };
  if (
    choose([
      [1, true],
      [4, false],
    ])
  )
    yield { move: "prepare", on: "maintenance" };
  // Most of what can go wrong in this mode needs a pull request.
  if (
    mode === "pull-request" &&
    choose([
      [3, true],
      [1, false],
    ])
  )
    yield { move: "approve", on: "main" };

  for (let left = choose([3, 4, 5, 6, 7, 8, 10].map((length) => [1, length])); left > 0; left--) {
    const open = [...threads.values()].filter((thread) => cardIn(thread)?.says !== "published");
    if (
      open.length === 0 &&
      choose([
        [4, true],
        [1, false],
      ])
    )
      return;
    const options = (open.length > 0 ? open : [threads.get("main")]).flatMap(({ name: on }) =>
      Object.entries(MOVES).map(([move, [weight]]): [number, Step] => [weight, { move: move as MoveName, on }]),
    );
    yield {
      ...choose(options.filter(([, step]) => isPossible(scene, step))),
      webhooks: choose([
        [12, undefined],
        [2, "lost"],
        [3, "late"],
        [2, "doubled"],
      ]),
      worker: choose([
        [6, undefined],
        [4, "busy"],
        [1, "pauses"],
      ]),
    };
  }
}

export function playSeed(site: Site, seed: number, inspect?: (scene: Scene) => Promise<void>): Promise<Played> {
  const choose = chooser(seed);
  const mode = choose<Played["mode"]>([
    [2, "pull-request"],
    [1, "direct"],
  ]);
  return play(site, mode, (scene) => randomSteps(scene, choose, mode), inspect);
}

/** The same for two failures that differ only in their versions and numbers. */
export const kindOf = (problem: string | null): string | undefined => problem?.replace(/[\d.]+/g, "N");

/** Leaves out each step, and then each mishap, that the failure does not need. */
export async function shrink(site: Site, failed: Played): Promise<Played> {
  let least = failed;
  const simplifications = [
    (): Step[] => [],
    (step: Step): Step[] | undefined => step.webhooks && [{ ...step, webhooks: undefined }],
    (step: Step): Step[] | undefined => step.worker && [{ ...step, worker: undefined }],
  ];
  for (const simplify of simplifications) {
    for (let index = least.steps.length - 1; index > 0; index = Math.min(index, least.steps.length) - 1) {
      const simpler = simplify(least.steps[index]);
      const tried = simpler && (await play(site, least.mode, () => least.steps.toSpliced(index, 1, ...simpler)));
      if (tried && kindOf(tried.problem) === kindOf(failed.problem)) least = tried;
    }
  }
  return least;
}

export function storyOf(seed: number, { mode, steps, problem }: Played): string {
  const lines = steps.map(({ move, on, webhooks, worker }) =>
    [`  ${on}: ${move}`, webhooks && `webhooks ${webhooks}`, worker && `worker ${worker}`].filter(Boolean).join(", "),
  );
  const alone = `npm run bench -- sequences 1 ${seed}`;
  return [`Seed ${seed}, ${mode}: ${problem ?? "no fault"}`, ...lines, `  then the run-out (${alone})`].join("\n");
}
