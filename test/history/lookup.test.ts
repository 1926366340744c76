import { expect, test } from "vitest";
import { earlierReleases, releaseThatShipped } from "../../src/history/lookup.ts";
import { readLead } from "../helpers/release.ts";
import { mergePull, onBranch, released } from "./support.ts";

function example() {
  const repo = released();
  const fix = repo.commit("fix: crash (#65)");
  onBranch(repo, "1.0.x", "v1.0.0", () => [repo.git("cherry-pick", "-x", fix), repo.tag("v1.0.1")]);
  onBranch(repo, "topic", "main", () => repo.commit("work"));
  const merge = mergePull(repo, "topic", 655, "Add colours");
  for (const tag of ["nightly", "v1.1.0-rc.1", "ui@9.0.0"]) repo.tag(tag);
  repo.git("tag", "-a", "-m", "Colours\n\nAt last.", "v1.1.0");
  const open = repo.commit("feat: next (#700)\n\nFollows #656.");
  return { repo, fix, merge, open };
}

test("the release that shipped a change is the first stable one, backports included", async () => {
  const { repo, fix, merge, open } = example();
  const shipped = (wanted) => releaseThatShipped(repo.dir, wanted);
  expect(await shipped("#655")).toEqual({ commit: merge, title: "Add colours", tag: "v1.1.0" });
  for (const wanted of ["65", fix])
    expect(await shipped(wanted)).toEqual({ commit: fix, title: "crash", tag: "v1.0.1" });
  expect(await shipped("#700")).toEqual({ commit: open, title: "next", tag: null });
  for (const wanted of ["#656", "--all", "abcdef1234"]) expect(await shipped(wanted)).toBeNull();
});

test("earlier releases come highest first, with their own messages", async () => {
  const { repo } = example();
  expect(await earlierReleases(repo.dir, await readLead(repo.dir, {}), 2)).toEqual([
    { tag: "v1.1.0", date: "2026-01-01", message: "Colours\n\nAt last." },
    { tag: "v1.1.0-rc.1", date: "2026-01-01", message: "" },
  ]);
});
