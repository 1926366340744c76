import { readFileSync } from "node:fs";
import { until } from "../../helpers/service.ts";
import { addFeature, channelOf, startFleet } from "../fleet.ts";

const HANG_MS = 900_000;

/** Different people ask at the same moment for a release of each of `branches` branches of each repository. */
export async function burstScenario({ repos, branches, mode }) {
  const fleet = await startFleet({ repos, mode, delayMs: 200 });
  const { slack, store, service } = fleet;
  const mentions = fleet.hosted.flatMap((hosted, index) =>
    Array.from({ length: branches }, (_, line) => {
      addFeature(hosted, `line-${line}`, `add what line ${line} needs`);
      const from = { channel: channelOf(index), user: `U${index}X${line}` };
      return slack.mentionPayload(`prepare 2.${3 + line}.0 from line-${line}`, from);
    }),
  );
  const wait = (what, look) => until(look, () => `${what}: ${JSON.stringify(service.logs.slice(-10))}`, HANG_MS);

  const began = Date.now();
  const acks = await Promise.all(mentions.map((mention) => slack.send(mention)));
  const states = await wait("every run", async () => {
    const counts = await store.countByState();
    return !counts.queued && !counts.preparing && counts;
  });
  const finishedMs = Date.now() - began;
  const cards = () => slack.messages.filter((message) => slack.buttons(message).includes("approve"));
  await wait("every card", () => cards().length >= (states.proposed ?? 0));
  const shownMs = Date.now() - began;
  const status = process.platform === "linux" ? readFileSync(`/proc/${service.process.pid}/status`, "utf8") : "";
  await fleet.stop();
  return {
    ...{ states, finishedMs, shownMs },
    asked: mentions.length,
    ackMs: acks.flatMap((ack) => ack?.ms ?? []).sort((a, b) => a - b),
    releases: new Set(cards().map(({ text }) => text)).size,
    messages: slack.answers().length,
    refused: slack.refused,
    peakMb: status.match(/VmHWM:\s+(\d+)/)?.[1] / 1024,
  };
}
