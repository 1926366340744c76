import { expect, test } from "vitest";
import { guessCommand, parseCommand } from "../../src/flows/talk/parse.ts";

const REPOS = ["acme/widgets", "acme/gears"];

test.each([
  ["prepare", { kind: "prepare" }],
  ["Please prepare `v2.3`.", { kind: "prepare", version: "v2.3" }],
  ["准备发 v2.3", { kind: "prepare", version: "v2.3" }],
  ["准备发ｖ２．３。", { kind: "prepare", version: "v2.3" }],
  ["prepare 3.1.4 from stable", { kind: "prepare", version: "3.1.4", to: "stable" }],
  ["prepare 8.1.1 from 8-1-stable", { kind: "prepare", version: "8.1.1", to: "8-1-stable" }],
  ["prepare from the release branch", { kind: "prepare", to: "release" }],
  [
    "cut a Minor release of gears since v1.0.0",
    { kind: "prepare", version: "minor", repo: "acme/gears", from: "v1.0.0" },
  ],
  [
    "prepare acme/widgets 2.0.0-rc.1 package ui",
    { kind: "prepare", repo: "acme/widgets", version: "2.0.0-rc.1", path: "ui" },
  ],
  [
    "prepare @acme/ui@2.0.0, core@1.4.1 and exp/v0.3.0",
    { kind: "prepare", tags: ["@acme/ui@2.0.0", "core@1.4.1", "exp/v0.3.0"] },
  ],
  ["add #12 and #13", { kind: "revise", add: ["#12", "#13"] }],
  ["make it 3.0", { kind: "revise", version: "3.0" }],
  ["drop #812 and #9, 1a2b3c4", { kind: "revise", drop: ["#812", "#9", "1a2b3c4"] }],
  ["remember: we say workspace, never project", { kind: "remember", rule: "we say workspace, never project" }],
  [
    "Remember for gears until 2031-01-31: thank `QA`.",
    { kind: "remember", repo: "gears", until: "2031-01-31", rule: "thank `QA`." },
  ],
  ["Undo.", { kind: "revise", undo: true }],
  ["dismiss Client.close", { kind: "revise", dismiss: ["Client.close"] }],
  [
    "please dismiss `http::Uri::from_shared`, *__call__* and `connect()`.",
    { kind: "revise", dismiss: ["http::Uri::from_shared", "__call__", "connect"] },
  ],
  ["`dismiss (*Client).Close open`", { kind: "revise", dismiss: ["(*Client).Close", "open"] }],
  ["dismiss `all`", { kind: "revise", dismiss: ["all"] }],
  ["review #12", { kind: "review", pr: 12 }],
  ["Review PR 12 in gears", { kind: "review", pr: 12, repo: "gears" }],
  ["review pull request #123", { kind: "review", pr: 123 }],
  ["review acme/gears#12", { kind: "review", pr: 12, repo: "acme/gears" }],
  ["review https://github.com/acme/gears/pull/12/files", { kind: "review", pr: 12, repo: "acme/gears" }],
  ["review", { kind: "review" }],
  ["forget 3", { kind: "forget", id: 3 }],
  ["memory", { kind: "memory" }],
  ["", { kind: "help" }],
  ["Status", { kind: "status" }],
  ["取消", { kind: "cancel" }],
])("%j is a plain command", (text, command) => {
  expect(parseCommand(text, REPOS)).toEqual(command);
});

test.each([
  "what would a release contain?",
  "release notes?",
  "release notes for v2.3",
  "prepare v2.3 and lead with the importer",
  "prepare acme/secret",
  "prepare for secret",
  "prepare 1.0 2.0",
  "make it shorter",
  "add a line about #12",
  "drop #812 from the highlights",
  "undo the last drop",
  "dismiss",
  "dismiss that finding",
  "dismiss connect because nobody uses it",
  "review the notes",
  "review revision 2",
  "constructor",
])("%j is left to the main agent", (text) => {
  expect(parseCommand(text, REPOS)).toBeNull();
});

test.each([
  ["can we ship what's on main?", { kind: "prepare", to: "main" }],
  ["what would a release contain?", { kind: "ask", about: "unreleased" }],
  ["why is #790 left out?", { kind: "ask", about: "change", change: "#790" }],
  ["which release shipped #655?", { kind: "ask", about: "shipped", change: "#655" }],
  ["why did that test fail?", { kind: "ask", about: "tests" }],
  ["can you review #12?", { kind: "review", pr: 12 }],
  ["can you cancel?", null],
  ["order a pizza", null],
])("with no model, %j is read by its likeliest meaning", (text, command) => {
  expect(guessCommand(text, REPOS)).toEqual(command);
});
