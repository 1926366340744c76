import { bumpFor } from "../../history/bump.ts";
import { classify } from "../../history/classify.ts";
import type { Trigger } from "../../record/inputs.ts";
import { describePreview } from "../../views/review.ts";
import { move, type Repository, type Run, reply } from "../run.ts";
import { readBase, readingFor } from "./base.ts";
import { readFailing } from "./checks.ts";

/** Says what a pull request would bring to the next release. Rules decide, and its code is not even fetched. */
export async function preview(run: Run, repo: string, latest: Trigger & { kind: "preview" }): Promise<void> {
  const { pull, commit, base } = latest;
  // Labelled before the checks are read, so that one which ends meanwhile finds this run.
  await move(run, "answered", { labels: { commit } });

  const { read, unread } = readingFor(run);
  const repository = (): Repository => run.world.repository(repo);
  const paths = (await read("files", async () => repository().github?.pulls.paths(pull.number))) ?? [];
  const failing = (await read("checks", () => readFailing(repository(), commit))) ?? [];
  const { previous, stated, choices } =
    (await read("base", async () => readBase(await repository().dir(), base, pull))) ?? {};

  const change = classify({ ...pull, paths, stated, choices });
  const bump = bumpFor(change, previous?.version);
  await reply(run, describePreview({ number: pull.number, change, bump, failing, unread }));
}
