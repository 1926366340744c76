import { posix } from "node:path";
import type { Project } from "../project.ts";
import { readTexts } from "../project.ts";
import { type CiCommand, commandsOf, isAboutTests, type Sources } from "./commands.ts";
import { type Job, type ParsedWorkflow, stepsSchema, type WorkflowStep, workflowsAt, yamlOf } from "./workflow.ts";

export type Tool = "node" | "python" | "go" | "rust" | "pnpm";

/** A job of the repository's CI that runs tests. */
export interface CiJob {
  path: string;
  /** In order, up to its last test. A step that cannot be taken is one command of the role `unknown`. */
  commands: CiCommand[];
  /** The variables that are written out in the workflow. */
  env: Record<string, string>;
  /** The variables that its tests get from secrets. */
  secrets: string[];
  services: { name: string; ports: number[] }[];
  hasSubmodules: boolean;
  /** As the workflow writes them, such as `20.x` or `stable`. */
  versions: { tool: Tool; version: string }[];
}

const SET_UP: [action: RegExp, tool: Tool, input: string][] = [
  [/setup-node/, "node", "node-version"],
  [/setup-(python|uv)/, "python", "python-version"],
  [/setup-go/, "go", "go-version"],
  [/toolchain/, "rust", "toolchain"],
  [/^pnpm\//, "pnpm", "version"],
];
const NAMED_FILE = /(^|\/)(Makefile|action\.ya?ml|\.nvmrc|\.(node|python|go)-version)$|\.sh$/;
const MAX_NAMED_FILES = 300;
const SECRET = /\bsecrets\s*[.[]|\bgithub\.token/;
const HOLDS_ON_LINUX =
  /^(always\(\)|success\(\)|!cancelled\(\)|[\w.]+ *(== *'(linux|ubuntu)|!= *'(windows|macos))[\w.-]*')?$/i;
const ONLY_ELSEWHERE = /^[\w.]+ *== *'(windows|macos)[\w.-]*'$/i;

export async function testJobsAt(dir: string, commit: string, project: Project): Promise<CiJob[]> {
  const workflows = (await workflowsAt(dir, commit)).filter(runsOnChanges);
  if (workflows.length === 0) return [];
  const named = project.files.filter((file) => NAMED_FILE.test(file)).sort((a, b) => a.length - b.length);
  const sources = { ...project, scripts: await readTexts(dir, commit, named.slice(0, MAX_NAMED_FILES)) };
  return workflows.flatMap((workflow) =>
    workflow.jobs.filter(couldRunHere).flatMap((job) => describe(sources, workflow, job) ?? []),
  );
}

const runsOnChanges = ({ on }: ParsedWorkflow): boolean =>
  !!(on.pull_request ?? on.merge_group ?? on.workflow_call) || (!!on.push && (!on.push.tags || !!on.push.branches));

// An environment is there to hold a deployment's secrets.
const couldRunHere = (job: Job): boolean =>
  !job.environment && !job["runs-on"].some((runner) => /^(windows|macos)/i.test(runner));

const secretsIn = (env: Record<string, string>): string[] =>
  Object.keys(env).filter((name) => SECRET.test(env[name] ?? ""));

function describe(sources: Sources, workflow: ParsedWorkflow, job: Job): CiJob | null {
  const defaults = { ...workflow.defaults?.run, ...job.defaults?.run };
  const shared = { ...workflow.env, ...job.env };
  const all = job.steps
    .flatMap((step) => stepsOfAction(sources, step) ?? { ...defaults, ...step })
    .map((step) => ({ step, commands: commandsOfStep({ ...sources, secrets: secretsIn(shared) }, step) }));
  const steps = all.slice(0, all.findLastIndex(({ commands }) => commands.some(isAboutTests)) + 1);
  if (steps.length === 0) return null;
  const commands = steps.flatMap(({ commands }) => commands);
  const ofTests = steps.filter(({ commands }) => commands.some(isAboutTests)).map(({ step }) => step.env);
  const env: Record<string, string> = Object.assign({}, shared, ...ofTests);
  const containers = steps.flatMap(
    ({ step }) => /\bdocker[ -](compose\b.* up|run .*-d)\b/.exec(step.run ?? "")?.[0] ?? [],
  );
  return {
    path: workflow.path,
    commands: commands.slice(0, commands.findLastIndex(isAboutTests) + 1),
    env: Object.fromEntries(Object.entries(env).filter(isPortable)),
    secrets: secretsIn(env),
    services: [
      ...Object.entries(job.services).map(([id, { image, ports }]) => ({
        name: image && !image.includes("{{") ? image : id,
        ports: ports.flatMap((port) => Number(/(\d+):\d+(\/tcp)?$/.exec(port)?.[1]) || []),
      })),
      ...containers.map((name) => ({ name, ports: [] })),
      ...steps.flatMap(({ step }) =>
        /postgres|mysql|mariadb|redis|mongo/i.test(step.uses ?? "") ? { name: step.uses ?? "", ports: [] } : [],
      ),
    ],
    hasSubmodules: steps.some(({ step }) => /^(true|recursive)$/.test(step.with.submodules ?? "")),
    versions: steps.flatMap(({ step }) => versionsOf(sources, job, step)),
  };
}

/** Paths and registries are those of CI's machine, and warnings that are errors would fail a newer toolchain. */
const isPortable = ([name, value]: [string, string]): boolean =>
  /^[A-Za-z_]\w*$/.test(name) &&
  !/^(PATH|HOME|CI|PIP_.*)$|COLOR|PROXY|REGISTRY/i.test(name) &&
  !/\$|^[/~]|(-D|--deny) ?warnings/.test(value);

/** The steps of one of the repository's own composite actions, with its inputs filled in. */
function stepsOfAction(
  { scripts }: Sources,
  { uses, with: inputs, if: condition }: WorkflowStep,
): WorkflowStep[] | null {
  if (!uses?.startsWith("./") || condition) return null;
  const source = scripts.get(posix.join(uses, "action.yml")) ?? scripts.get(posix.join(uses, "action.yaml")) ?? "";
  const action = yamlOf(source) as { runs?: { steps?: unknown } } | null;
  const fill = (value: string): string => inputs[/^\$\{\{ *inputs\.([\w-]+) *\}\}$/.exec(value)?.[1] ?? ""] ?? value;
  return stepsSchema.parse(action?.runs?.steps).map((step) => ({
    ...step,
    with: Object.fromEntries(Object.entries(step.with).map(([name, value]) => [name, fill(value)])),
  }));
}

function commandsOfStep(sources: Sources, step: WorkflowStep): CiCommand[] {
  const condition = (step.if ?? "").replace(/^\$\{\{|\}\}$/g, "").trim();
  if (step.with["bundler-cache"] === "true") return [{ text: "bundle install", folder: "", role: "install" }];
  // It brings what another job built.
  if (step.uses?.includes("download-artifact")) return [{ text: step.uses, folder: "", role: "unknown" }];
  if (!step.run || ONLY_ELSEWHERE.test(condition) || step["continue-on-error"] === "true") return [];
  const folder = step["working-directory"] ?? "";
  const isPlain =
    HOLDS_ON_LINUX.test(condition) && /^(ba)?sh\b/.test(step.shell ?? "sh") && secretsIn(step.env).length === 0;
  const commands = isPlain ? commandsOf(sources, folder, step.run) : null;
  const own = Object.entries(step.env).filter(isPortable);
  // A test's variables are the job's, so that its command stays short enough to show.
  const withEnv = (command: CiCommand): CiCommand =>
    command.role === "build" ? { ...command, env: Object.fromEntries(own) } : command;
  return commands?.map(withEnv) ?? [{ text: step.run.trim().slice(0, 500), folder: "", role: "unknown" }];
}

function versionsOf({ scripts }: Sources, job: Job, { uses = "", with: inputs }: WorkflowStep): CiJob["versions"] {
  const [, tool, input] = SET_UP.find(([action]) => action.test(uses)) ?? [];
  if (!tool || !input) return [];
  const inFile = scripts.get(posix.normalize(inputs[`${input}-file`] ?? ""));
  const given = inputs[input] ?? inFile ?? (tool === "rust" ? /@(\d+\.\d[\d.]*|nightly)$/.exec(uses)?.[1] : "") ?? "";
  const key = /^\$\{\{ *matrix\.([\w-]+) *\}\}$/.exec(given)?.[1];
  const matrix = typeof job.strategy?.matrix === "object" ? job.strategy.matrix : {};
  const rows = [matrix, ...[matrix.include].flat()] as (Record<string, unknown> | undefined)[];
  const values = key ? rows.flatMap((row) => row?.[key]) : given.split("\n");
  return values.flatMap((version) => (typeof version === "string" && version ? { tool, version: version.trim() } : []));
}
