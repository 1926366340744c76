import { ReleaseError } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { dayOf } from "../../base/text.ts";
import { errorFor, say } from "../../messages/say.ts";
import type { Rule, Store } from "../../store/types.ts";
import { type Run, reply } from "../run.ts";

const LONGEST_RULE = 500;
const MOST_RULES = 50;
const DAY_MS = 86_400_000;

export async function remember(run: Run, repo: string, text: string, until?: string): Promise<void> {
  requireApprover(run, repo);
  const rule = await run.step("remember", async () => {
    const stated = { repo, text, by: run.input.by.id, at: Date.now(), expiresAt: until ? endOf(until) : null };
    // By the input alone, so that a build which takes it over stores no second rule.
    const source = `${run.id}/${run.number}`;
    const stored = text.length <= LONGEST_RULE && (await storeOf(run).remember(source, stated, MOST_RULES));
    if (stored) return stored;
    throw new ReleaseError("memory_full", {
      problem: `A repository has at most ${MOST_RULES} rules, of at most ${LONGEST_RULE} characters each.`,
      fix: "Shorten this one, or `forget` another.",
    });
  });
  await reply(run, say("reply.remembered", { repo, rule: describeRule(rule) }), [rule.by]);
}

export async function listRules(run: Run, repo: string): Promise<void> {
  const rules = await run.step("memory", () => storeOf(run).rules(repo));
  if (rules.length === 0) return reply(run, say("reply.no_rules", { repo }));
  const people = rules.map(({ by }) => by);
  await reply(run, say("reply.rules", { repo, rules: rules.map(describeRule) }), people);
}

export async function forget(run: Run, repo: string, id: number): Promise<void> {
  requireApprover(run, repo);
  // Looked up first, so that the answer is the same if the deletion is run twice.
  const rule = await run.step("rule", async () => (await storeOf(run).rules(repo)).find((known) => known.id === id));
  if (!rule) return reply(run, say("reply.no_such_rule", { repo, id }));
  await run.step("forget", () => storeOf(run).forget(repo, id));
  await reply(run, say("reply.forgot", { id, text: rule.text }));
}

const describeRule = ({ id, text, by, at, expiresAt }: Rule): Said =>
  say("reply.rule", { id, text, by, day: dayOf(at), until: expiresAt ? dayOf(expiresAt - 1) : null });

/** When something that holds until a day, or until a time of that day in UTC, expires. */
export function endOf(until: string): number {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?) ?(?:Z|UTC)?)?$/i.exec(until) ?? [];
  const start = Date.parse(`${day}T${time ?? "00:00"}Z`);
  const end = time ? start : start + DAY_MS;
  if (end > Date.now() && dayOf(start) === day) return end;
  throw errorFor("error.bad_date", { until });
}

function requireApprover({ input }: Run, repo: string): void {
  if (input.kind === "message" && input.approverOf.includes(repo)) return;
  throw new ReleaseError("not_approver", {
    problem: `Only an approver of ${repo} can change what I remember.`,
    fix: "Ask one of them to say it.",
  });
}

export function storeOf({ world }: Run): Store {
  if (world.store) return world.store;
  throw new ReleaseError("no_memory", { problem: "Nothing is remembered in a terminal.", fix: "Use `slipway serve`." });
}
