import { failureOf } from "../src/base/errors.ts";
import { escapeMarkdown } from "../src/base/markdown.ts";
import type { Said } from "../src/base/said.ts";
import { english } from "../src/base/said.ts";
import type { Step } from "../src/base/step.ts";
import { clip, shorten } from "../src/base/text.ts";
import { say } from "../src/messages/say.ts";
import { runAgent } from "../src/model/loop.ts";
import { submitTool } from "../src/model/tool.ts";
import type { Agent, Model, ToolResult } from "../src/model/types.ts";
import type { PackageRelease } from "../src/record/packages.ts";
import { inFull } from "../src/testing/problems.ts";
import { filesAt, rootOf } from "../src/testing/project.ts";
import type { TestEvidence } from "../src/testing/types.ts";
import { type Analysis, analysisSchema, checkAnalysis } from "./analysis/gate.ts";
import { analysisTools } from "./analysis/tools.ts";

export interface AnalysisJob {
  step: Step;
  model: Model;
  dir(): Promise<string>;
  release: PackageRelease;
  brief: string;
  evidence: TestEvidence;
  jobLog: ((jobId: number) => Promise<string>) | null;
}

/** Something to explain: a failed test (T1), a problem of the run (P1) or a failed check (C1). */
interface Item {
  id: string;
  label: string;
  detail: object;
}

const MAX_TESTS = 30;

/** Has the model group a red run's failures by cause and explain each. Without that, the findings of code stand alone. */
export async function explainFailures(job: AnalysisJob): Promise<{ analysis: string | null; warnings: Said[] }> {
  const { step, model, release, brief, evidence } = job;
  const items = itemsOf(evidence);
  if (items.length === 0) return { analysis: null, warnings: [] };
  const changes = release.changes.slice(-100).map(
    ({ id, title, commits }) =>
      `${id} ${clip(title, 120)} (${commits
        .slice(-3)
        .map((sha) => sha.slice(0, 10))
        .join(" ")})`,
  );
  const data = {
    Result: english(evidence.headline),
    Failures: items.map(({ id, detail }) => JSON.stringify({ id, ...detail })).join("\n"),
    "Latest changes in this release": changes.join("\n"),
  };
  const task = { text: `${brief}\n\nExplain: ${items.map(({ id }) => id).join(", ")}.`.trim(), data };
  const fallBack = (reason: string) => ({
    analysis: null,
    warnings: [say("model.unexplained", { why: reason })],
  });
  try {
    const outcome = await runAgent({ step, model }, analyst(job, items, Object.values(data)), task);
    return outcome.ending === "accepted"
      ? { analysis: render(outcome.value, items), warnings: [] }
      : fallBack(outcome.reason);
  } catch (error) {
    return fallBack(failureOf(error).problem.replace(/\.$/, ""));
  }
}

function itemsOf({ failures, problems, checks }: TestEvidence): Item[] {
  const blockingFirst = failures.toSorted((a, b) => Number(a.kind === "flaky") - Number(b.kind === "flaky"));
  return [
    ...blockingFirst.slice(0, MAX_TESTS).map((test, index) => ({
      id: `T${index + 1}`,
      label: test.name,
      detail: { ...test, message: shorten(test.message, 2500), finding: english(test.finding) },
    })),
    ...problems.slice(0, 10).map((problem, index) => ({
      id: `P${index + 1}`,
      label: english(problem.sentence),
      detail: { problem: english(inFull(problem)) },
    })),
    ...checks
      .filter(({ state }) => state === "failed")
      .slice(0, 10)
      .map(({ name, jobId, required }, index) => ({
        id: `C${index + 1}`,
        label: name,
        detail: { check: name, jobId, required },
      })),
  ];
}

function analyst(
  { step, dir, release, evidence, jobLog }: AnalysisJob,
  items: Item[],
  given: string[],
): Agent<Analysis> {
  const culprits = evidence.failures.flatMap(({ culprit }) => culprit ?? []);
  const commits = [...culprits, ...release.changes.flatMap(({ commits }) => commits), release.commit];
  const jobIds = evidence.checks.flatMap(({ state, jobId }) => (state === "failed" && jobId !== null ? jobId : []));
  const submit = submitTool({
    name: "submit_analysis",
    description:
      "Hands in the causes. Call it once every failure is explained, or the evidence is used up. Not in the same turn as a tool whose result you need.",
    schema: analysisSchema,
    check: async (analysis) =>
      checkAnalysis(analysis, {
        ids: items.map(({ id }) => id),
        files: await filesAt(await dir(), release.commit),
        commits,
        pullRequests: release.changes.flatMap(({ pr }) => pr ?? []),
        seen: [...given, ...evidence.failures.map(({ name }) => name), evidence.log, ...readSoFar(step)].join("\n"),
      }),
  });
  return {
    name: "test-analysis",
    role: "writer",
    effort: "medium",
    tools: [
      ...analysisTools({
        dir: async () => rootOf(await dir()),
        commit: release.commit,
        commits,
        log: evidence.log,
        jobIds,
        jobLog,
      }),
      submit,
    ],
    budget: { turns: TURNS, seconds: 240, maxTokens: 6000, retries: 2 },
  };
}

const TURNS = 12;

/** What the tools have shown. An error repeats the model's own words, so it is no evidence. */
function readSoFar(step: Step): string[] {
  const shown: string[] = [];
  for (const path of [step.path, `${step.path}/shorter`]) {
    for (let turn = 1; turn <= TURNS; turn++) {
      for (let k = 1; ; k++) {
        const result = step.logged(`${path}/turn-${turn}/tool-${k}`) as ToolResult<unknown> | undefined;
        if (!result) break;
        if (!result.isError) shown.push(result.content);
      }
    }
  }
  return shown;
}

function render({ causes }: Analysis, items: Item[]): string {
  const text = (words: string): string => escapeMarkdown(words.replace(/\s+/g, " ").trim());
  return causes
    .map(({ title, failures, explanation, suggestion, files }) => {
      const labels = items.filter(({ id }) => failures.includes(id)).map(({ label }) => text(clip(label, 150)));
      const more = labels.length > 5 ? `; and ${labels.length - 5} more` : "";
      return [
        `**${text(title)}**\n`,
        `${text(explanation)}\n`,
        `- Explains: ${labels.slice(0, 5).join("; ")}${more}`,
        ...(files.length > 0 ? [`- Look at: ${files.map(text).join(", ")}`] : []),
        ...(suggestion ? [`- Next: ${text(suggestion)}`] : []),
      ].join("\n");
    })
    .join("\n\n");
}
