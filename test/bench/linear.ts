import { ReleaseError } from "../../src/base/errors.ts";
import { tempDir } from "../helpers/repo.ts";
import { READERS, readIn } from "../odd/readers.ts";
import { SHAPES } from "../odd/shapes.ts";

const FACTOR = 4;
// Halfway, as a factor, between linear and quadratic growth.
const SUSPECT = 2 * FACTOR;
// Below this, a ratio is the timer's noise.
const SHORTEST_MS = 20;
const LONGEST_MS = 2000;

/** `linear [CHARACTERS] [READER]`: each reader's CPU time on hostile text of that size, and of four times that size. */
export default async function ([characters = "8000", only]) {
  const [dir, size] = [tempDir(), Number(characters)];
  const rows = {};
  for (const [name, reader] of Object.entries(READERS).filter(([name]) => !only || name.startsWith(only))) {
    const cases = [];
    for (const frame of reader.frames) {
      // Some readers load a library when they are first used.
      await timeOf(() => readIn(reader, frame, "a", dir));
      for (const [shape, make] of Object.entries(SHAPES)) {
        const found = await measure((length) => timeOf(() => readIn(reader, frame, make(length), dir)), size);
        cases.push(found);
        if (!found.isSuspect) continue;
        process.exitCode = 1;
        console.log(
          `  ${name}: ${shape} in ${JSON.stringify(frame)}, ${found.small.toFixed(0)} to ${found.large.toFixed(0)} ms`,
        );
      }
    }
    const total = (field) => cases.reduce((sum, each) => sum + each[field], 0);
    rows[name] = {
      inputs: cases.length,
      "time grows by": Number((total("large") / total("small")).toFixed(1)),
      "slowest, ms": Math.round(Math.max(...cases.map(({ large }) => large))),
      [`over ${SUSPECT} ×`]: cases.filter(({ isSuspect }) => isSuspect).length,
    };
  }
  console.log(`From ${size} to ${FACTOR * size} characters. Linear is ${FACTOR} ×, and quadratic ${FACTOR ** 2} ×.`);
  console.table(rows);
}

const jumps = (small, large) => large > SHORTEST_MS && large > SUSPECT * small;

/** Collecting garbage, or passing one of a reader's limits, is a step that happens once. Growth shows at the next size too. */
async function measure(timeAt, size) {
  const [small, large] = [await timeAt(size), await timeAt(FACTOR * size)];
  const isSuspect = jumps(small, large) && (large > LONGEST_MS || jumps(large, await timeAt(FACTOR ** 2 * size)));
  return { small, large, isSuspect };
}

async function timeOf(read) {
  const [before, started] = [process.cpuUsage(), performance.now()];
  await read().catch((error) => {
    if (!(error instanceof ReleaseError)) throw error;
  });
  const { user, system } = process.cpuUsage(before);
  // Other processes add to the one clock, and the collector's threads to the other.
  return Math.min((user + system) / 1000, performance.now() - started);
}
