import { parseDocument } from "yaml";
import { z } from "zod";
import { decodeText } from "../../base/decode.ts";
import { eventsOf, type Triggers, workflowFiles } from "./triggers.ts";

// A field of the wrong shape, often an expression in place of a map, counts as left out.
const text = z.string().optional().catch(undefined);
const texts = z.preprocess((value) => [value ?? []].flat(), z.array(z.string())).catch([]);
const variables = z.record(z.string(), z.string().catch("")).catch({});
const defaults = z
  .object({ run: z.object({ shell: text, "working-directory": text }) })
  .optional()
  .catch(undefined);

const step = z.object({
  name: text,
  uses: text,
  run: text,
  if: text,
  shell: text,
  "working-directory": text,
  "continue-on-error": text,
  with: variables,
  env: variables,
});

/** The steps of a job, or of a composite action. */
export const stepsSchema = z.array(step.catch({ with: {}, env: {} })).catch([]);

const job = z.object({
  name: text,
  if: text,
  needs: texts,
  "runs-on": texts,
  "continue-on-error": text,
  /** The reusable workflow that it calls, with its inputs. */
  uses: text,
  with: variables,
  environment: z.unknown().optional(),
  container: z.unknown().optional(),
  services: z.record(z.string(), z.object({ image: text, ports: texts }).catch({ ports: [] })).catch({}),
  env: variables,
  defaults,
  /** `matrix` is text when an expression computes it. */
  strategy: z
    .object({ matrix: z.union([z.string(), z.record(z.string(), z.unknown())]) })
    .optional()
    .catch(undefined),
  steps: stepsSchema,
});

const workflow = z.object({
  name: text,
  on: z.unknown().optional(),
  env: variables,
  defaults,
  jobs: z.record(z.string(), job).catch({}),
});

export type WorkflowStep = z.infer<typeof step>;
export type Job = z.infer<typeof job> & { id: string };
export type ParsedWorkflow = Omit<z.infer<typeof workflow>, "on" | "jobs"> & {
  path: string;
  on: Triggers;
  jobs: Job[];
};

/** Every value is text, so that Python 3.10 does not become 3.1. Null for what is not YAML. */
export function yamlOf(source: string): unknown {
  const document = parseDocument(source, { schema: "failsafe", merge: true, logLevel: "error" });
  try {
    return document.errors.length > 0 ? null : document.toJS();
  } catch {
    // An alias without its anchor, or a great many of them.
    return null;
  }
}

/** One that GitHub could not parse either has no events and no jobs. */
export function parseWorkflow(path: string, source: string): ParsedWorkflow {
  const { on, jobs, ...rest } = workflow.safeParse(yamlOf(source)).data ?? workflow.parse({});
  return { ...rest, path, on: eventsOf(on), jobs: Object.entries(jobs).map(([id, found]) => ({ ...found, id })) };
}

/** The GitHub Actions workflows in a commit, with their jobs and steps. */
export const workflowsAt = async (dir: string, commit: string): Promise<ParsedWorkflow[]> =>
  (await workflowFiles(dir, commit)).map(({ path, bytes }) => parseWorkflow(path, decodeText(bytes)));
