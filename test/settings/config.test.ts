import { expect, test } from "vitest";
import { loadConfig, parseConfig } from "../../src/settings/config.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { SAVED } from "./saved.ts";

const CLEAN = "repos:\n  - repo: acme/widgets\n    channels: [C01, C02]\n    githubApprovers: [octocat]\n";
const WIDGETS = {
  repo: "acme/widgets",
  url: null,
  github: null,
  branch: null,
  channels: ["C01", "C02"],
  approvers: [],
  githubApprovers: ["octocat"],
  approvals: 1,
  selfApproval: true,
  people: {},
  announce: [],
  commentOnShipped: false,
  watchMinutes: 30,
  language: "en",
  publish: null,
  finish: "release",
  triggers: { tag: true, push: true, merge: true, checks: true, comment: true, preview: false, review: false },
  sandbox: { network: false, env: [], paths: [] },
};
const parse = (text) => parseConfig(Buffer.from(text));

test.each(SAVED)("a file saved %s gets its defaults", (_, save) =>
  expect(parseConfig(save(CLEAN))).toEqual({ repos: [WIDGETS] }),
);

test.each([
  "repos:\n  repo: 'acme/widgets'\n  channels: C01, C02\n  githubApprovers: \"@octocat\"\n  approvers:\n  triggers:\n",
  "repos:\n- repo: https://github.com/acme/widgets.git\n  channels:\n  - C01\n  - “C02”\n  githubApprovers: octocat\n  url: ~\n",
  `\`\`\`yaml\n${CLEAN}\`\`\`\n`,
  CLEAN.replaceAll("  ", "\u00a0\u00a0"),
])("%j reads like the clean file", (text) => expect(parse(text)).toEqual({ repos: [WIDGETS] }));

test("values keep their spelling, and switches take yes, off and quotes", () => {
  const [repo] = parse(
    `${CLEAN}    branch: 1.10\n    finish: Tag\n    triggers: {push: off, preview: "true"}\n    sandbox: {network: yes, env: CI}\n`,
  ).repos;
  expect(repo).toMatchObject({
    branch: "1.10",
    finish: "tag",
    triggers: { push: false, preview: true, tag: true },
    sandbox: { network: true, env: ["CI"] },
  });
});

test("one repository can take another's settings", () => {
  const { repos } = parse(`${CLEAN.replace("- repo", "- &first\n    repo")}  - <<: *first\n    repo: acme/gadgets\n`);
  expect(repos[1]).toEqual({ ...WIDGETS, repo: "acme/gadgets" });
});

test("defaults fill in what a repository leaves out, key by key", () => {
  const defaults = "defaults:\n  approvers: [S01]\n  channels: C09\n  finish: tag\n  triggers: {push: off}\n";
  const { repos } = parse(
    `${defaults}${CLEAN}    triggers: {preview: on}\n  - repo: acme/gadgets\n    approvers: []\n`,
  );
  expect(repos).toMatchObject([
    { approvers: ["S01"], channels: ["C01", "C02"], finish: "tag", triggers: { push: false, preview: true } },
    { approvers: [], channels: ["C09"], finish: "tag", triggers: { push: false, preview: false } },
  ]);
  expect(() => parse(`defaults:\n  finish: never\n${CLEAN}  - repo: acme/gadgets\n`)).toThrow(
    /^slipway.config.yml, line 2: defaults.finish must be one of [^\n]*$/,
  );
});

test.each(["#releases", "[#releases]", "[C01, #releases]", "\n      - C01\n      - #releases"])(
  "channels: %j is explained",
  (value) =>
    expect(() => parse(`repos:\n  - repo: a/b\n    channels: ${value}\n`)).toThrow("line 3: YAML reads #releases as a"),
);

test.each(["C01 #releases", "[C01] #releases", "#releases\n      - C01", "\n      - C01 #releases"])(
  "in channels: %j, the name is only a comment",
  (value) => expect(parse(`repos:\n  - repo: a/b\n    channels: ${value}\n`).repos[0].channels).toEqual(["C01"]),
);

test("every problem is given at once, with its line", () => {
  const text = `${CLEAN}    aprovers: [U01]\n    triggers:\n      previews: true\n      tag: maybe\n  - channels:\n      - C01\n      - releases\n`;
  const lines = [
    'line 5: unknown key "aprovers". The nearest known key is "approvers".',
    'line 7: unknown key "previews". The nearest known key is "preview".',
    "line 8: repos.triggers.tag must be true or false.",
    "line 9: repos.repo is missing.",
    `line 11: repos.channels must be a Slack channel id such as C0123 (see the channel's details), not "releases".`,
  ];
  expect(() => parse(text)).toThrow(lines.map((line) => `slipway.config.yml, ${line}`).join("\n"));
});

test.each([
  ["", /line 1: repos must list at least one/],
  ["repos:\n\t- repo: a/b\n\t\turl: c\n", /line 2: .*Indent with spaces/],
  [`${CLEAN}    channels: C03\n`, /line 5: .*Keep one/],
  [`${CLEAN}    approvers: @someone\n`, /line 5: .*in quotes/],
  [`${CLEAN}  - repo: Acme/Widgets\n`, /line 5: repos lists acme\/widgets twice/],
  ["repos:\n  - repo: acme/..\n", /line 2: repos.repo must be owner\/name/],
])("%j is refused", (text, message) => expect(() => parse(text)).toThrow(message));

test("the file is read from a folder, or its absence is explained", () => {
  const dir = tempDir();
  expect(() => loadConfig(dir)).toThrow("slipway init");
  writeFiles(dir, { "slipway.config.yml": CLEAN });
  expect(loadConfig(dir)).toEqual({ repos: [WIDGETS] });
});
