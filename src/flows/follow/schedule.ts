import { failureOf } from "../../base/errors.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { loadRelease } from "../propose/facts.ts";
import { prepare } from "../propose/prepare.ts";
import type { Run } from "../run.ts";

/** A release train. With nothing to release it logs no request, and so is shown nowhere. */
export async function depart(run: Run, request: ReleaseRequest): Promise<void> {
  // Preparing finds the same step, and reports it if it failed.
  const release = await loadRelease(run, request).catch(failureOf);
  if ("code" in release || !release.nothingToRelease) await prepare(run, request);
}
