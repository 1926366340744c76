import { posix } from "node:path";
import type { Said } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { RepoSettings } from "../settings/types.ts";
import type { CiCommand } from "./ci-commands.ts";
import { type CiJob, isAboutTests } from "./ci-jobs.ts";
import { barePlan, detectTests, type TestPlan } from "./detect.ts";
import type { Project } from "./project.ts";
import { callsIn, parseLine } from "./scripts.ts";
import { exporting, quote } from "./shell.ts";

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

  const tests = testsOf(job);
  const folder = tests[0]?.folder ?? "";
  const plan = guessed ?? (isWhole(job) && (detectTests(project, folder, settings) ?? barePlan(project, "", folder)));
  if (!plan) return null;
  const inCi = chain(plan.folder, plan.kind === "Python" ? tests.map(withoutManager) : tests);
  const line = parseLine(project, plan.folder, inCi);
  // One job's share of the tests, or a command whose results cannot be counted, is less than the guess gives.
  const isShare = ranked.some((other) => other.commands.some((command) => isOtherTest(command, tests)));
  const isBetter =
    tests.length > 0 &&
    (!path || folder === path) &&
    (!isShare || tests.some(({ text }) => isSame(text, plan.command))) &&
    callsIn(line).length >= Math.min(1, callsIn(plan.line).length);
  const isTaken = !guessed || (isBetter && !isSame(inCi, plan.command));
  const builds = settings.setup ? [] : job.commands.filter(({ role }) => role === "build");
  return {
    ...plan,
    ...(isTaken && { command: inCi, line: settings.reports?.length ? [inCi] : line }),
    ...(settings.setup ? { setup: settings.setup, setupFolder: "" } : { setup: setupOf(project, job, plan) }),
    build: builds.length > 0 ? chain("", builds) : null,
    // A coverage report, for one, would replace the user's own. Cargo writes only what it keeps track of.
    mayOverwrite: isTaken && plan.kind !== "Cargo",
    // With CI's addresses the tests could empty a database of the user's.
    env: job.services.length > 0 ? {} : job.env,
    jobs: ranked,
    isAsInCi: job.commands.every(({ role }) => role !== "unknown"),
    warnings: [...(guessed?.warnings ?? []), ...(path ? [] : leftOut(job, isTaken ? tests : [], plan))],
  };
}

const testsOf = ({ commands }: CiJob): CiCommand[] => commands.filter(({ role }) => role === "test");

/** With no guess to fall back on, a step that is left out could be the one that the tests need. */
const isWhole = (job: CiJob): boolean =>
  testsOf(job).length > 0 && job.commands.every(({ role }) => role !== "unknown");

const shortForm = (command: string): string => command.replace(/^(npm|pnpm|yarn) (run )?t(est)?$/, "test");
const isSame = (one: string, other = ""): boolean => shortForm(one) === shortForm(other);

const isOtherTest = (command: CiCommand, tests: CiCommand[]): boolean =>
  isAboutTests(command) && !tests.some(({ text, folder }) => isSame(text, command.text) && folder === command.folder);

const PROGRAMS_OF = {
  Node: /\b(p?np[mx]|yarn|node)\b/,
  Python: /\b(pytest|python3?|tox|nox|uvx?|poetry|hatch|pdm)\b/,
  Go: /\bgo(testsum)?\b/,
  Cargo: /\bcargo\b/,
  Maven: /\bmvnw?\b/,
  Gradle: /\bgradlew?\b/,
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

function setupOf({ files }: Project, job: CiJob, { kind, setup, setupFolder, manager }: TestPlan): string | null {
  const isPip = ({ text }: CiCommand): boolean => /\bpip3? install/.test(text);
  const installs = job.commands.filter(({ role }) => role === "install");
  if (kind === "Python") {
    const lines = installs.filter(isPip).map((each) => ({ ...each, text: each.text.replace(/^.*?pip3? /, "pip ") }));
    // Where tox or uv installs the rest, these lines are not all that the tests need.
    const isAll =
      lines.length > 0 &&
      job.commands.every(({ role }) => role !== "unknown") &&
      /pytest/.test(chain("", testsOf(job)));
    return isAll ? `python3 -m venv --system-site-packages .venv && ${chain(setupFolder, lines)}` : setup;
  }
  // Outside an environment of its own, pip would install into the user's Python.
  const lines = installs.filter((install) => !isPip(install));
  const own = lines.find(({ folder, text }) => folder === setupFolder && text.startsWith(manager ?? ""));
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

function leftOut(job: CiJob, taken: CiCommand[], { command }: TestPlan): Said[] {
  const others = job.commands.filter((each) => isOtherTest(each, taken) && !isSame(each.text, command));
  // A job whose only test is another way to start the same ones loses nothing.
  if (others.length === 0 || job.commands.filter(isAboutTests).length === 1) return [];
  const commands = [...new Set(others.map(({ text }) => clip(text.replaceAll("\n", "; "), 80)))].slice(0, 3);
  return [say("suite.ci_steps_left", { workflow: job.path, commands })];
}
