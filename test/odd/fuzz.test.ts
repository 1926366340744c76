import fc from "fast-check";
import { expect, test } from "vitest";
import { ReleaseError } from "../../src/base/errors.ts";
import { tempDir } from "../helpers/repo.ts";
import { READERS, readIn } from "./readers.ts";
import { PIECES } from "./shapes.ts";

const piece = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom(...PIECES) },
  { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 4 }) },
);
const times = fc.oneof(
  { weight: 12, arbitrary: fc.constant(1) },
  { weight: 1, arbitrary: fc.constantFrom(3, 40, 700) },
);
const oddText = fc
  .array(fc.tuple(piece, times), { maxLength: 16, size: "max" })
  .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(""));

// Another seed, and many more runs: FUZZ_SEED=2 FUZZ_RUNS=5000 npx vitest run test/odd/fuzz
const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 120) };

test.each(Object.keys(READERS))("odd text in %s is read, or refused with a named error", async (name) => {
  const [reader, dir] = [READERS[name], tempDir()];
  const isReadOrRefused = (frame, text) =>
    readIn(reader, frame, text, dir).then(
      () => {},
      (error) => {
        if (!(error instanceof ReleaseError)) throw error;
        // That one is named, but it is Slipway's own fault.
        expect(error.code).not.toBe("edit_misfit");
      },
    );
  await fc.assert(fc.asyncProperty(fc.constantFrom(...reader.frames), oddText, isReadOrRefused), settings);
});
