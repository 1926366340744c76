import { beforeAll, expect, test } from "vitest";
import { openSite, type Site } from "./remote.ts";
import { playSeed, storyOf } from "./seeds.ts";

// The benchmark plays thousands. Seed 1 cancels a queued approval, 14 and 18 meet foreign tags, and in
// 165 and 492 a version that someone set in the pull request gives way.
const SEEDS = [1, 4, 14, 18, 165, 492];

let site: Site;
beforeAll(async () => {
  site = await openSite();
});

test.each(SEEDS)("whatever people do, only what they approved is published: seed %i", async (seed) => {
  const played = await playSeed(site, seed);
  expect(played.problem, storyOf(seed, played)).toBeNull();
});
