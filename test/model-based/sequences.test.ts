import { beforeAll, expect, test } from "vitest";
import { openSite, type Site } from "./remote.ts";
import { playSeed, storyOf } from "./seeds.ts";

// The benchmark plays many more. These fail when a mend is taken out: a queued cancel (1), a foreign tag (18),
// Latest (112), a red check (113), and a version that was set in the pull request (165, 492).
const SEEDS = [1, 18, 112, 113, 165, 492];

let site: Site;
beforeAll(async () => {
  site = await openSite();
});

test.each(SEEDS)("whatever people do, only what they approved is published: seed %i", async (seed) => {
  const played = await playSeed(site, seed);
  expect(played.problem, storyOf(seed, played)).toBeNull();
});
