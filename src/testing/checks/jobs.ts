import type { Job, ParsedWorkflow } from "../ci/workflow.ts";
import { fieldsOf } from "../reports/fields.ts";
import { fits } from "./names.ts";

/** What expressions such as `matrix.os`, `inputs.task` and `github.event_name` stand for. */
export type Values = Record<string, string>;

/** The job that reports a check, after any calls of the repository's own reusable workflows. */
export interface Reporter {
  /** The workflow that an event starts, and the job in it. */
  workflow: ParsedWorkflow;
  caller: Job;
  job: Job;
  values: Values;
}

export const EXPRESSION = /\$\{\{(.{0,500}?)\}\}/gs;
// GitHub's own limit on nested workflows.
const DEEPEST_CALL = 10;

/** An expression whose value is not known stays as it is. */
export const fill = (text: string, values: Values): string =>
  text.replace(EXPRESSION, (whole, name: string) =>
    Object.hasOwn(values, name.trim()) ? `${values[name.trim()]}` : whole,
  );

/** Whether an `if` is known to be false. Only comparisons that are joined by `&&` are understood. */
export function isOff(condition: string | undefined, values: Values): boolean {
  const text = condition?.replace(/\$\{\{|\}\}/g, "") ?? "";
  if (text.includes("||") || text.includes("(")) return false;
  return text.split("&&").some((term) => {
    const [, name = "", operator, wanted] = /^([\w.-]+) ?([=!]=) ?'([^']*)'$/.exec(term.trim()) ?? [];
    if (!operator) return term.trim() === "false" || values[term.trim()] === "false";
    return name in values && (values[name] === wanted) === (operator === "!=");
  });
}

const flatten = (prefix: string, value: unknown): [string, string][] =>
  typeof value === "string"
    ? [[prefix, value]]
    : Object.entries(fieldsOf(value)).flatMap(([key, each]) => flatten(`${prefix}.${key}`, each));

/** The cell of a job's matrix that a check's name speaks of, as far as the name tells. */
function cellOf({ strategy }: Job, name: string): Values {
  const { include, exclude: _, ...axes } = typeof strategy?.matrix === "object" ? strategy.matrix : ({} as Values);
  const weight = (choice: [string, string][]): number =>
    choice.reduce((sum, [, value]) => sum + (name.includes(value) ? value.length : 0), 0);
  const best = (choices: [string, string][][]): [string, string][] => {
    const [first = [], second] = choices.toSorted((a, b) => weight(b) - weight(a));
    return weight(first) > weight(second ?? []) ? first : [];
  };
  const listed = (values: unknown): unknown[] => (Array.isArray(values) ? values : []);
  const cell: Values = Object.fromEntries(
    Object.entries(axes).flatMap(([key, values]) => best(listed(values).map((each) => flatten(`matrix.${key}`, each)))),
  );
  const additions = listed(include)
    .map((entry) => flatten("matrix", entry))
    .filter((entry) => entry.every(([key, value]) => (cell[key] ?? value) === value));
  return { ...Object.fromEntries(best(additions)), ...cell };
}

/** How many characters of `name` the job's own name accounts for, or -1 if the job cannot have that name. */
function likeness(job: Job, name: string, values: Values): number {
  const title = fill(job.name ?? job.id, values);
  // A skipped job's name keeps its expressions.
  if (name === title) return name.length + 1;
  const pieces = title.split(EXPRESSION).filter((_, index) => index % 2 === 0);
  const withCell = [...pieces.slice(0, -1), `${pieces.at(-1)} (`, ""];
  return fits(pieces, name) || fits(withCell, name) ? pieces.join("").length : -1;
}

type Match = Pick<Reporter, "caller" | "job" | "values"> & { score: number };

function matchesIn(all: ParsedWorkflow[], jobs: Job[], name: string, given: Values, depth: number): Match[] {
  const parts = name.split(" / ");
  return jobs.flatMap((job): Match[] => {
    if (!job.uses) {
      const values = { ...given, ...cellOf(job, name) };
      const score = Math.max(likeness(job, name, values), likeness(job, name, given));
      return score < 0 ? [] : [{ caller: job, job, values, score }];
    }
    // A called workflow's job is reported as "caller / job", and either name may hold a slash of its own.
    const called = depth < DEEPEST_CALL ? all.find(({ path }) => `./${path}` === job.uses) : undefined;
    const cut = parts.findIndex((_, at) => likeness(job, parts.slice(0, at + 1).join(" / "), given) >= 0) + 1;
    if (cut === 0) return [];
    const [head, rest] = [parts.slice(0, cut).join(" / "), parts.slice(cut).join(" / ")];
    const values = { ...given, ...cellOf(job, head) };
    const score = Math.max(0, likeness(job, head, values));
    const passed = extend(values, "inputs", job.with);
    const inner = called && rest ? matchesIn(all, called.jobs, rest, passed, depth + 1) : [];
    if (inner.length === 0) return [{ caller: job, job, values, score }];
    return inner.map((match) => ({ ...match, caller: job, score: score + match.score }));
  });
}

/** `values` with a `with` or an `env` added. */
export const extend = (values: Values, context: "inputs" | "env", given: Values): Values => ({
  ...values,
  ...Object.fromEntries(Object.entries(given).map(([key, value]) => [`${context}.${key}`, fill(value, values)])),
});

/** The jobs in `among` that fit a check's name best. Several workflows may each have one. */
export function reportersOf(all: ParsedWorkflow[], among: ParsedWorkflow[], name: string, values: Values): Reporter[] {
  const matches = among.flatMap((workflow) =>
    matchesIn(all, workflow.jobs, name, values, 0).map((match) => ({ ...match, workflow })),
  );
  // A name that is all expression fits anything, which tells nothing unless the workflow is known.
  const best = Math.max(among.length === 1 ? 0 : 1, ...matches.map(({ score }) => score));
  return matches.filter(({ score }) => score === best);
}
