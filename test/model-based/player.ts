// A process of the benchmark. It plays each seed that it is sent, and shrinks each failure.

import { cleanUp } from "../helpers/cleanup.ts";
import type { Played } from "./play.ts";
import { openSite } from "./remote.ts";
import { playSeed, shrink } from "./seeds.ts";

const site = await openSite();
process.on("message", async (job: number | Played) =>
  process.send(await (typeof job === "number" ? playSeed(site, job) : shrink(site, job))),
);
process.on("disconnect", () => cleanUp().then(() => process.exit()));
// A reply fails when the benchmark was stopped, and the line above deals with that.
process.on("error", () => {});
process.send("ready");
