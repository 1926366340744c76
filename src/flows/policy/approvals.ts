import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import type { Actor } from "../../record/inputs.ts";
import { askerIn, editorsIn } from "../../record/people.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Approval } from "../../record/publishing.ts";
import { eventsOf, inputNumberOf } from "../../record/view.ts";
import type { RepoConfig } from "../../settings/types.ts";
import { type Run, reply, under } from "../run.ts";
import { type Freeze, freezeOn } from "./freeze.ts";

type Policy = Pick<RepoConfig, "approvals" | "selfApproval" | "people"> & { freeze: Freeze | null };
type Ballot = Pick<Approval, "by" | "override"> & { despiteFreeze?: string };

/**
 * Logs one person's approval, by a click, a comment or a merge. It gives the revision's approval once that is whole.
 * Otherwise it says what is lacking.
 */
export async function castVote(outer: Run, { repo, revision }: Proposal, ballot: Ballot): Promise<Approval | null> {
  const run = under(outer, "vote");
  const { before, log, step, world } = run;
  const { by, override, despiteFreeze: reason } = ballot;
  const policy = await step("policy", async (): Promise<Policy> => {
    const { approvals, selfApproval, people } = world.repository(repo).config;
    return { approvals, selfApproval, people, freeze: await freezeOn(world.store, repo) };
  });
  const freeze = policy.freeze && reason ? { id: policy.freeze.id, by, reason } : undefined;
  const record = async (type: "vote" | "approval", vote: Approval): Promise<Approval> => {
    if (eventsOf(run.inherited, type).length === 0) await log.append(`${step.path}/${type}`, type, vote);
    return vote;
  };
  const standing = before.approval?.revision === revision ? before.approval : null;
  if (standing) return freeze ? record("approval", { ...standing, freeze }) : standing;

  const tell = (said: Said): Promise<null> => reply(run, said, [by.id]).then(() => null);
  const isSame = (other?: Actor): boolean => !!other && personOf(other, policy) === personOf(by, policy);
  const earlier = log.events.filter((event) => !(inputNumberOf(event) >= run.number));
  if (!policy.selfApproval && [askerIn(earlier), ...editorsIn(earlier)].some(isSame))
    return tell(say("reply.self_approval", { who: by.id }));
  if (policy.freeze && !freeze)
    return tell(say("reply.refused_by_freeze", { frozen: policy.freeze.said, revision, via: by.via }));

  const vote = { revision, by, override, ...(freeze && { freeze }) };
  const voters = before.votes.filter((each) => each.revision === revision).map((each) => each.by);
  const [had, has, needed] = [countPeople(voters, policy), countPeople([...voters, by], policy), policy.approvals];
  if (has >= needed) return record("approval", vote);
  const isNew = !voters.some(isSame);
  if (isNew) await record("vote", vote);
  return tell(
    isNew && has === had
      ? say("reply.may_be_same", { revision, needed })
      : say("reply.voted", { who: by.id, revision, has, needed }),
  );
}

function personOf({ via, id }: Actor, { people }: Policy): string {
  const login = via === "github" ? id : via === "slack" && people[id];
  return login ? `github:${login.toLowerCase()}` : `${via}:${id}`;
}

/** The fewest people that these can be: someone in Slack whose login is not known may be any other voter on GitHub. */
function countPeople(voters: Actor[], policy: Policy): number {
  const persons = new Set(voters.map((voter) => personOf(voter, policy)));
  const known = Object.values(policy.people).map((login) => `github:${login.toLowerCase()}`);
  const strangers = [...persons].filter((person) => !known.includes(person));
  const onGitHub = strangers.filter((person) => person.startsWith("github:")).length;
  return persons.size - Math.min(onGitHub, strangers.length - onGitHub);
}
