// Titles that say outright that a change is housekeeping. Only these can skip a change to the product's code.
//
// A title says so when all of its head, the words before a preposition, is found in one rule. "Fix flaky test on macOS"
// does. "Fix data loss on flaky connections" does not, since no rule knows `data` or `loss`. A word that is missing here
// therefore costs one line too many in the notes, and never a change.

import { setOf } from "../../base/text.ts";
import type { Noise } from "../kinds.ts";
import { isVerb } from "./category.ts";
import { NAME, Phrases, VERSION } from "./sentence.ts";

interface Rule {
  noise: Noise;
  /** The head needs one of these. */
  things: string;
  /** Its other words, besides the neutral ones. */
  with?: string;
  /** The product could have such a thing too, so nothing may follow the head, as in "Fix formatting of dates". */
  isAlone?: true;
  /** It could be in what users see, so the title must have one of these, or only name code after its head. */
  about?: string;
  /** Titles that fit this rule, and titles that must fit none. A test tries them all. */
  fits: string[];
  spares: string[];
}

const NEUTRAL = `fix fixes fixed fixing update updates updated improve improved correct tweak tweaks
  a an the some more few several various another minor small tiny and & , NAME`;
const PREPOSITIONS = setOf("for in on of to about from with that when by at after under via - —");

export const RULES: Rule[] = [
  {
    noise: "documentation",
    things: "typo typos misspelling misspellings spelling",
    with: "found remaining mistake mistakes error errors doc docs documentation comment comments grammar",
    about: `comment comments doc docs documentation docstring docstrings jsdoc javadoc rustdoc rdoc readme changelog guide guides
      example examples test tests spec code source variable variables codespell codebase`,
    fits: ["Fix typo in a comment", "Typos", "Correct spelling mistakes", "Fix typo in `parse`"],
    spares: [
      "Fix typo in the API URL",
      "Fix spelling of the --color flag",
      "Fix typo tolerance in search",
      "Add spelling check",
      "Fix a typo that broke login",
    ],
  },
  {
    noise: "documentation",
    things: "docs doc documentation docstring docstrings readme jsdoc jsdocs rustdoc godoc rdoc javadoc",
    with: "add added expand clarify reword missing broken outdated error errors string strings api link links comment comments example examples",
    fits: ["Add docs for `connect`", "Fix broken doc links", "Update README.md"],
    spares: [
      "Add docs command",
      "Document upload shows its progress",
      "Add a readme key",
      "Fix broken links in emails",
    ],
  },
  {
    noise: "documentation",
    things: "comment comments copyright",
    with: "clarify reword outdated stale code year years header headers",
    isAlone: true,
    fits: ["Update copyright year", "Clarify a comment"],
    spares: ["Add comments", "Fix comments on archived posts", "Fix copyright year in the PDF footer"],
  },
  {
    noise: "tests",
    things: "test tests testcase testcases benchmark benchmarks",
    with: "add added adding remove rewrite new missing unit regression integration e2e flaky failing broken case cases coverage",
    fits: ["Add a regression test for the crash", "Fix flaky test on macOS", "More tests"],
    spares: ["Fix data loss on flaky connections", "Add speed test", "Run tests in parallel", "Test for null first"],
  },
  {
    noise: "CI",
    things: "ci",
    with: "add broken failing failure failures config build job jobs",
    fits: ["Fix CI on Windows"],
    spares: ["Show CI status", "Add CI mode"],
  },
  {
    noise: "style",
    things:
      "clippy rustfmt gofmt golint golangci-lint ruff flake8 mypy rubocop eslint prettier fmt lint lints linter linting",
    with: "run apply address silence appease satisfy make happy cargo go new nightly warning warnings error errors issue issues offense offenses",
    fits: ["Fix clippy warnings in the parser", "cargo fmt", "Make rubocop happy"],
    spares: ["Add support for ruff", "Add a lint for shadowed names", "Fix lint command"],
  },
  {
    noise: "style",
    things: "formatting reformat whitespace indentation",
    with: "code",
    isAlone: true,
    fits: ["Fix formatting", "Reformat code"],
    spares: ["Fix formatting of dates", "Format dates by locale"],
  },
  {
    noise: "refactoring",
    things: "unused dead unreachable needless unnecessary unneeded redundant useless leftover",
    with: `remove removed drop delete code import imports require requires variable variables var vars function functions
      method methods helper helpers constant constants condition check checks assignment cast casts clone comment comments`,
    fits: ["Remove unused imports", "Drop dead code from the parser", "Remove needless `clone`"],
    spares: ["Remove unused images on save", "Remove duplicate rows from exports", "Delete dead sessions"],
  },
  {
    noise: "refactoring",
    things: "cleanup cleanups clean tidy simplify simplification refactor refactoring nit nits review",
    with: "up code internal internals address addressed addressing apply comments feedback suggestions",
    isAlone: true,
    fits: ["Minor cleanup", "Simplify `parse`", "Address review comments"],
    spares: ["Clean up temporary files on exit", "Simplify checkout", "Inline images load lazily"],
  },
];

