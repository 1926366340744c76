import { english } from "../../base/said.ts";
import { memoryLog } from "../../engine/log.ts";
import { handle } from "../../flows/handle.ts";
import type { World } from "../../flows/run.ts";
import { eventsOf } from "../../record/view.ts";
import { addToSummary, setOutputs } from "../job.ts";
import { driveHere } from "../local.ts";
import { localActor } from "../propose.ts";
import { plainText, printable } from "../terminal.ts";
import { commentOn } from "./comment.ts";
import type { PullEvent } from "./event.ts";

/** Says what a pull request would bring to the next release, as the service does for its webhook. */
export async function previewPull(world: World, { repo, trigger }: PullEvent): Promise<void> {
  const log = memoryLog([]);
  await log.append("input/preview", "input", { kind: "webhook", by: localActor(), repo, trigger });
  await driveHere({ id: "preview", log, worldFor: () => world, handle });
  const preview = eventsOf(log.events, "reply")
    .map(({ data }) => english(data.text))
    .join("\n\n");
  process.stdout.write(printable(`${plainText(preview)}\n`));
  addToSummary(preview);
  setOutputs();
  await commentOn(world.repository(repo), trigger.pull.number, preview);
}
