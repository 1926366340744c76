// The reviewer's round. What it doubts goes back once, and if it is doubted again, rules write the line.

import { type Doubt, type Item, inWords, keyOf } from "../../../agents/reviewing/doubts.ts";
import type { Review } from "../../../agents/reviewing/index.ts";
import { itemsIn } from "../../../agents/reviewing/items.ts";
import { cited } from "../../../agents/writing/changes.ts";
import type { Said } from "../../base/said.ts";
import { say, says } from "../../messages/say.ts";
import { wholeOf } from "../../record/packages.ts";
import type { Draft, Proposal } from "../../record/proposal.ts";
import { type Run, under } from "../run.ts";
import type { Plan } from "./propose.ts";
import { readDoubted } from "./reading.ts";
import { type Texts, type Written, writeTexts } from "./writers.ts";

export interface Reviewed extends Texts {
  warnings: Said[];
  unchecked: boolean;
}

/** What `earlier` revisions have had checked is not checked again. */
export async function reviewTexts(run: Run, first: Texts, plan: Plan, earlier: Proposal[]): Promise<Reviewed> {
  if (!run.model) return { ...first, warnings: [], unchecked: earlier.some(({ unchecked }) => unchecked) };
  const passed = new Set(
    earlier.filter(({ unchecked }) => !unchecked).flatMap((each) => [...itemsOfProposal(each).keys()]),
  );
  const one = await check(under(run, "review"), first, passed);
  if (one.doubts.length === 0) return outcome(first, [one]);

  const second = await redo(under(run, "again"), first, plan, one.doubts);
  const doubted = new Set(one.doubts.map(({ item }) => keyOf(item)));
  for (const key of itemsOfTexts(first).keys()) if (!doubted.has(key)) passed.add(key);
  const two = await check(under(run, "review-again"), second, passed);
  if (two.doubts.length === 0) return outcome(second, [one, two]);
  return outcome(await redo(under({ ...run, model: null }, "by-rules"), second, plan, two.doubts), [one, two]);
}

const itemsOfTexts = ({ facts, notes, changelog }: Texts): Map<string, Item> =>
  itemsIn({
    changes: facts.release.changes,
    readings: facts.readings,
    notes: notes.map(({ draft }) => draft),
    changelog: changelog.map(({ draft }) => draft),
  });

const itemsOfProposal = ({ release, readings = [], documents }: Proposal): Map<string, Item> =>
  itemsIn({
    changes: release.changes,
    readings,
    notes: documents.map(({ notes }) => notes.draft),
    changelog: documents.flatMap(({ changelog }) => changelog?.draft ?? []),
  });

async function check({ step, model }: Run, texts: Texts, passed: Set<string>): Promise<Review> {
  const items = [...itemsOfTexts(texts)].flatMap(([key, item]) => (passed.has(key) ? [] : item));
  if (!model || items.length === 0) return { doubts: [], unchecked: [] };
  const { dir, release } = texts.facts;
  const written = texts.notes.flatMap(({ survey }) => [...(survey.written ?? []), ...(survey.prereleased ?? [])]);
  const { review } = await import("../../../agents/reviewing/index.ts");
  return review({ step: step.under("reviewer", "reviewer"), model, dir, release: wholeOf(release), written }, items);
}

/** A fault may lie in the reading, so that is done again first, and the version may change with it. */
async function redo(run: Run, texts: Texts, plan: Plan, doubts: Doubt[]): Promise<Texts> {
  const byPath = (written: Written[]): Map<string, Draft> =>
    new Map(written.map(({ release, draft }) => [release.path, draft]));
  const drafts = { notes: byPath(texts.notes), changelog: byPath(texts.changelog) };
  const { facts, notes, changelog } = await writeTexts(
    run,
    await readDoubted(run, texts.facts, doubts),
    { plan: { ...plan, instructions: {}, rewrite: false }, release: texts.facts.release, drafts, doubts },
    texts.notes.flatMap(({ previous }) => previous ?? []),
  );
  // The request has been dealt with, and what was said of it still holds.
  const withRefusals = (written: Written[], before: Map<string, Draft>): Written[] =>
    written.map((each) => {
      const refusals = before.get(each.release.path)?.warnings.filter(isRefusal) ?? [];
      return { ...each, draft: { ...each.draft, warnings: [...each.draft.warnings, ...refusals] } };
    });
  return { facts, notes: withRefusals(notes, drafts.notes), changelog: withRefusals(changelog, drafts.changelog) };
}

/** It says that a writer did not do as a person asked. */
export const isRefusal = (warning: Said): boolean => says(warning, "model.cannot", "model.unrevised");

/** A line that rules wrote says itself what was doubted. */
function outcome(texts: Texts, reviews: Review[]): Reviewed {
  const unchecked = reviews.flatMap((each) => each.unchecked);
  const isLeftOut = ({ of, changes }: Item): boolean =>
    of === "reading" && texts.facts.release.changes.some(({ id, skipped }) => skipped && changes.includes(id));
  const warnings = [
    ...reviews
      .flatMap(({ doubts }) => doubts)
      .flatMap((doubt) => (doubt.item.section === "intro" ? say("reviewer.no_intro", { why: inWords(doubt) }) : [])),
    ...(reviews[1]?.doubts ?? [])
      .filter(({ item }) => isLeftOut(item))
      .map((doubt) => say("reviewer.stands", { changes: doubt.item.changes, why: inWords(doubt) })),
    ...[...new Set(unchecked.map(({ why }) => why))].map((why) => {
      const items = unchecked.flatMap((each) => (each.why === why ? each.items : []));
      return say("reviewer.unchecked", { changes: [...cited(items)], why });
    }),
  ];
  return { ...texts, warnings, unchecked: unchecked.length > 0 };
}
