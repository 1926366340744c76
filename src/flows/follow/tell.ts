import { eventsSoFar } from "../../engine/drive.ts";
import { say } from "../../messages/say.ts";
import type { Proposal } from "../../record/proposal.ts";
import { APPROVABLE_STATES } from "../../record/states.ts";
import { isApproved, type RunView, viewOf } from "../../record/view.ts";
import { releaseName } from "../../views/proposal.ts";
import { notify, type Run } from "../run.ts";

const nameOf = ({ repo, release }: Proposal): string => `${repo} ${releaseName(release)}`;

/** Tells people what an input has changed for them. A revision that changes only words is no news. */
export async function tellPeople(run: Run): Promise<void> {
  const { before, number } = run;
  const now = viewOf(eventsSoFar(run));
  const { state, proposal, failure } = now;
  if (state === "failed" && failure && failure.problem !== before.failure?.problem)
    return notify(run, { about: `failed-${number}`, text: say("notice.failed", { repo: now.request?.repo ?? "" }) });
  if (!proposal) return;
  const name = nameOf(proposal);

  if (state === "published") {
    const text = proposal.withdrawal ? say("notice.withdrawn", { name }) : publishedText(name, now);
    if (before.state !== "published") await notify(run, { about: "published", text });
  } else if (state === "stalled" && failure) {
    if (failure.code === before.failure?.code) return;
    const text = say("notice.stalled", { name, why: say("reply.failure", failure) });
    await notify(run, { about: `stalled-${number}`, text });
  } else if (APPROVABLE_STATES.includes(state) && !now.approval && proposal.revision !== before.proposal?.revision) {
    const { revision, verdict, tests, summary } = proposal;
    const why = tests.status === "passed" ? summary : tests.headline;
    if (proposal.withdrawal) {
      const text = say("notice.to_withdraw", { name, reason: proposal.withdrawal.reason });
      if (isApproved(before) || !APPROVABLE_STATES.includes(before.state))
        await notify(run, { about: `verdict-${revision}`, text, calls: true });
    } else if (isApproved(before))
      await notify(run, { about: `lapsed-${revision}`, text: say("notice.lapsed", { name, verdict }), calls: true });
    else if (verdict !== before.proposal?.verdict || before.state === "cancelled")
      await notify(run, {
        about: `verdict-${revision}`,
        text: say("notice.verdict", { name, verdict, why }),
        calls: true,
      });
  }
}

const publishedText = (name: string, { publication }: RunView) =>
  publication?.notDone.length
    ? say("notice.handed_over", { name, left: publication.notDone })
    : say("notice.published", { name, url: publication?.release ? publication.url : null });
