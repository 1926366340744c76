import { ReleaseError } from "../../base/errors.ts";
import { english } from "../../base/said.ts";
import { taggedIn } from "../../record/packages.ts";
import { eventsOf } from "../../record/view.ts";
import { requireThaw } from "../policy/freeze.ts";
import { whatTurned } from "../propose/evidence.ts";
import type { Job } from "./job.ts";
import { overtakingTag, remoteTags } from "./tags.ts";

export const EVIDENCE_TURNED = "evidence_turned";

/**
 * Throws unless the release may still go out. Every route calls it inside the step that is about to write, so that
 * nothing is published on an answer from before a wait or a restart.
 */
export async function mayPublish(job: Job): Promise<void> {
  const { run, proposal, approval, publication } = job;
  if (approval?.revision !== proposal.revision) throw new Error(`Revision ${proposal.revision} is not approved.`);
  // Once the tags are out, the rest only completes them.
  if (!publication.tagPushed) {
    await requireThaw(run.world.store, proposal.repo, approval);
    await requireNextVersion(job);
    const turned = await whatTurned(run, proposal);
    if (turned) throw evidenceTurned(english(turned));
  }
  await run.log.catchUp();
  const later = eventsOf(run.log.events, "input").slice(run.number);
  if (later.some(({ data }) => data.kind === "cancel")) throw calledOff();
}

async function requireNextVersion(job: Job): Promise<void> {
  const { run, proposal, publication } = job;
  const untagged = taggedIn(proposal.release).filter(({ tagged }) => !tagged);
  if (untagged.length === 0) return;
  const [dir, tags] = [await run.world.repository(proposal.repo).dir(), await remoteTags(job)];
  const fromChosen = run.before.proposedFor?.from !== undefined;
  for (const bumped of untagged) {
    const rival = await overtakingTag(dir, tags, bumped, publication.landed ?? proposal.release.commit, { fromChosen });
    if (rival) throw overtaken(bumped.tag, rival.name);
  }
}

const calledOff = (): ReleaseError =>
  new ReleaseError("called_off", {
    problem: "The release was cancelled before it went out.",
    fix: "Retry proposes it again.",
  });

const overtaken = (tag: string, rival: string): ReleaseError =>
  new ReleaseError("version_overtaken", {
    problem: `${rival} was tagged after this was proposed, so ${tag} is no longer the next release.`,
    fix: "Refresh the proposal, or choose another version.",
  });

const evidenceTurned = (what: string): ReleaseError =>
  new ReleaseError(EVIDENCE_TURNED, {
    problem: `Nothing was published, because the checks have changed since the proposal. ${what}`,
    fix: "Proposing again.",
  });
