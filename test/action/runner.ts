import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { parse } from "yaml";
import { BIN, ROOT } from "../helpers/cli.ts";
import { tempDir } from "../helpers/repo.ts";

const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));

/** The Action as a runner has it: its files with no node_modules, and the bundle from the cache. */
function downloadAction() {
  const dir = tempDir();
  for (const name of ["src", "agents", "scripts", "prompts", "package-lock.json"])
    symlinkSync(join(ROOT, name), join(dir, name));
  return dir;
}

export const readOutputs = (file) =>
  Object.fromEntries([...readFileSync(file, "utf8").matchAll(/^([^=\n]+)=(.*)$/gm)].map(([, ...pair]) => pair));

/** Stands in for GitHub's runner: it checks the repository out afresh, and runs the steps of action.yml. */
export async function runJob(github, hosted, { event = "push", payload = {}, sha, inputs = {}, env = {} } = {}) {
  const [actionPath, workspace, temp] = [downloadAction(), tempDir(), tempDir()];
  const commit = sha ?? hosted.git("rev-parse", "main");
  await execa("git", ["clone", "-q", hosted.dir, workspace]);
  await execa("git", ["checkout", "-qB", "main", commit], { cwd: workspace });
  await execa("git", ["remote", "set-url", "origin", hosted.webUrl], { cwd: workspace });
  const [eventFile, summary] = [join(temp, "event.json"), join(temp, "summary.md")];
  writeFileSync(eventFile, JSON.stringify(payload));
  writeFileSync(summary, "");

  const context = { github: { token: github.token, action_path: actionPath }, inputs: {}, steps: {} };
  const lookUp = (path) => path.split(".").reduce((value, key) => value?.[key], context) ?? "";
  const fill = (text = "") =>
    text.replace(/\$\{\{ (\S+)(?: == (\S+))? \}\}/g, (_, path, other) =>
      other ? lookUp(path) === lookUp(other) : lookUp(path),
    );
  for (const name of Object.keys(inputs)) if (!ACTION.inputs[name]) throw new Error(`There is no input ${name}.`);
  for (const [name, input] of Object.entries(ACTION.inputs)) context.inputs[name] = inputs[name] ?? fill(input.default);
  const ofRunner = {
    ...{ GITHUB_ACTIONS: "true", GITHUB_ACTION_PATH: actionPath, GITHUB_API_URL: github.apiUrl },
    ...{ GITHUB_REPOSITORY: hosted.name, GITHUB_REF: "refs/heads/main", GITHUB_SHA: commit },
    ...{ GITHUB_EVENT_NAME: event, GITHUB_EVENT_PATH: eventFile, GITHUB_STEP_SUMMARY: summary },
  };

  let last;
  for (const [place, step] of ACTION.runs.steps.entries()) {
    const [, subject, unwanted] = /^(\S+) != '(.*)'$/.exec(step.if ?? "") ?? [];
    if (subject && lookUp(subject) === unwanted) continue;
    if (step.uses?.startsWith("actions/cache/restore@")) {
      cpSync(dirname(BIN), fill(step.with.path), { recursive: true });
      context.steps[step.id] = { outputs: { "cache-hit": "true" } };
      continue;
    }
    const GITHUB_OUTPUT = join(temp, `output-${place}`);
    writeFileSync(GITHUB_OUTPUT, "");
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)]));
    last = await execa("bash", ["-eo", "pipefail", "-c", fill(step.run)], {
      cwd: fill(step["working-directory"]) || workspace,
      env: { ...ofRunner, GITHUB_OUTPUT, ...env, ...own },
      ...{ all: true, reject: false, stdin: "ignore" },
    });
    context.steps[step.id] = { outputs: readOutputs(GITHUB_OUTPUT) };
    if (last.exitCode !== 0) break;
  }
  const outputs = Object.fromEntries(Object.entries(ACTION.outputs).map(([name, { value }]) => [name, fill(value)]));
  return { exitCode: last.exitCode, log: last.all, outputs, summary: readFileSync(summary, "utf8") };
}
