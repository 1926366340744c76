import { posix } from "node:path";
import type { Said } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import { say } from "../../messages/say.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { barePlan, detectTests, type TestPlan } from "../detect.ts";
import { guessAll } from "../guess.ts";
import type { Project } from "../project.ts";
import { callsIn, type Line, parseLine } from "../scripts.ts";
import { exporting, quote } from "../shell.ts";
import { type CiCommand, isAboutTests } from "./commands.ts";
import type { CiJob } from "./jobs.ts";

/** The plan that the project's files suggest, corrected by what its CI does. The repository's settings overrule both. */
export function planTests(
  project: Project,
  path: string,
  settings: RepoSettings["tests"],
  jobs: CiJob[],
): TestPlan | null {
  const guessed = detectTests(project, path, settings);
  const fitting = jobs.filter((job) => fits(job, path, guessed));
  const score = (job: CiJob): number =>
    4 * Number(testsOf(job).some(({ text }) => isSame(text, guessed?.command))) +
    2 * Number(testsOf(job).length > 0) +
    Number(job.services.length === 0);
  const ranked = fitting.sort((a, b) => score(b) - score(a));
  const [job] = ranked;
  if (!job) return guessed;
  if (settings.command) return guessed && { ...guessed, jobs: ranked };

  const plan = guessed ?? planWithoutGuess(project, job);
  if (!plan) return null;
  const tests = testsToTake(job, plan);
  const command = chain(plan.folder, plan.kind === "Python" ? tests.map(withoutManager) : tests);
  const line = parseLine(project, plan.folder, command);
  const includesGuess = tests.some(({ text }) => isSame(text, plan.command));
  // One job's share of the tests, or a command whose results cannot be counted, is less than the guess gives.
  const isShare = ranked.some((other) => other.commands.some((each) => isOtherTest(each, testsOf(job))));
  const isCounted = callsIn(line).length > 0 || callsIn(plan.line).length === 0;
  const isOfRelease = tests.length > 0 && (!path || tests.every(({ folder }) => folder === path));
  const isTaken = !guessed || (isOfRelease && isCounted && (includesGuess || !isShare));
  // Coverage slows every run of a bisection, and changes no test's result.
  const addsOnlyCoverage = /cov/.test(command) && runsOf(line) !== "" && runsOf(line) === runsOf(plan.line);
  const differs = isTaken && !isSame(command, plan.command) && !addsOnlyCoverage;
  const builds = settings.setup ? [] : job.commands.filter(({ role }) => role === "build");
  // With CI's addresses the tests could empty a database of the user's.
  const env = Object.entries(job.env).filter(([, value]) => job.services.length === 0 && !isLocalAddress(value));
  return {
    ...plan,
    ...(differs && { command, line: settings.reports?.length ? [command] : line }),
    ...(settings.setup ? { setup: settings.setup, setupFolder: "" } : { setup: setupOf(project, job, plan) }),
    build: builds.length > 0 ? chain("", builds) : null,
    // A coverage report, for one, would replace the user's own. Cargo writes only what it keeps track of.
    mayOverwrite: differs && plan.kind !== "Cargo",
    env: isTaken || includesGuess ? Object.fromEntries(env) : {},
    jobs: ranked,
    isAsInCi: isWhole(job),
    warnings: [...plan.warnings, ...(isTaken && !path ? leftOut(job, tests) : [])],
  };
}

export const isLocalAddress = (value: string): boolean => /localhost|127\.0\.0\.1/.test(value);

const runsOf = (line: Line): string =>
  callsIn(line)
    .map(({ runner, folder, args }) => `${runner} in ${folder}:${args.replace(/ --coverage\S*/g, "")}`)
    .join("\n");

const testsOf = ({ commands }: CiJob): CiCommand[] => commands.filter(({ role }) => role === "test");

const isWhole = ({ commands }: CiJob): boolean => commands.every(({ role }) => role !== "unknown");

/** With no guess to fall back on, a step that is left out could be the one that the tests need. */
function planWithoutGuess(project: Project, job: CiJob): TestPlan | null {
  const [first] = testsOf(job);
  if (!first || !isWhole(job)) return null;
  const guess = guessAll(project, first.folder).find(({ kind }) => PROGRAMS_OF[kind].test(first.text));
  return { ...barePlan(project, "", first.folder), ...guess, command: "" };
}

