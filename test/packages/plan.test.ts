import { expect, test } from "vitest";
import { loadAdmits } from "../../src/packages/admits.ts";
import { emptyManifest } from "../../src/packages/manifest.ts";
import { planReleases } from "../../src/packages/plan.ts";
import type { Dependency, Ecosystem, Member } from "../../src/packages/types.ts";

const admits = await loadAdmits();

type Needs = [name: string, requirement: string | null, kind?: Dependency["kind"]][];

function member(name: string, needs: Needs = [], ecosystem: Ecosystem = "npm"): Member {
  const dependencies = needs.map(([needed, value, kind = "runtime"]) => ({
    name: needed,
    kind,
    requirement: value ? { at: 0, value } : null,
    isLocal: false,
  }));
  return {
    ecosystem,
    path: name,
    name,
    version: "1.2.0",
    manifest: { ...emptyManifest(`${name}/manifest`), dependencies },
  };
}

const candidate = (own: Member, version = "1.2.1", group: string | null = null) => ({ members: [own], version, group });

/** The first candidate is the chosen one. */
const plan = (candidates: ReturnType<typeof candidate>[], roots: Member[] = []) =>
  [...planReleases(candidates, candidates.slice(0, 1), admits, roots)].map(([{ members }, { updates }]) =>
    [members[0]?.name, ...updates.map(({ name, version }) => `${name}@${version}`)].join(" "),
  );

test.each<[Ecosystem, string, string, boolean]>([
  ["npm", "^1.2.0", "1.3.0", true],
  ["npm", "^1.2.0", "1.3.0-rc.1", false],
  ["npm", "workspace:*", "1.2.1", false],
  ["npm", "workspace:^", "1.3.0", true],
  ["npm", "workspace:~", "1.3.0", false],
  ["npm", "file:../a", "2.0.0", true],
  ["cargo", "1.2.0", "1.3.0", true],
  ["cargo", "0.2", "0.3.0", false],
  ["cargo", "=1.2.0", "1.2.1", false],
  ["cargo", ">=1.2, <3", "2.0.0", true],
  ["python", "==1.2", "1.2.1", false],
  ["python", "==1.2.*", "1.2.1", true],
  ["python", "~=1.2", "1.9", true],
  ["python", "~=1.2.0", "1.3.0", false],
  ["python", ">=1.2,<2", "2.0", false],
  ["go", "v1.2.0", "1.9.0", true],
])("in %s, %s admitting %s is %s", (ecosystem, requirement, version, expected) => {
  expect(admits(member("a", [], ecosystem), requirement, version)).toBe(expected);
});

test("dependents follow as far as their ranges are left", () => {
  expect(
    plan([
      candidate(member("core"), "2.0.0"),
      candidate(member("app", [["ui", "1.2.0"]])),
      candidate(member("ui", [["core", "^1.2.0", "peer"]])),
      candidate(member("loose", [["ui", "^1.0.0"]])),
      candidate(member("tested", [["core", "^1.2.0", "dev"]])),
      candidate(member("behind", [["core", "^0.9.0"]])),
    ]),
  ).toEqual(["core", "ui core@2.0.0", "app ui@1.2.1"]);
});

test("a group is released together", () => {
  expect(
    plan([candidate(member("a"), "1.3.0", "x"), candidate(member("b"), "1.3.0", "x"), candidate(member("c"))]),
  ).toEqual(["a", "b"]);
});

test("a requirement may be inherited from the workspace", () => {
  const root = member("root", [["a", "1.2", "shared"]], "cargo");
  expect(
    plan([candidate(member("a", [], "cargo"), "2.0.0"), candidate(member("b", [["a", null]], "cargo"))], [root]),
  ).toEqual(["a", "b a@2.0.0"]);
});

test("a cycle is refused only when each must wait for the other", () => {
  const cycle = (back: Needs) =>
    plan([candidate(member("a", back), "2.0.0"), candidate(member("b", [["a", "^1.2.0"]]))]);
  expect(cycle([["b", "1.2.0", "dev"]])).toEqual(["a", "b a@2.0.0"]);
  expect(cycle([["b", "^1.2.0"]])).toEqual(["a", "b a@2.0.0"]);
  expect(() => cycle([["b", "1.2.0"]])).toThrow(/b → a → b.*b\/manifest or a\/manifest/);
});
