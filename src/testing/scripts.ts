import { posix } from "node:path";
import picomatch from "picomatch";
import { manifestOf, type Project, workspacesOf } from "./project.ts";
import { type Invocation, type RunnerName, runnerIn } from "./runners.ts";
import { quote, splitLine } from "./shell.ts";

export type RunnerCall = Invocation & { runner: RunnerName; folder: string };

/** A shell line in pieces: plain text, and the calls of runners, whose arguments Slipway changes. */
export type Line = (string | RunnerCall)[];

// `npm ci` and `yarn install` are not scripts, even where a script has that name.
const RUN_SCRIPT =
  /^\s*((?:\w+=\S* +)*)(?:npm(?= (?:-s |--silent )?(?:run|test|t\b))|(?:pnpm|yarn)(?! install)|node --run)(?: +(?:run(?:-script)?|-s|--silent))* +([\w:.-]+)(?: +(?:-s|--silent))?(?: +--(?!\S))?(.*)$/s;
const RUN_MANY = /^\s*(?:run-s|run-p|npm-run-all)((?: +(?:-[sp]|["']?[\w*][\w:.*-]*["']?))+)\s*$/;
const IN_WORKSPACES =
  /^\s*(npm (run )?test (--workspaces|-ws)( --if-present)?|pnpm (-r|--recursive) (run )?test|pnpm (run )?(-r test|test -r)|yarn workspaces run test)\s*$/;
// Scripts can call each other without end.
const MAX_SCRIPTS = 500;

export const hasTestScript = (project: Project, folder: string): boolean =>
  !/no test specified/.test(manifestOf(project, folder).scripts.test || "no test specified");

export const callsIn = (line: Line): RunnerCall[] => line.filter((piece) => typeof piece !== "string");

/**
 * Finds the runners in a command. A script that leads to one is written out in place, because arguments given to
 * `npm test` reach only the last command of the outermost script.
 */
export function parseLine(project: Project, start: string, command: string, budget = { scripts: MAX_SCRIPTS }): Line {
  let folder = start;
  return splitLine(command).flatMap((piece): Line => {
    const moved = /^\s*cd +([\w./-]+)\s*$/.exec(piece)?.[1];
    if (moved) folder = posix.join(folder, moved);
    const inner = budget.scripts > 0 ? writeOut(project, folder, piece, budget) : null;
    if (inner) return callsIn(inner).length > 0 ? ["( ", ...inner, "\n)"] : [piece];
    const call = runnerIn(piece);
    return [call ? { ...call, folder } : piece];
  });
}

function writeOut(project: Project, folder: string, command: string, budget: { scripts: number }): Line | null {
  if (IN_WORKSPACES.test(command)) {
    budget.scripts--;
    const each = workspacesOf(project, folder)
      .filter((member) => hasTestScript(project, member))
      .flatMap((member) => [
        `(cd ${quote(posix.relative(folder, member))} && `,
        ...parseLine(project, member, "npm test", budget),
        ") || failed=1; ",
      ]);
    return ["failed=0; ", ...each, "exit $failed"];
  }
  const { scripts, name: own, versions } = manifestOf(project, folder);
  const globs = RUN_MANY.exec(command)?.[1]?.match(/(?<=^|[ "'])[\w*][\w:.*-]*/g);
  if (globs) {
    const asPath = (name: string): string => name.replaceAll(":", "/");
    const names = globs.map((glob) => Object.keys(scripts).filter((name) => picomatch(asPath(glob))(asPath(name))));
    if (names.some((matches) => matches.length === 0)) return null;
    return parseLine(
      project,
      folder,
      names
        .flat()
        .map((name) => `npm run ${name}`)
        .join(" && "),
      budget,
    );
  }
  const [, variables = "", alias = "", args = ""] = RUN_SCRIPT.exec(command) ?? [];
  const name = alias === "t" ? "test" : alias;
  const body = Object.hasOwn(scripts, name) && scripts[name];
  // Before `--`, an option is npm's own. And only npm can give a script the rest of its variables.
  const isForNpm = /\bnpm /.test(command) && /^\s*-/.test(args) && !command.includes(" -- ");
  if (!body || isForNpm || /npm_(?!package_(name|version)|lifecycle_event)/.test(body)) return null;
  budget.scripts--;
  const known = `npm_lifecycle_event=${name} npm_package_name=${quote(own ?? "")} npm_package_version=${quote(versions[0]?.value ?? "")}`;
  const bodies = [scripts[`pre${name}`], body + args, scripts[`post${name}`]].flatMap((text) => text || []);
  return [
    `export ${variables}${known} PATH="$PWD/node_modules/.bin:$PATH"`,
    ...bodies.flatMap((text) => [" && ( ", ...parseLine(project, folder, text, budget), "\n)"]),
  ];
}
