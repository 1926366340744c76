import { posix } from "node:path";
import { stepsSchema, type WorkflowStep, yamlOf } from "../ci/workflow.ts";
import { fieldsOf } from "../reports/fields.ts";
import { follows, type Scope } from "./bodies.ts";
import { type Deed, deedsOfScript } from "./commands.ts";
import { extend, fill, isOff, type Values } from "./jobs.ts";
import { suggestedBy, wordsOf } from "./names.ts";

/** The inputs by which actions and reusable workflows are given something to run. */
const COMMAND_INPUT = /^(run|command|cmd|arguments|test[-_](command|script))$/;
const DELIVERS = /deploy|publish|release|gh-pages/i;

const withVariables = (script: string, values: Values): string =>
  script.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => values[`env.${name}`] ?? whole);

/** What a job's steps do, with those of the repository's own composite actions. */
export async function deedsOfSteps(steps: WorkflowStep[], ofJob: Values, scope: Scope): Promise<Deed[]> {
  const deeds: Deed[] = [];
  for (const step of steps) {
    const values = extend(ofJob, "env", step.env);
    if (isOff(step.if, values) || step["continue-on-error"] === "true") continue;
    const folder = posix.normalize(fill(step["working-directory"] ?? scope.folder, values));
    const found = step.uses
      ? await deedsOfAction(step.uses, step.with, values, scope)
      : await deedsOfScript(withVariables(fill(step.run ?? "", values), values), { ...scope, folder });
    // A step's name is the best word on a command that cannot be followed.
    const title = fill(step.name ?? "", values);
    const isTest = suggestedBy(title) === "test" && /^(run|test|build (and|&) test)\b/i.test(title);
    deeds.push(...found);
    if (isTest && found.some(({ kind }) => kind === "opaque"))
      deeds.push({ kind: "test", command: `the step "${title}"` });
  }
  return deeds;
}

/** What an action, or a reusable workflow that cannot be read, does. */
export async function deedsOfAction(uses: string, given: Values, values: Values, scope: Scope): Promise<Deed[]> {
  const [name = ""] = uses.split("@");
  if (name.startsWith("./") && !/\.ya?ml$/.test(name)) {
    const text = (await scope.read(`${name}/action.yml`)) ?? (await scope.read(`${name}/action.yaml`)) ?? "";
    const steps = stepsSchema.parse(fieldsOf(fieldsOf(yamlOf(text)).runs).steps);
    const isNew = follows(scope, `${name} ${JSON.stringify(given)}`);
    if (steps.length > 0) return isNew ? deedsOfSteps(steps, extend(values, "inputs", given), scope) : [];
  }
  const words = wordsOf(name);
  if (words.includes("slipway")) return [{ kind: "slipway", command: name }];
  const deeds: Deed[] = [];
  for (const [key, value] of Object.entries(given)) {
    // As in `command: test` for cargo, or `arguments: check` for Gradle.
    const program = key === "run" ? undefined : words.find((word) => word === "cargo" || word === "gradle");
    if (COMMAND_INPUT.test(key)) deeds.push(...(await deedsOfScript(`${program ?? ""} ${fill(value, values)}`, scope)));
  }
  if (
    deeds.length > 0 ||
    words.some((word) => /^(setup|install|upload|download|cache|results?|report(er)?)$/.test(word))
  )
    return deeds;
  if (DELIVERS.test(name.slice(name.indexOf("/"))) || name === "changesets/action" || given.push === "true")
    return [{ kind: "deliver", command: name }];
  if (name === "cypress-io/github-action") return [{ kind: "test", command: name }];
  return name.startsWith("./") || /\.ya?ml$/.test(name) || suggestedBy(name) === "test"
    ? [{ kind: "opaque", command: name }]
    : [];
}
