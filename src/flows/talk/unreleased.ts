import type { InputOf } from "../../record/inputs.ts";
import { describeChanges } from "../../views/changes.ts";
import { describeOverview, isDue } from "../../views/overview.ts";
import { overview } from "../overview.ts";
import { type Run, reply } from "../run.ts";
import { repoMeant } from "./answers.ts";

/** All that the channel may see, or one repository with its changes. A release's thread is about its own. */
export async function answerUnreleased(run: Run, message: InputOf<"message">, named?: string): Promise<void> {
  const meant = repoMeant(run, message, named);
  const answer = await run.step("answer", async () => {
    const surveyed = (meant ? [meant] : message.repos).flatMap((repo) =>
      (message.packages?.[repo] ?? [undefined]).map((path) => ({ repository: run.world.repository(repo), path })),
    );
    const standings = await overview(surveyed, run.world.store);
    const [only, another] = standings;
    const changes = !another && only?.release && isDue(only) ? `\n\n${describeChanges(only.release)}` : "";
    return describeOverview(standings, Date.now()) + changes;
  });
  await reply(run, answer);
}