function testsToTake(job: CiJob, { kind, command }: TestPlan): CiCommand[] {
  // Gradle's `build` also assembles, documents and signs.
  if (kind === "Gradle" && command) return [];
  const tests = testsOf(job);
  const main = tests.find(({ text }) => isSame(text, command));
  // Beside the main tests, a run for coverage repeats them, and others may need a step that is left out.
  return main ? tests.filter((each) => each === main || (isWhole(job) && !/cov/.test(each.text))) : tests;
}

const shortForm = (command: string): string => command.replace(/^(npm|pnpm|yarn) (run )?t(est)?$/, "test");
const isSame = (one: string, other = ""): boolean => shortForm(one) === shortForm(other);

const isOtherTest = (command: CiCommand, tests: CiCommand[]): boolean =>
  isAboutTests(command) && !tests.some(({ text, folder }) => isSame(text, command.text) && folder === command.folder);

const PROGRAMS_OF = {
  Node: /\b(p?np[mx]|yarn|node|bun)\b/,
  Python: /\b(pytest|python3?|tox|nox|uvx?|poetry|hatch|pdm)\b/,
  Go: /\bgo(testsum)?\b/,
  Cargo: /\bcargo\b/,
  Maven: /\bmvnw?\b/,
  Gradle: /\bgradlew?\b/,
  other: /\b(ruby|bundle|php|composer|dotnet|swift|mix)\b/,
};

/** Whether a job tests what is being released, and not a website beside it or a part in another language. */
function fits(job: CiJob, path: string, guessed: TestPlan | null): boolean {
  return job.commands.filter(isAboutTests).some(({ text, folder }) => {
    if (!guessed) return !path || folder === path;
    if (!`${guessed.folder}/`.startsWith(folder && `${folder}/`)) return false;
    const isOwn = !guessed.kind || PROGRAMS_OF[guessed.kind].test(text);
    return isOwn || !Object.values(PROGRAMS_OF).some((programs) => programs.test(text));
  });
}

/** Slipway makes the environment itself, so uv and its like need not be here. */
const withoutManager = (command: CiCommand): CiCommand => ({
  ...command,
  text: command.text.replace(/^((?:\w+=\S* )*)(?:.*? )?pytest(?= |$)(?!.* pytest\b)/, "$1python3 -m pytest"),
});

/** The commands as one line that starts in `from`. */
const chain = (from: string, commands: CiCommand[]): string =>
  commands
    .map(({ text, folder, env = {} }) => {
      const before = `${exporting(env)}${folder === from ? "" : `cd ${quote(posix.relative(from, folder))} && `}`;
      return before ? `(${before}${text})` : text;
    })
    .join(" && ");

function setupOf({ files }: Project, job: CiJob, { kind, setup, setupFolder }: TestPlan): string | null {
  const isPip = ({ text }: CiCommand): boolean => /\bpip3? install/.test(text);
  const installs = job.commands.filter(({ role }) => role === "install");
  if (kind === "Python") {
    const lines = installs.filter(isPip).map((each) => ({ ...each, text: each.text.replace(/^.*?pip3? /, "pip ") }));
    // Where tox or uv installs the rest, these lines are not all that the tests need.
    const isAll = lines.length > 0 && isWhole(job) && testsOf(job).some(({ text }) => text.includes("pytest"));
    return isAll ? `python3 -m venv --system-site-packages .venv && ${chain(setupFolder, lines)}` : setup;
  }
  // Outside an environment of its own, pip would install into the user's Python.
  const lines = installs.filter((install) => !isPip(install));
  const own = lines.find(({ folder, text }) => folder === setupFolder && PROGRAMS_OF[kind ?? "other"].test(text));
  const isUnlocked =
    own?.text.startsWith("npm ci") && !files.some((file) => /(package-lock|shrinkwrap)\.json$/.test(file));
  const isGuessBetter = kind !== null && (kind !== "Node" || !setup || setup.startsWith("YARN_") || isUnlocked);
  const first = own && !isGuessBetter ? own.text : setup;
  const rest = chain(
    setupFolder,
    lines.filter((install) => install !== own),
  );
  return [first, rest].filter(Boolean).join(" && ") || null;
}

function leftOut(job: CiJob, taken: CiCommand[]): Said[] {
  const others = job.commands.filter((each) => isOtherTest(each, taken) && !/cov/.test(each.text));
  const commands = [...new Set(others.map(({ text }) => clip(text.replaceAll("\n", "; "), 80)))].slice(0, 3);
  return commands.length > 0 ? [say("suite.ci_steps_left", { workflow: job.path, commands })] : [];
}
