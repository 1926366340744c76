import { eventsOf } from "../../record/view.ts";
import type { Run } from "../run.ts";
import { preview } from "./preview.ts";
import { review } from "./review.ts";

/** Brings a pull request's comment up to date. Once it has held a review, no preview takes its place. */
export async function followPullRequest(run: Run, repo: string): Promise<void> {
  const triggers = eventsOf(run.log.events, "input")
    .slice(0, run.number)
    .flatMap(({ data }) => (data.kind === "webhook" ? data.trigger : []));
  const request = triggers.findLast((trigger) => trigger.kind === "review");
  if (request) return review(run, repo, request.pr, request === triggers.at(-1) ? request : null);

  const latest = triggers.findLast((trigger) => trigger.kind === "preview");
  if (!latest) return;
  const reviews = await run.step("reviews", () => run.world.repository(repo).config.triggers.review);
  return reviews ? review(run, repo, latest.pull.number, null) : preview(run, repo, latest);
}
