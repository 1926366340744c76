import { failureOf } from "../../base/errors.ts";
import { shortenMarkdown } from "../../base/markdown.ts";
import { redact } from "../../base/secrets.ts";
import { LONGEST_COMMENT } from "../../flows/follow/comment.ts";
import type { Repository } from "../../flows/run.ts";
import { tell } from "../terminal.ts";

/** Keeps the Action's one comment current. The token for a pull request from a fork cannot write, which is no error. */
export async function commentOn({ github }: Repository, pr: number, markdown: string): Promise<void> {
  const fitted = shortenMarkdown(redact(markdown), LONGEST_COMMENT, "The rest is in the job's summary.");
  await github?.comments
    .keep(pr, "action", fitted)
    .catch((error: unknown) => tell(`#${pr} got no comment, so see the job's summary. ${failureOf(error).problem}`));
}
