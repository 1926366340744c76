// From a seed to a sequence, and from a failed sequence to a short story.

import { createHash } from "node:crypto";
import { MOVES, type MoveName } from "./moves.ts";
import { isPossible, type Played, play, type Step } from "./play.ts";
import type { Site } from "./remote.ts";
import { cardIn, type Scene } from "./scene.ts";

const SECOND_THOUGHTS: MoveName[] = ["cancel", "turn the check red", "tag a higher version"];

type Choose = <T>(options: readonly T[], weigh?: (option: T) => number) => T;

function chooser(seed: number): Choose {
  let draws = 0;
  return (options, weigh = () => 1) => {
    const fraction = createHash("sha256").update(`${seed}:${++draws}`).digest().readUInt32BE() / 2 ** 32;
    let left = fraction * options.reduce((sum, option) => sum + weigh(option), 0);
    return options.find((option) => {
      left -= weigh(option);
      return left < 0;
    });
  };
}

/** Favours what is likeliest to find a fault: an approval that is new, and second thoughts while one is queued. */
function weightOf({ stage, threads, consents }: Scene, { move, on }: Step): number {
  const [weight] = MOVES[move];
  const thread = threads.get(on);
  const tag = cardIn(thread)?.proposal?.documents[0].tag;
  const approved = consents.some((given) => given.thread === thread && given.tag === tag && !given.cancelled);
  if (move === "approve" && approved) return weight / 3;
  return approved && stage.due.has(thread.run) && SECOND_THOUGHTS.includes(move) ? weight * 4 : weight;
}

function* randomSteps(scene: Scene, choose: Choose, mode: Played["mode"]): Iterable<Step> {
  const { threads } = scene;
  const oneIn = (times: number): boolean => choose([true, false], (yes) => (yes ? 1 : times - 1));
  yield { move: "prepare", on: "main" };
  if (oneIn(6)) yield { move: "prepare", on: "maintenance" };
  // Most of what can go wrong in this mode needs a pull request.
  if (mode === "pull-request" && !oneIn(4)) yield { move: "approve", on: "main" };

  for (let left = choose([2, 3, 4, 5, 6, 7, 9]); left > 0; left--) {
    const open = [...threads.values()].filter((thread) => cardIn(thread)?.says !== "published");
    if (open.length === 0 && !oneIn(5)) return;
    const possible = (open.length > 0 ? open : [threads.get("main")])
      .flatMap(({ name: on }) => Object.keys(MOVES).map((move: MoveName): Step => ({ move, on })))
      .filter((step) => isPossible(scene, step));
    yield {
      ...choose(possible, (step) => weightOf(scene, step)),
      webhooks: oneIn(3) ? choose(["lost", "late", "doubled"]) : undefined,
      worker: oneIn(2) ? choose(["busy", "busy", "busy", "busy", "pauses"]) : undefined,
    };
  }
}

export function playSeed(site: Site, seed: number, inspect?: (scene: Scene) => Promise<void>): Promise<Played> {
  const choose = chooser(seed);
  const mode = choose(["pull-request", "pull-request", "direct"] as const);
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
