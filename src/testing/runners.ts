import { posix } from "node:path";
import { literal } from "../base/text.ts";
import type { TestCase } from "./reports/read.ts";
import { quote } from "./shell.ts";

/** A command cut after the words that name its runner. */
export interface Invocation {
  head: string;
  args: string;
}

interface Runner {
  /** The words that start it. */
  starts: RegExp;
  /** Where its results are: in the file that it is given, in its output, or in files of its own choosing. */
  report: "file" | "output" | string[];
  /** Its arguments, changed so that it writes a report. */
  reporting(args: string, file: string): string;
  /** Its arguments, changed so that it runs these tests and few others. Files are relative to its folder. */
  only(args: string, tests: TestCase[]): string;
}

const words = (list: string[]): string => [...new Set(list)].map(quote).join(" ");
const anyOf = (patterns: string[]): string => quote(`^(${[...new Set(patterns)].join("|")})$`);
const fullNames = (tests: TestCase[]): string => anyOf(tests.map(({ titles }) => titles.map(literal).join(" (> )?")));
const filesOf = (tests: TestCase[]): string[] =>
  tests.every(({ file }) => file) ? tests.map(({ file }) => file ?? "") : [];
const without = (args: string, options: string): string =>
  args.replace(new RegExp(`\\s(${options})(=|\\s+)('[^']*'|"[^"]*"|\\S+)`, "g"), "");

const runners = {
  vitest: {
    starts: /vitest(\.mjs)?(?! +(bench|list)\b)/,
    report: "file",
    reporting: (args, file) =>
      `${without(args, "--reporter|--outputFile[.\\w]*")}${/--run\b/.test(args) ? "" : " --run"} --reporter=default --reporter=junit --outputFile.junit=${file}`,
    only: (args, tests) => `${without(args, "-t|--testNamePattern")} -t ${fullNames(tests)} ${words(filesOf(tests))}`,
  },
  jest: {
    starts: /jest(\.js)?|(react-scripts|craco) test/,
    report: "file",
    reporting: (args, file) => `${without(args, "--outputFile")} --json --testLocationInResults --outputFile=${file}`,
    only: (args, tests) =>
      `${without(args, "-t|--testNamePattern")} -t ${fullNames(tests)} ${words(filesOf(tests).map(literal))}`,
  },
  mocha: {
    starts: /(_|ts-)?mocha(\.js)?/,
    report: "file",
    reporting: (args, file) =>
      `${without(args, "-R|-O|--reporter|--reporter-options?")} --reporter json --reporter-option output=${file}`,
    only: (args, tests) => `${without(args, "-g|--grep")} -g ${fullNames(tests)}`,
  },
  "node --test": {
    starts: /(node|tsx)(?=( +-\S+( +[^-\s]\S*)?){0,20} +--test(?!\S))/,
    report: "file",
    // Node takes whatever follows a path for another path, so these go first.
    reporting: (args, file) =>
      ` --test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=${file}${without(args, "--test-reporter(?:-destination)?")}`,
    // A subtest runs only if its parents match too.
    only(args, tests) {
      // Each file is a process of its own. A file that is only a frame of the stack may not hold the test.
      const own = tests.every(({ file }) => /\.(test|spec)\.[cm]?[jt]s$/.test(file ?? ""));
      const namesNoFiles = args.split(/\s+/).every((word) => !word || word.startsWith("-"));
      const files = own && namesNoFiles ? ` ${words(filesOf(tests))}` : "";
      return ` --test-name-pattern=${anyOf(tests.flatMap(({ titles }) => titles.map(literal)))}${args}${files}`;
    },
  },
  pytest: {
    starts: /py\.?test/,
    report: "file",
    reporting: (args, file) => `${args} --junitxml=${file} -o junit_family=xunit1`,
    // Not by id: one that a commit lacks would stop all the others.
    only(args, tests) {
      const names = tests.map(({ titles }) => titles[0]?.split("[")[0] ?? "");
      // An inherited test is reported under the file of its base class.
      const own = tests.every(({ file, group }) => group?.split(".").includes(posix.basename(file ?? "", ".py")));
      const filter = names.every((name) => /^\w+$/.test(name)) ? `-k ${quote(names.join(" or "))}` : "";
      return `${args} --maxfail=0 ${filter} ${own ? words(filesOf(tests)) : ""}`;
    },
  },
  go: {
    starts: /go +test/,
    report: "output",
    // Without -count, a pass may come from the cache.
    reporting: (args) => ` -json -count=1${args}`,
    only: (args, tests) =>
      ` -run ${anyOf(tests.map(({ titles }) => literal(titles[0] ?? "")))}${args.replace(/(?<=\s)\.\/\.\.\.(?!\S)/, () => words(tests.map(({ group }) => group ?? "./...")))}`,
  },
  cargo: {
    starts: /cargo( +\+\S+)? +test/,
    report: "output",
    reporting: (args) => (args.includes("--no-fail-fast") ? args : ` --no-fail-fast${args}`),
    // A documentation test's name has spaces, at which rustdoc splits a filter.
    only: (args, tests) =>
      tests.some(({ group }) => group === "--doc")
        ? args
        : `${args}${/\s--(\s|$)/.test(args) ? "" : " --"} --exact ${words(tests.map(({ name }) => name))}`,
  },
  maven: {
    starts: /mvnw?(?=.{0,300} (test|verify|package|install)\b)/,
    report: ["**/target/{surefire,failsafe}-reports/TEST-*.xml"],
    reporting: (args) => args,
    only: (args, tests) =>
      `${args} -Dsurefire.failIfNoSpecifiedTests=false -Dtest=${quote([...new Set(tests.map(({ group }) => group))].join(","))}`,
  },
  gradle: {
    starts: /gradlew?(?=.{0,300}[ :](test|check|build)\b)/,
    report: ["**/build/test-results/**/TEST-*.xml"],
    // A task that is up to date writes no report.
    reporting: (args) => ` cleanTest --no-build-cache${args}`,
    // `--tests` fails every project that has no match.
    only: (args) => args,
  },
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof runners;
export const RUNNERS: Record<RunnerName, Runner> = runners;

// What may stand before a runner. After any other program, as in `pip install pytest`, its name is only an argument.
const WRAPPER =
  /^(\w+=.*|-.*|\d+[smh]?|(\S*\/)?(p?npx|p?npm|yarn|exec|run|c8|nyc|(cross-|dot)?env|time(out)?|xvfb-run|node|python[\d.]*|uv|poetry|pdm|hatch|pipenv|coverage))$/s;
const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
const MAX_WRAPPING_WORDS = 40;

/** The runner that a simple command starts, if it is one whose results can be read. */
export function runnerIn(command: string): (Invocation & { runner: RunnerName }) | null {
  let afterOption = false;
  for (const { 0: word, index } of [...command.matchAll(WORD)].slice(0, MAX_WRAPPING_WORDS)) {
    const program = word.includes("=") ? index : index + word.lastIndexOf("/") + 1;
    for (const [runner, { starts }] of Object.entries(RUNNERS)) {
      const found = new RegExp(`^(${starts.source})(?!\\S)`).exec(command.slice(program, program + 2000))?.[0];
      if (!found) continue;
      const end = program + found.length;
      return { runner: runner as RunnerName, head: command.slice(0, end), args: command.slice(end).trimEnd() };
    }
    if (!WRAPPER.test(word) && !afterOption) return null;
    afterOption = /^-+\w[^=]*$/.test(word);
  }
  return null;
}
