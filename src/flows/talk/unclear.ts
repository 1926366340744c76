import { failureOf } from "../../base/errors.ts";
import { parseTag } from "../../history/tags.ts";
import { say } from "../../messages/say.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { leadOf } from "../../record/packages.ts";
import { findRelease } from "../propose/facts.ts";
import { type Run, reply } from "../run.ts";

/** "From" names the branch to release. Before a tag it more often means "since", so Slipway asks. */
export async function askedWhatIsMeant(run: Run, request: ReleaseRequest, typed: string): Promise<boolean> {
  const { version = null, from, to } = request;
  if (!to || from || !parseTag(to) || !/\bfrom\b/i.test(typed)) return false;
  const isUnclear = await run.step("unclear", async () => {
    try {
      const release = await findRelease(run, request);
      const { tagged } = leadOf(release);
      return release.branch === null && (tagged ? !version : release.changes.length === 0);
    } catch (error) {
      // Preparing meets the same fault, and reports it.
      failureOf(error);
      return false;
    }
  });
  if (isUnclear) await reply(run, say("reply.from_tag", { tag: to, version }));
  return isUnclear;
}
