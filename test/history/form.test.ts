import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createRepo } from "../helpers/repo.ts";
import { readRelease, released } from "./support.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2027, 2, 5, 9, 30) }));
afterEach(() => vi.useRealTimers());

/** The commits are all of January 2026. */
async function after(tags, title = "fix: a") {
  const repo = createRepo();
  for (const tag of tags.split(" ")) repo.git("tag", tag, repo.commit("Work"));
  repo.commit(title);
  return readRelease(repo.dir, {});
}

test.each([
  ["v1.08.00 v1.08.01", "feat: a", "v1.09.00"],
  ["v2.2.0.0 v2.3.0.0 v2.3.0.1", "fix: a", "v2.3.1.0"],
  ["v8.1.3 v8.1.3.1", "fix: a", "v8.1.4"],
  ["v5.2.9.RELEASE", "feat: a", "v5.3.0.RELEASE"],
  ["v0.4.8+zlob-8.2.0", "fix: a", "v0.4.9+zlob-8.2.0"],
  ["v1.4.0+41", "fix: a", "v1.4.1+42"],
  ["v1.4.0+3f9a2c1", "fix: a", "v1.4.1"],
  ["v1.0.0-rc.08", "fix: a", "v1.0.0-rc.09"],
  ["v26.01.0 v26.02.0 v26.03.0", "fix: a", "v27.03.0"],
  ["25.04 25.10 26.04", "feat!: a", "27.03"],
  ["v25.0.0 v26.0.0 v26.1.0", "fix: a", "v26.1.1"],
  ["deploy-2026-12-03 deploy-2026-12-10 deploy-staging-2026-12-11", "fix: a", "deploy-2027-03-05"],
  ["release_20270301 release_20270301_1 release_20270305", "fix: a", "release_20270305_1"],
  ["prod-20261210-1415", "fix: a", "prod-20270305-0930"],
  ["20261210.1 20261211.1", "fix: a", "20270305.1"],
  ["20260107.0 20260107.1 20260814.0", "fix: a", "20270305.0"],
  ["RELEASE.2026-11-12T08-30-11Z", "fix: a", "RELEASE.2027-03-05T09-30-00Z"],
  ["v1.2.0-stable v1.2.1-stable", "fix: a", "v1.2.2-stable"],
  ["2026.11.3.0 2026.12.1.0", "fix: a", "2027.3.5.0"],
  ["0.008 0.009", "fix: a", "0.010"],
  ["1.8 1.9", "fix: a", "1.9.1"],
  ["6.3.1.Final 6.4.0.CR1", "fix: a", "6.4.0.CR2"],
  ["v1.0.0 deploy-2026-12-10 2026-12-11", "fix: a", "v1.0.1"],
])("after %s, %j gives %s", async (tags, title, tag) => expect((await after(tags, title)).tag).toBe(tag));

test("a first number that has kept step with the year is the year", async () => {
  const repo = createRepo();
  for (const [tag, day] of Object.entries({ "25.9.0": "2025-09-19", "26.1.0": "2026-01-18" })) {
    repo.commit("Work", undefined, `--date=${day}T12:00`);
    repo.git("rebase", "--root", "--committer-date-is-author-date");
    repo.tag(tag);
  }
  repo.git("tag", "-f", "25.9.0", "HEAD^");
  repo.commit("feat!: a");
  expect(await readRelease(repo.dir, {})).toMatchObject({ tag: "27.3.0", warnings: [] });
});

test.each([
  ["example.com/a", "v1.4.0", "feat!: a", "example.com/a/v2"],
  ["example.com/a/v2", "v2.4.0", "feat!: a", "example.com/a/v3"],
  ["example.com/a/v2", "v1.4.0", "feat!: a", null],
  ["example.com/a", "v2.4.0", "fix: a", null],
  ["gopkg.in/a.v1", "v0.4.0", "fix: a", null],
])("the Go module %s after %s and %j needs the path %s", async (module, tag, title, wanted) => {
  const repo = released(tag, { "go.mod": `module ${module}\n` });
  repo.commit(title);
  expect((await readRelease(repo.dir, {})).warnings).toEqual(wanted ? [expect.stringContaining(`to ${wanted} `)] : []);
});

test("a Go module whose path has moved on asks for its major version", async () => {
  const repo = released("v1.4.0", { "go.mod": "module example.com/a\n" });
  repo.commit("Move to v2", { "go.mod": "module example.com/a/v2\n" });
  expect((await readRelease(repo.dir, {})).warnings).toEqual([expect.stringContaining("Ask for 2.0.0.")]);
  expect((await readRelease(repo.dir, { version: "2.0.0" })).warnings).toEqual([]);
});

test("a version that is asked for in another form is taken, with a warning", async () => {
  const repo = released("v5.2.9.RELEASE");
  repo.commit("fix: a");
  const asking = (version) => readRelease(repo.dir, { version });
  expect(await asking("5.3.0")).toMatchObject({ tag: "v5.3.0", warnings: [expect.stringContaining("5.3.0.RELEASE")] });
  expect(await asking("5.3.0.RELEASE")).toMatchObject({ warnings: [] });
});

test.each([
  { "Chart.yaml": "name: shop\nversion: 4.3.0\n" },
  { "Shop.csproj": "<Project><PropertyGroup><Version>4.3.0</Version></PropertyGroup></Project>" },
  { "setup.cfg": "[metadata]\nversion = attr: shop.about.VERSION\n", "shop/about.py": 'VERSION = "4.3.0"\n' },
  { "lib/shop/version.rb": 'VERSION = "4.3.0"\n', "vendor/lib/other/version.rb": 'VERSION = "9.0.0"\n' },
])("a first release takes the version that %j states", async (files) => {
  const repo = createRepo();
  repo.commit("Begin", files);
  expect((await readRelease(repo.dir, {})).tag).toBe("v4.3.0");
});

test("a Go program that is tagged by date needs no major version in its path", async () => {
  const repo = released("2026.12.10", { "go.mod": "module example.com/a\n" });
  repo.commit("fix: a");
  expect(await readRelease(repo.dir, {})).toMatchObject({ tag: "2027.3.5", warnings: [] });
});

test("tags of another name that have taken over since the last release are pointed out", async () => {
  const since = (count) => Array.from({ length: count }, (_, minor) => `core-2.${minor}.0`).join(" ");
  expect((await after(`v1.0.0 v1.1.0 v1.2.0 ${since(5)}`)).warnings).toEqual([expect.stringContaining("core-2.4.0")]);
  expect((await after(`v1.0.0 v1.1.0 v1.2.0 ${since(2)}`)).warnings).toEqual([]);
});
