import type { InputOf } from "../../record/inputs.ts";
import { describeChanges } from "../../views/changes.ts";
import { describeOverview } from "../../views/overview.ts";
import { overview } from "../overview.ts";
import { findRelease } from "../propose/facts.ts";
import { type Run, reply } from "../run.ts";
import { repoMeant, speakerFor } from "./answers.ts";

type Message = InputOf<"message">;

/** `unreleased`: all that the channel may see, unless one repository is named. */
export async function showOverview(run: Run, message: Message, named?: string): Promise<void> {
  const repos = named ? [repoMeant(run, message, named) ?? named] : message.repos;
  const answer = await run.step("answer", async () => {
    const surveyed = repos.flatMap((repo) =>
      (message.packages?.[repo] ?? [undefined]).map((path) => ({ repository: run.world.repository(repo), path })),
    );
    return describeOverview(await overview(surveyed, run.world.store), Date.now(), speakerFor(message));
  });
  await reply(run, answer);
}

/** "What's unreleased?" gets the changes, where it can only be about one repository. */
export async function answerUnreleased(run: Run, message: Message, named?: string): Promise<void> {
  const repo = repoMeant(run, message, named);
  if (!repo || message.packages?.[repo]) return showOverview(run, message, repo);
  await reply(
    run,
    await run.step("answer", async () => describeChanges(await findRelease(run, { repo }), speakerFor(message))),
  );
}
