import { shortenMarkdown } from "../../base/markdown.ts";
import { persist } from "../../engine/persist.ts";
import { ownComment } from "../../record/marks.ts";
import type { Run } from "../run.ts";

export const LONGEST_COMMENT = 65_000;

/** Makes the run's one comment on an issue or a pull request say `text`, and gives its id. */
export const keepComment = (run: Run, repo: string, issue: number, text: string): Promise<number | undefined> =>
  persist(run, `comment-${issue}`, `comment on #${issue}`, async () => {
    const fitted = shortenMarkdown(text, LONGEST_COMMENT, `The rest is in \`slipway runs show ${run.id}\`.`);
    const id = await run.world.repository(repo).github?.comments.keep(issue, `run ${run.id}`, fitted);
    await run.world.store?.markOwn(ownComment(id));
    return id;
  });
