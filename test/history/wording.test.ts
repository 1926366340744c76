import { describe, expect, test } from "vitest";
import { asksForNoEntry, kindOfLabel } from "../../src/history/labels.ts";
import { housekeepingIn, RULES } from "../../src/history/wording/housekeeping.ts";
import { sentenceOf } from "../../src/history/wording/sentence.ts";
import { judge } from "./support.ts";

const outright = (title) => housekeepingIn(sentenceOf(title));

describe.each(RULES)("the rule for $things", ({ noise, fits, spares }) => {
  test.each(fits)("fits %j", (title) => expect(outright(title)).toBe(noise));
  test.each(spares)("spares %j", (title) => expect(outright(title)).toBeNull());
});

test.each([
  "Fix data loss on flaky connections",
  "Pinned tabs keep their order",
  "Pin messages to a channel",
  "Ping the server before a retry",
  "Document upload shows its progress",
  "Inline images load lazily",
  "Upgrade dialog shows the price",
  "Bump the timeout from 1.5 to 3 seconds",
  "Extract archives with long paths",
  "Address fields accept accents",
  "Internal links open in the same tab",
  "Minor units are rounded for yen",
  "Mention people in replies",
  "Explain why a query is slow",
  "Clarify the error for a missing key",
  "Add a TODO list",
  "Add examples to --help",
  "Add a changelog",
  "Add release notes",
  "Release the lock after a timeout",
  "Release notes show in the app",
  "Publish posts on a date",
  "Prepare statements once for the release of a connection",
  "Publish 2.0 feeds",
  "Prepare for Python 3.14",
  "Minor fixes and cleanup",
  "Cleanup: fix use-after-free",
  "[Release] Fix crash on upload",
  "chore: revert dark mode",
  "Tag entries",
  "Fix 1.2.0 regression",
  "Add OAuth 2.0",
  "Add tests for `parse` and fix its crash",
  "Refactor the pool to fix a leak",
  "Update main.js",
  "workflow: keep the order of steps",
  "lock: wake all waiters",
  "🌐 Add German",
])("%j in the product's code is listed", (title) => {
  expect(judge(title)).toMatchObject({ skipped: null, category: expect.not.stringMatching("security") });
});

test.each([
  ["Bump version to 1.2.0", ["lib/version.rb"], "release preparation"],
  ["Prepare for the next release", ["lib/version.rb"], "release preparation"],
  ["Preparing for 8.1.0.rc1 release", ["lib/version.rb"], "release preparation"],
  ["Publish widgets 2.0", ["package.json", "lib/version.rb"], "release preparation"],
  ["Release widgets 1.2.0", ["Cargo.toml", "src/lib.rs"], "release preparation"],
  ["test: fix a race", ["src/a.js", "test/a.js"], "tests"],
  ["style: run prettier", ["src/a.css"], "refactoring"],
  ["style: darken buttons", ["src/a.css"], null],
  ["Fix totals", ["src/prompts/system.md"], null],
  ["Fix totals", ["scripts/install.sh"], null],
  ["Fix totals", ["pkg/spec/load.go"], null],
  ["Fix totals", ["prompts/README.md", "docs/agents/a.md"], "documentation"],
  ["Refactor the pool", ["src/a.js"], "refactoring"],
  ["Document that `reserve` may move", ["src/a.rs"], "documentation"],
  ["Upgrade sha2 to 0.11.0", ["Cargo.toml", "src/a.rs"], "dependency update"],
  ["Pin pytest", ["pyproject.toml"], "dependency update"],
  ["Configure ruff for the tests", ["pyproject.toml"], "code style"],
])("%j in %j is skipped as %s", (title, paths, skipped) => expect(judge(title, { paths }).skipped).toBe(skipped));

test.each([
  ["skip-changelog", true],
  ["no changelog", true],
  ["changelog: skip", true],
  ["release-note-none", true],
  ["skip news", true],
  ["ignore-for-release", true],
  ["announce-in-changelog", false],
  ["non-release-blocker", false],
  ["noteworthy-release", false],
  ["needs-changelog", false],
  ["skip-release", false],
])("the label %j asks for no entry: %s", (label, asks) => expect(asksForNoEntry(label)).toBe(asks));

test.each([
  ["type: bug", "fixed"],
  [":bug: bug fix", "fixed"],
  ["kind/feature", "added"],
  ["C-enhancement", "added"],
  ["PR: breaking change 💥", "breaking"],
  ["semver-major", "breaking"],
  ["docs-needed", null],
  ["security-review", null],
  ["release-blocker", null],
  ["not breaking", null],
])("the label %j means %s", (label, kind) => expect(kindOfLabel(label)).toBe(kind));

test("a label for tests or documentation does not hide a change to code", () => {
  expect(judge("Keep zeros", { labels: ["documentation", "tests"] }).skipped).toBeNull();
  expect(judge("Keep zeros", { labels: ["announce-in-changelog", "non-release-blocker"] }).skipped).toBeNull();
  expect(judge("Move the walker", { labels: ["refactoring"] }).skipped).toBe("refactoring");
});
