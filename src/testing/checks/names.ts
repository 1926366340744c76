import { setOf } from "../../base/text.ts";

const TESTS = setOf(
  "test tests testing unit unittest unittests runtests spec specs e2e integration pytest jest vitest",
);
/** Work on the code that is not its tests. */
const STATIC = setOf(
  "lint linter linting linters format formatting fmt style types type typing typecheck typescript mypy " +
    "clippy phpstan phpcs psalm docs doc audit size bench benchmark benchmarks",
);
const DELIVERY = setOf("deploy deployment deploys publish publishing release releases preview pages");
const BOTS = setOf(
  "stale label labeler labels triage greeting greetings notify backport automerge bot slipway cla dco scorecard " +
    "dependabot renovate netlify vercel readthedocs codecov coveralls sonarcloud snyk",
);

/** `unitTests-3.12` has the words unit, tests, 3 and 12. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

export const isStatic = (name: string): boolean => wordsOf(name).some((word) => STATIC.has(word));

/** What the name of a job, a script or a task suggests. It decides only where nothing better is known. */
export function suggestedBy(name: string): "test" | "static" | "build" | "chore" | null {
  // In brackets are a matrix's values, where `release` is a build's profile.
  const outside = wordsOf(name.split(" (", 1)[0] ?? "");
  const first = outside.find((word) => TESTS.has(word) || DELIVERY.has(word) || BOTS.has(word));
  if (first && !TESTS.has(first)) return "chore";
  if (isStatic(name)) return "static";
  const words = wordsOf(name);
  if (words.some((word) => TESTS.has(word))) return "test";
  return words.includes("build") ? "build" : null;
}

/** Whether `text` is these pieces in order, with anything between them. */
export function fits(pieces: string[], text: string): boolean {
  const [first = "", ...rest] = pieces;
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}
