import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { english } from "../../src/base/said.ts";
import { onCleanup } from "../helpers/cleanup.ts";
import type { Played } from "../model-based/play.ts";
import { openSite } from "../model-based/remote.ts";
import type { Scene } from "../model-based/scene.ts";
import { kindOf, playSeed, storyOf } from "../model-based/seeds.ts";

/** `sequences [COUNT] [FIRST_SEED]`: the model-based test, on every core. One seed alone also prints its runs. */
export default async function ([count = "2000", first = "1"]: string[]): Promise<void> {
  const seeds = Array.from({ length: Number(count) }, (_, index) => Number(first) + index);
  if (seeds.length === 1) return playAlone(seeds[0]);
  const began = Date.now();
  const players = await Promise.all(Array.from({ length: availableParallelism() }, startPlayer));
  const reached = new Map<string, number>();
  const failures = new Map<string, { seeds: number[]; shortest: [number, Played] }>();

  await shareOut(players, seeds, async (player, seed) => {
    const played = await ask(player, seed);
    if (seed % 100 === 0) console.log(`… seed ${seed}`);
    const moves = played.steps.map(({ move }) => `move: ${move}`);
    for (const name of new Set([`mode: ${played.mode}`, ...moves, ...played.reached]))
      reached.set(name, (reached.get(name) ?? 0) + 1);
    if (!played.problem) return;
    process.exitCode = 1;
    const { seeds = [], shortest = [seed, played] } = failures.get(kindOf(played.problem)) ?? {};
    if (seeds.length === 0) console.log(storyOf(seed, played));
    const shorter = played.steps.length < shortest[1].steps.length;
    failures.set(kindOf(played.problem), { seeds: [...seeds, seed], shortest: shorter ? [seed, played] : shortest });
  });

  console.log(`${count} sequences in ${Math.round((Date.now() - began) / 1000)} s, of which so many had:`);
  for (const name of [...reached.keys()].sort()) console.log(`${String(reached.get(name)).padStart(6)}  ${name}`);
  console.log(`failed: ${[...failures.values()].flatMap(({ seeds }) => seeds).length} (target 0)`);
  await shareOut(players, [...failures.values()], async (player, { seeds, shortest: [seed, played] }) =>
    console.log(`\n${storyOf(seed, await ask(player, played))}\n  Seeds that fail so: ${seeds.join(" ")}`),
  );
}

/** Most of a sequence's time goes to starting git, and a process with less memory does that sooner. */
async function startPlayer(): Promise<ChildProcess> {
  const player = fork(new URL("../model-based/player.ts", import.meta.url), {
    execArgv: [...process.execArgv, "--max-semi-space-size=2", "--single-threaded-gc"],
    env: { ...process.env, MALLOC_ARENA_MAX: "1", ...(existsSync("/dev/shm") && { TMPDIR: "/dev/shm" }) },
  });
  player.on("exit", (code) => code && process.exit(code));
  onCleanup(() => player.disconnect());
  await once(player, "message");
  return player;
}

async function ask(player: ChildProcess, job: number | Played): Promise<Played> {
  player.send(job);
  return (await once(player, "message"))[0];
}

async function shareOut<Job>(
  players: ChildProcess[],
  jobs: Job[],
  run: (player: ChildProcess, job: Job) => Promise<void>,
): Promise<void> {
  const left = jobs.values();
  await Promise.all(
    players.map(async (player) => {
      for (const job of left) await run(player, job);
    }),
  );
}

async function playAlone(seed: number): Promise<void> {
  const played = await playSeed(await openSite(), seed, printRuns);
  console.log(storyOf(seed, played));
  if (played.problem) process.exitCode = 1;
}

async function printRuns({ threads, stage }: Scene): Promise<void> {
  for (const { name, run } of threads.values()) {
    console.log(`The run for ${name}:`);
    for (const { type, data } of await stage.log(run)) {
      if (type === "input") console.log(`  ${data.text ?? data.trigger?.kind ?? data.kind} (input)`);
      if (type === "state") console.log(`    ${data.state} ${data.failure?.problem ?? ""}`);
      if (type === "proposal") console.log(`    revision ${data.revision}: ${data.documents[0].tag}, ${data.verdict}`);
      if (type === "approval") console.log(`    approved by ${data.by.id}`);
      if (type === "reply") console.log(`    "${english(data.text)}"`);
    }
  }
}