/** Openings that say it whatever follows. */
const OPENINGS: [Noise, Phrases][] = [
  ["style", new Phrases("auto fixes from NAME hooks, apply automated fixes")],
  ["refactoring", new Phrases("refactor, apply suggestions from code review, apply suggestion from")],
  [
    "documentation",
    new Phrases("document that, document how, document why, document what, document the, document NAME"),
  ],
];

/** Whatever the head says, these tell of something that users notice. A test may well be about one. */
const EFFECTS = new Phrases(
  `crash, panic, leak, hang, deadlock, bug, broke, break, cause, prevent, to fix, to avoid, to support, to allow, faster,
   performance, speed, error message, error messages, fixes and, and fixes`,
);

const RELEASE_WORDS =
  setOf(`release releases released releasing publish prepare prepared preparing prep preparation cut tag
  bump bumped bumping update updated set increment start begin post final ready add version versions number numbers
  changelog changelogs history notes entry entries date crate package packages gem new next development dev iteration
  cycle snapshot the a for to of and , - VERSION`);
const OF_A_RELEASE = setOf("release version versions changelog changelogs VERSION");
const FEATURES_TOO = new Phrases("version history, release history, release date");
const PREPARES = new Phrases("release, publish, prepare, prep, cut, tag");

const rules = RULES.map(({ noise, things, with: others = "", isAlone, about }) => ({
  noise,
  isAlone,
  about: about === undefined ? null : setOf(about),
  things: setOf(things),
  known: setOf(`${things} ${others} ${NEUTRAL}`),
}));

/** Most titles have none of these, and need no closer look. */
const TELLING = new Set([...OF_A_RELEASE, ...rules.flatMap(({ things }) => [...things])]);

/** No prefix hides the mending of one of these in the product's code. */
const FAULTS = new Phrases(
  "crash, panic, segfault, leak, hang, deadlock, race, overflow, use-after-free, corruption, data loss, regression, bug",
);

export const mendsFault = (words: string[]): boolean => /^(fix|prevent)/.test(words[0] ?? "") && FAULTS.in(words);

export const tellsOfAnEffect = (words: string[]): boolean => EFFECTS.in(words);

export function housekeepingIn(words: string[]): Noise | null {
  if (!words.some((word) => TELLING.has(word)) && !OPENINGS.some(([, phrases]) => phrases.at(words))) return null;
  if (preparesRelease(words)) return "release";
  const [first = null, ...others] = clausesOf(words).map(noiseOf);
  return first && others.every(Boolean) && (first === "tests" || !tellsOfAnEffect(words)) ? first : null;
}

/** "Add tests for `parse` and fix its crash" does two things. */
function clausesOf(words: string[]): string[][] {
  const clauses: string[][] = [[]];
  for (const [place, word] of words.entries()) {
    if (place > 1 && ["and", ",", ";", "&", "+"].includes(word) && isVerb(words[place + 1] ?? "")) clauses.push([]);
    else clauses.at(-1)?.push(word);
  }
  return clauses;
}

function noiseOf(clause: string[]): Noise | null {
  const end = clause.findIndex((word) => PREPOSITIONS.has(word));
  const head = end < 0 ? clause : clause.slice(0, end);
  // With more to come, a lone word may be a verb or a subject: "Test for null first".
  const isWhole = end < 0 || head.length > 1 || head[0] === "typo";
  const tail = end < 0 ? [] : clause.slice(end + 1);
  const isAbout = (places: Set<string> | null): boolean =>
    !places || clause.some((word) => places.has(word)) || tail.every((word) => word === NAME || word === "and");
  const rule = rules.find(
    ({ things, known, isAlone, about }) =>
      (isAlone ? end < 0 : isWhole) &&
      isAbout(about) &&
      head.every((word) => known.has(word)) &&
      head.some((word) => things.has(word)),
  );
  return rule?.noise ?? OPENINGS.find(([, phrases]) => phrases.at(clause))?.[0] ?? null;
}

/** "Bump version", or "Prepare the 1.2.0 release". */
function preparesRelease(words: string[]): boolean {
  if (!words.every((word) => RELEASE_WORDS.has(word))) return false;
  const hasVersion = words.includes(VERSION);
  if (!hasVersion && FEATURES_TOO.at(words)) return false;
  return words[0] === "add" ? hasVersion && words.length > 2 : words.some((word) => OF_A_RELEASE.has(word));
}

/** Beside a version, other words may be the project's name or the release's. Only the files can tell. */
export const opensLikeRelease = (words: string[]): boolean =>
  PREPARES.at(words) &&
  words.includes(VERSION) &&
  (words.slice(1, 3).includes(VERSION) || words.filter((word) => !RELEASE_WORDS.has(word)).length <= 1);
