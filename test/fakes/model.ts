import { fakeAnthropic, useTool } from "./anthropic.ts";
import { scriptedReader } from "./readers.ts";
import { isWriterCall, scriptedWriter } from "./writers.ts";

export const BRIEFS = ["release-notes", "test-analysis", "changelog"].map((agent) => ({
  agent,
  brief: `Scripted brief for ${agent}.`,
}));

/** Which agent a call is from, and for the main agent which of its tasks. */
export function roleOf(call) {
  if (isWriterCall(call)) return call.tools.includes("submit_notes") ? "notes" : "changelog";
  if (call.tools.includes("submit_readings")) return "reader";
  if (call.tools.includes("submit_review")) return "reviewer";
  if (call.tools.includes("submit_findings")) return "pull-review";
  if (call.tools.includes("submit_summary")) return "summary";
  if (call.tools.includes("submit_plan")) return call.tools.length === 1 ? "plan" : "decide";
  return "analyst";
}

const GOOD_REPLIES = {
  reader: (call) => scriptedReader(call),
  reviewer: () => useTool("submit_review", { doubts: [] }),
  notes: scriptedWriter,
  changelog: scriptedWriter,
  plan: (call) =>
    useTool("submit_plan", {
      ...JSON.parse(call.body.messages[0].content.at(-1).text.match(/\{.*\}/)[0]),
      briefs: BRIEFS,
    }),
  summary: () => useTool("submit_summary", { summary: "Scripted summary of the release." }),
  decide: () => useTool("reply", { text: "Scripted reply." }),
  "pull-review": () => useTool("submit_findings", { findings: [], entry: "Scripted changelog line" }),
};

/** A scripted model that does each agent's job properly, but for the roles that `overrides` scripts otherwise. */
export async function scriptedModel(overrides = {}, options = {}) {
  const fake = await fakeAnthropic((call) => {
    const reply = overrides[roleOf(call)] ?? overrides.all ?? GOOD_REPLIES[roleOf(call)];
    return reply(call, GOOD_REPLIES[roleOf(call)]);
  }, options);
  return Object.assign(fake, { callsBy: (role) => fake.calls.filter((call) => roleOf(call) === role) });
}
