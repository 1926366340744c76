import { beforeAll, expect, test } from "vitest";
import { openSite, type Site } from "./remote.ts";
import { playSeed, storyOf } from "./seeds.ts";

// The benchmark plays thousands, and shortens those that fail.
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

let site: Site;
beforeAll(async () => {
  site = await openSite();
});

test.each(SEEDS)("whatever people do, only what they approved is published: seed %i", async (seed) => {
  const played = await playSeed(site, seed);
  expect(played.problem, storyOf(seed, played)).toBeNull();
});
