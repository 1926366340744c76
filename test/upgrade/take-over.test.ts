import { expect, test } from "vitest";
import { onBoth } from "../store/databases.ts";
import { approval, message, startUpgrade } from "./stage.ts";

const ONE_RELEASE = {
  state: "published",
  unhandled: 0,
  thread: [expect.stringContaining("v2.3.0: published")],
  pins: ["commit 1", "tag 1"],
  results: { land: "done", draft: "done", release: "done" },
  revisions: [1],
  releases: [{ tag_name: "v2.3.0", draft: false }],
};

onBoth((newDatabase) => {
  test("a prepare that is cut off after any event ends in one card, with revision 1", async () => {
    const { cutEverywhere } = await startUpgrade(newDatabase, "direct");
    const seen = await cutEverywhere(message("prepare"));
    expect(seen).toMatchObject({
      state: "proposed",
      revisions: [1],
      thread: [expect.stringContaining("by the model")],
    });
    expect(seen.cuts).toBeGreaterThan(30);
  });

  test("a direct publish that is cut off after any event ends in one commit, tag and release", async () => {
    const { handle, cutEverywhere } = await startUpgrade(newDatabase, "direct");
    await handle(message("prepare"));
    const seen = await cutEverywhere(approval(1));
    expect(seen).toMatchObject({ ...ONE_RELEASE, pulls: [] });
    expect(seen.history.filter((line) => line.includes("2.3.0"))).toEqual([
      "chore: release 2.3.0 (HEAD -> main, tag: v2.3.0)",
    ]);
    expect(seen.cuts).toBeGreaterThan(15);
  });

  test("a publish by pull request that is cut off after any event ends in one of those too", async () => {
    const { handle, cutEverywhere, merge } = await startUpgrade(newDatabase, "pull-request");
    await handle(message("prepare"));
    const opened = await cutEverywhere(approval(1));
    expect(opened).toMatchObject({ state: "awaiting_merge", pulls: [{ state: "open" }], pins: ["commit 1"] });
    expect(opened.results).toEqual({ "pull-request": "waiting" });

    const seen = await cutEverywhere(await merge("test-writer"));
    expect(seen).toMatchObject({ ...ONE_RELEASE, pulls: [{ state: "closed" }] });
    expect(seen.history.filter((line) => line.includes("2.3.0"))).toEqual([
      "chore: release 2.3.0 (#101) (HEAD -> main, tag: v2.3.0)",
    ]);
    expect(Math.min(opened.cuts, seen.cuts)).toBeGreaterThan(15);
  });
});
