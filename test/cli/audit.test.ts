import { expect, test } from "vitest";
import { quickProject, startStage } from "../publish/stage.ts";

test("runs are found by state, short name and tag, with who asked, who approved and why", async () => {
  const direct = { publish: "direct" };
  const { service, repos } = await startStage([direct, direct], { project: () => quickProject({ broken: "" }) });
  const [first, second] = repos;
  await first.say("dance", "test-stranger", 2);
  await first.say("prepare", "test-writer");
  const { id } = await first.say("approve 1 known <b>flake");
  await second.say("prepare");
  const list = async (...args) => (await service.cli("runs", "list", "--json", ...args)).json;

  expect((await list("--repo", "widgets")).map(({ state }) => state)).toEqual(["published", "answered"]);
  expect((await list("--releases")).map(({ repo }) => repo)).toEqual(["acme/widgets1", "acme/widgets"]);
  expect(await list("--state", "published,stalled")).toMatchObject([
    { id, requestedBy: { id: "test-writer" }, approvedBy: { id: "test-approver" }, override: "known <b>flake" },
  ]);
  for (const [args, said] of [
    [["list", "--state", "publishd"], "The nearest is published"],
    [["list", "--repo", "wigdets"], "Did you mean acme/widgets?"],
    [["show", "v2.3.0"], "each have a run for v2.3.0"],
    [["show", "v9.0.0"], "There is no run for v9.0.0"],
  ])
    expect((await service.cli("runs", ...args)).stderr).toContain(said);

  const { stdout: page } = await service.cli("runs", "show", "v2.3.0", "--repo", "widgets", "--html");
  expect(page).toContain(`Slipway run ${id}`);
  expect(page).toMatch(
    /Outcome.*test-approver on GitHub.*known &#60;b&#62;flake.*<h2>Tests.*<h2>Changelog.*## \[2\.3\.0\]/s,
  );
  expect(page).toMatch(/class="plus">\+ +&#34;version&#34;: &#34;2\.3\.0/);
  const labels = [...page.matchAll(/class="bar [^>]*><span[^>]*>([^<]*)/g)].map(([, label]) => label);
  expect(labels).toContain("run the tests");
  expect(labels.filter((label) => !/^[a-z][^/\d]+$/i.test(label))).toEqual([]);

  const { stdout: timeline } = await service.cli("runs", "show", id);
  expect(timeline).toMatch(/^acme\/widgets v2\.3\.0: published\n/);
  expect(timeline.match(/pushed v2\.3\.0/g)).toHaveLength(1);
});
