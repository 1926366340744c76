import { availableParallelism } from "node:os";
import { relative } from "node:path";
import picomatch from "picomatch";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

// The starts of paths under test/ that take long, roughly the longest first. `npm run test:quick` leaves them out.
const SLOW = [
  "upgrade/",
  "service/",
  "publish/",
  "action/",
  "model-based/",
  "testing/{runners,diagnose,sandbox,analyse}",
  "slack/{mention,endings,conversation,approval}",
  "cli/{prepare,doctor,show,replay}",
  "store/{queue,outage,transfer}",
  "webhooks/service",
  "{review,week}/",
  "{corpus,eval,fixtures}/",
].map((start) => `test/${start}${start.endsWith("/") ? "**/" : ""}*.test.ts`);

/** A long file that starts last would end alone, with the other cores idle. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    const pathOf = ({ moduleId }) => relative(import.meta.dirname, moduleId);
    const slow = SLOW.flatMap((glob) => sorted.filter((file) => picomatch.isMatch(pathOf(file), glob)));
    return [...new Set([...slow, ...sorted])];
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: mode === "quick" ? SLOW : [],
    setupFiles: ["test/helpers/setup.ts"],
    sequence: { sequencer: SlowFirst },
    // More than the cores, since a test of the service also waits for its timers.
    maxWorkers: Math.max(4, availableParallelism()),
    // These only catch a hang: tests start real processes, and speed is the benchmark's business.
    testTimeout: 300_000,
    hookTimeout: 180_000,
  },
}));
