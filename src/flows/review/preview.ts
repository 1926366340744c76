import { failureOf } from "../../base/errors.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import { english } from "../../base/said.ts";
import { bumpFor } from "../../history/bump.ts";
import { classify } from "../../history/classify.ts";
import { findRange } from "../../history/range.ts";
import { readReleaseConfig } from "../../history/release-config.ts";
import { openRepository } from "../../history/repository.ts";
import { eventsOf } from "../../record/view.ts";
import type { Check } from "../../testing/types.ts";
import { bullets } from "../../views/markdown.ts";
import { move, type Repository, type Run, reply } from "../run.ts";

const MOST_CHECKS = 30;

/** When a source is refused, finding no check at all does not show that none failed. */
async function readChecks({ github }: Repository, commit: string): Promise<Check[]> {
  const refusals: unknown[] = [];
  const checks = (await github?.checks(commit, null, (_, refusal) => refusals.push(refusal))) ?? [];
  if (checks.length === 0 && refusals.length > 0) throw refusals[0];
  return checks;
}

/** Says what a pull request would bring to the next release. Rules decide, and its code is not even fetched. */
export async function preview(run: Run, repo: string): Promise<void> {
  const inputs = eventsOf(run.log.events, "input").slice(0, run.number);
  const latest = inputs
    .flatMap(({ data }) => (data.kind === "webhook" && data.trigger.kind === "preview" ? data.trigger : []))
    .at(-1);
  if (!latest) return;
  const { pull, commit, base } = latest;
  // Labelled before the checks are read, so that one which ends meanwhile finds this run.
  await move(run, "answered", { labels: { commit } });

  const unread: string[] = [];
  const read = <T>(what: string, work: () => Promise<T>): Promise<T | undefined> =>
    run.step(what, work).catch((error: unknown) => void (failureOf(error) && unread.push(what)));
  const repository = (): Repository => run.world.repository(repo);
  const paths = (await read("files", async () => repository().github?.pulls.paths(pull.number))) ?? [];
  const checks = (await read("checks", () => readChecks(repository(), commit))) ?? [];
  const { previous, stated } =
    (await read("base", async () => {
      const dir = await repository().dir();
      const { previous, to } = await findRange(await openRepository(dir), { to: base });
      return { previous: previous?.version.text, stated: (await readReleaseConfig(dir, to.commit, []))?.(pull) };
    })) ?? {};

  const meaning = classify({ ...pull, paths, stated });
  const { category, breaking, title, skipped } = meaning;
  const entry = `${breaking ? "**Breaking:** " : ""}${escapeMarkdown(title)} (#${pull.number})`;
  const heading = category.charAt(0).toUpperCase() + category.slice(1);
  const failing = checks.filter(({ state }) => state === "failed");
  const names = failing.slice(0, MOST_CHECKS).map(({ name, url }) => {
    const text = escapeMarkdown(name);
    return url && /^https?:\/\/[^\s<>]+$/.test(url) ? `[${text}](<${url}>)` : text;
  });
  const parts = [
    skipped
      ? `This adds no changelog line and no version bump: ${escapeMarkdown(english(skipped))}.`
      : `This calls for a **${bumpFor(meaning, previous)}** release, with this changelog line under **${heading}**:\n\n- ${entry}`,
    failing.length > 0 && `Failing checks (${failing.length}):\n\n${bullets(names)}`,
    unread.length > 0 && `Its ${unread.join(" and ")} could not be read, so this may be incomplete.`,
  ];
  await reply(run, parts.filter(Boolean).join("\n\n"));
}
