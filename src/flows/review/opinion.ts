// When the model is paid to read a pull request, and what it said before.

import { failureOf } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { english } from "../../base/said.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { type FileDiff, readFileDiffs } from "../../history/pull-diff.ts";
import { say, says } from "../../messages/say.ts";
import type { Model } from "../../model/types.ts";
import { type Opinion, opinionSchema } from "../../record/review.ts";
import { eventsOf } from "../../record/view.ts";
import type { Run } from "../run.ts";
import { readExamples, readingFor } from "./base.ts";
import { logOf, readLogEnds } from "./checks.ts";
import type { PullFacts } from "./facts.ts";

const MOST_NAMES = 50;

export type Asked = { trusted: boolean } | null;

interface Heard {
  /** Of this head if there is one, and otherwise the latest that the model finished. */
  opinion: Opinion | null;
  /** Why the model has not read this head. */
  why: Said | null;
}

export async function hearModel(run: Run, facts: PullFacts, asked: Asked): Promise<Heard> {
  const earlier = opinionsSoFar(run);
  const own = earlier.filter(({ head }) => head === facts.ends.head);
  const best = own.findLast(({ entry }) => entry) ?? own.at(-1);
  // Checks end after a push is reviewed, so their first failure earns a head one more reading. Any further one, or a
  // second try of a model that failed, takes a person.
  const firstFailure = facts.failing.length > 0 && own.every(({ entry, failing }) => entry && failing.length === 0);
  if (best && (asked ? isCurrent(best, facts) : !firstFailure)) return { opinion: best, why: best.why };

  const unpaid = run.model && !asked?.trusted ? await whyUnpaid(run, facts, asked) : null;
  const fresh = run.model && !unpaid ? await askModel(run, run.model, facts) : null;
  if (fresh?.entry) return { opinion: fresh, why: null };
  if (best?.entry) return { opinion: best, why: null };
  const opinion = fresh?.findings.length ? fresh : (earlier.findLast(({ entry }) => entry) ?? null);
  return { opinion, why: fresh?.why ?? unpaid ?? say("model.absent") };
}

const namesOf = ({ failing }: PullFacts): string[] => failing.map(({ name }) => name).sort();

const isCurrent = ({ entry, base, failing }: Opinion, facts: PullFacts): boolean =>
  !!entry && base === facts.ends.base && namesOf(facts).every((name) => failing.includes(name));

const opinionsSoFar = (run: Run): Opinion[] =>
  eventsOf(eventsSoFar(run), "note").flatMap(({ data: { text } }) =>
    typeof text === "object" && says(text, "review.read") ? (opinionSchema.safeParse(text.args).data ?? []) : [],
  );

/** Anyone can open a pull request, so that alone must cost nothing. */
async function whyUnpaid({ step, world }: Run, { repo, pull }: PullFacts, asked: Asked): Promise<Said | null> {
  try {
    return await step("may-spend", async () => {
      const { config, github } = world.repository(repo);
      if (!asked && !(config.triggers.review && pull.open)) return say("review.not_asked");
      if (!asked && pull.draft) return say("review.draft");
      return pull.author && (await github?.hasWriteAccess(pull.author)) ? null : say("review.stranger");
    });
  } catch (error) {
    return say("review.access_unknown", { problem: failureOf(error).problem });
  }
}

async function askModel(run: Run, model: Model, facts: PullFacts): Promise<Opinion> {
  const { repo, pull, ends, trusted, failing, api, dir } = facts;
  const repository = () => run.world.repository(repo);
  const checkNamed = (name: string) => failing.find((check) => check.name === name);
  const step = run.step.under("review", "pull-review");
  let files: Promise<FileDiff[]> | undefined;
  const { reviewPull } = await import("../../../agents/pull-review.ts");
  const said = await reviewPull(
    { step, model },
    {
      ...{ pull, ends, dir },
      files: () => (files ??= dir().then((at) => readFileDiffs(at, ends))),
      log: (name) => logOf(repository(), checkNamed(name)),
      api: api && {
        breaks: [
          ...api.removed.map(({ name }) => `Removed: ${name}`),
          ...api.changed.map(({ name, how }) => `Changed: ${name} ${english(how)}`),
        ].slice(0, MOST_NAMES),
        added: api.added.slice(0, MOST_NAMES).map(({ name }) => `Added: ${name}`),
      },
      failures: await step("logs", () => readLogEnds(repository(), failing)),
      examples: (await readingFor(run).read("examples", async () => readExamples(await dir(), trusted))) ?? [],
    },
  );
  const opinion = { ...ends, failing: namesOf(facts), ...said };
  await step.note(say("review.read", opinion));
  return opinion;
}
