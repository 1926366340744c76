import { beforeAll, expect, test } from "vitest";
import { openSite, type Site } from "./remote.ts";
import { playSeed, storyOf } from "./seeds.ts";

// The benchmark plays thousands. Seed 1 cancels a queued approval, and 14 and 18 meet foreign tags.
const SEEDS = [1, 3, 4, 5, 14, 18];

let site: Site;
beforeAll(async () => {
  site = await openSite();
});

test.each(SEEDS)("whatever people do, only what they approved is published: seed %i", async (seed) => {
  const played = await playSeed(site, seed);
  expect(played.problem, storyOf(seed, played)).toBeNull();
});
