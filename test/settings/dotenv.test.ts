import { expect, test } from "vitest";
import { loadDotEnv } from "../../src/settings/dotenv.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { SAVED } from "./saved.ts";

const KNOWN = ["PORT", "HOST", "GITHUB_TOKEN", "GITHUB_PRIVATE_KEY", "SLIPWAY_DATA_DIR"];
const KEY = "-----BEGIN TEST KEY-----\nabc=\n-----END TEST KEY-----";

function load(content, env = {}) {
  const dir = tempDir();
  writeFiles(dir, { ".env": content });
  const { problems, warnings } = loadDotEnv(dir, env, KNOWN);
  return { problems: problems.map(({ text }) => text), warnings, env };
}

test.each(SAVED)("a file saved %s fills in what is not set", (_, save) => {
  const text = `PORT=1\n\n# A note\nHOST=from-file\nGITHUB_TOKEN=\nGITHUB_PRIVATE_KEY="${KEY}"\n`;
  expect(load(save(text), { HOST: "set" })).toEqual({
    problems: [],
    warnings: [],
    env: { PORT: "1", HOST: "set", GITHUB_PRIVATE_KEY: KEY },
  });
});

test.each([
  "export HOST=a#b",
  "  HOST = a#b  # note",
  'HOST="a#b" # note',
  "HOST='a#b'",
  "HOST=“a#b”",
  "HOST: a#b",
  "HOST=x\nHOST=a#b",
])("%j sets the value", (text) => expect(load(text).env).toEqual({ HOST: "a#b" }));

test.each([KEY, `'${KEY}'`, KEY.replaceAll("\n", "\\n"), JSON.stringify(KEY)])(
  "the private key %j is read whole",
  (value) => {
    expect(load(`GITHUB_PRIVATE_KEY=${value}\nPORT=1`).env).toEqual({ GITHUB_PRIVATE_KEY: KEY, PORT: "1" });
  },
);

test("a Windows path keeps its backslashes in quotes", () => {
  expect(load('SLIPWAY_DATA_DIR="C:\\new\\data"').env).toEqual({ SLIPWAY_DATA_DIR: "C:\\new\\data" });
});

test.each([
  ["HOST=100%25#%", "100%25#%"],
  ['HOST="a"#note', "a"],
  ['HOST="say \\"a\\" \\\\"', 'say "a" \\'],
  ["HOST='C:\\dir\\'", "C:\\dir\\"],
  ["HOST=“it's” # 5%", "it's"],
  ['HOST="a # b\n\nPORT=1"', "a # b\n\nPORT=1"],
  ["set HOST=a=b: c", "a=b: c"],
])("%j is not misread", (text, value) => {
  expect(load(text)).toEqual({ problems: [], warnings: [], env: { HOST: value } });
});

test.each(['HOST="a" b', 'HOST="a" "b"', "HOST=“a", 'HOST="a'])("%j is refused, and swallows no other line", (text) => {
  expect(load(`${text}\nPORT="1"`)).toEqual({
    problems: [".env, line 1: the quotes around HOST's value do not match."],
    warnings: [],
    env: { PORT: "1" },
  });
});

test("mistakes are all named, with no value shown, and only the sound lines are loaded", () => {
  const env = {};
  const lines = [
    'line 2: unknown key "GITHUB_TOKNE". The nearest known key is "GITHUB_TOKEN".',
    'line 3: unknown key "SLIPWAY_DIRECTORY". The nearest known key is "SLIPWAY_DATA_DIR".',
    'line 4: unknown key "PROT". The nearest known key is "PORT".',
    "line 5: this is not NAME=value. Put a value of several lines in quotes.",
    "line 6: the quotes around HOST's value do not match.",
  ];
  const text = 'PORT=1\nGITHUB_TOKNE=secret\nSLIPWAY_DIRECTORY=a\nPROT=1\nsecret\nHOST="secret\n';
  expect(load(text, env).problems).toEqual(lines.map((line) => `.env, ${line}`));
  expect(env).toEqual({ PORT: "1" });
});

test("other tools' keys are loaded with a warning", () => {
  const { env, warnings } = load("GITLAB_TOKEN=a\nPOST=b");
  expect(env).toEqual({ GITLAB_TOKEN: "a", POST: "b" });
  expect(warnings).toEqual([expect.stringContaining("line 1: GITLAB_TOKEN"), expect.stringContaining("line 2: POST")]);
});

test("no file, or a folder of that name, is no problem", () => {
  const dir = tempDir();
  expect(loadDotEnv(dir, {}, KNOWN)).toEqual({ problems: [], warnings: [] });
  writeFiles(dir, { ".env/bin/python": "" });
  expect(loadDotEnv(dir, {}, KNOWN)).toEqual({ problems: [], warnings: [] });
});
