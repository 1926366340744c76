// What is really on the remote and on GitHub, where the log may be behind.

import { failureOf } from "../../base/errors.ts";
import { eventsSoFar } from "../../engine/drive.ts";
import { say } from "../../messages/say.ts";
import { withdrawnRelease } from "../../record/marks.ts";
import { tagsOf } from "../../record/packages.ts";
import { eventsOf } from "../../record/view.ts";
import { releaseName, subjectOf } from "../../views/proposal.ts";
import { type Run, reply, under } from "../run.ts";
import { remaining, stageOf } from "./actions.ts";
import { githubOf, openJob, record } from "./job.ts";
import { remoteTags } from "./tags.ts";

/** A push can land although it seemed to fail. Gives the run as it really stands. */
export async function withUnheardPush(run: Run): Promise<Run> {
  const { proposal, publication, state } = run.before;
  if (!proposal || !publication || publication.tagPushed || (state !== "stalled" && state !== "cancelled")) return run;
  const { revision, release } = proposal;
  const pins = eventsOf(eventsSoFar({ ...run, number: run.number - 1 }), "pinned").map(({ data }) => data);
  const landed = pins.flatMap((pin) => (pin.kind === "tag" && pin.revision === revision ? pin.target : [])).at(-1);
  if (!landed) return run;

  const job = await openJob(under(run, "unheard"), proposal, publication);
  const tags = tagsOf(release);
  try {
    const pushed = await job.run.step("look", async () => {
      const there = (await remoteTags(job)).filter(({ commit }) => commit === landed).map(({ name }) => name);
      return tags.every((tag) => there.includes(tag));
    });
    if (!pushed) return run;
  } catch (error) {
    // Anything but a cancel needs the remote itself, and says so when it fails.
    const { problem } = failureOf(error);
    if (run.input.kind === "cancel") await reply(job.run, say("reply.push_unknown", { tags, problem }));
    return run;
  }
  const done = tags.map((tag) => say("done.tag", { tag }));
  await record(job, "pushed", { done, landed, tagPushed: true, revision });
  await record(job, "rest", { notDone: remaining(job) });
  return { ...run, before: { ...run.before, publication: job.publication } };
}

/** Answers `status` for a published run. People can delete or move what was published. */
export async function tellWhatIsThere(run: Run): Promise<void> {
  const { proposal, publication } = run.before;
  if (!proposal) return;
  if (proposal.withdrawal) return reply(run, say("notice.withdrawn", { name: subjectOf(proposal) }));
  const job = await openJob(run, proposal, publication);
  const { release, announced, repo } = proposal;
  const commit = publication?.landed ?? release.commit;
  const differences = await run.step("look", async () => {
    const tags = new Map((await remoteTags(job)).map((tag) => [tag.name, tag.commit]));
    const made = announced.filter((tag) => stageOf(job, tag) === "published");
    const still = made.length > 0 ? await githubOf(job).releases.among(made) : [];
    const expected = job.settings.finish === "commit" ? [] : tagsOf(release);
    const withdrawn = await Promise.all(expected.map((tag) => run.world.store?.isOwn(withdrawnRelease(repo, tag))));
    return [
      ...expected.flatMap((tag, index) => (withdrawn[index] ? say("found.withdrawn", { tag }) : [])),
      ...expected.flatMap((tag) =>
        tags.get(tag) === commit ? [] : say("found.tag", { tag, at: tags.get(tag) ?? null }),
      ),
      ...made.flatMap((tag) => (still.includes(tag) ? [] : say("found.no_release", { tag }))),
    ];
  });
  const found = say("reply.as_found", { repo, name: releaseName(release), run: run.id, differences });
  const watched = run.before.follow?.said;
  await reply(run, watched ? say("reply.as_watched", { found, watched }) : found);
}
