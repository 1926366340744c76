import type { ModalView } from "@slack/web-api";
import { newEvent } from "../engine/log.ts";
import { readLog } from "../engine/stored-log.ts";
import type { Input } from "../record/inputs.ts";
import { eventsOf, viewOf } from "../record/view.ts";
import { ownersOf } from "../settings/owners.ts";
import type { RepoConfig } from "../settings/types.ts";
import { joinNotes } from "../views/notes.ts";
import { isApprover, isOutsider, type Listening, OUTSIDER, reposOf, whoMayApprove } from "./access.ts";
import type { Action, Target } from "./blocks.ts";
import { editForm, type FormValues, notesIn, overrideForm, reasonIn } from "./forms.ts";

/** A button that was clicked, or the form that it opened, with its values. */
export interface Click {
  action: Action;
  target: Target;
  values?: FormValues;
  user: { id: string; team?: string };
  channel: string;
  /** The same for each delivery of this click. */
  delivery: string;
}

export type Clicked = { ending: "stored" } | { ending: "refused"; text: string } | { ending: "form"; view: ModalView };

/** Checks who clicked, and stores the input. Whether the click is still in time is the run's own decision. */
export async function receiveClick(listening: Listening, click: Click): Promise<Clicked> {
  const { store, config, wake } = listening;
  const { action, target, values, user, channel } = click;
  const refuse = (text: string): Clicked => ({ ending: "refused", text });
  const run = await store.run(target.run);
  const repo = reposOf(config, channel).find((entry) => entry.repo === run?.repo);
  if (!run || !repo) return refuse("That release is not one of this channel's, or its record has been deleted.");

  const approving = action === "approve" || action === "reroute";
  const owned = await withOwners(listening, repo, target);
  if (await isOutsider(listening, user.team))
    return refuse(approving ? `${OUTSIDER} ${whoMayApprove(owned)}` : OUTSIDER);
  if (approving && !(await isApprover(listening, owned, user.id))) return refuse(whoMayApprove(owned));
  const tooMany = listening.tooMany(user.id);
  if (tooMany) return refuse(tooMany);

  const by = { via: "slack", id: user.id } as const;
  const { revision, route } = target;
  const view = async () => viewOf(await readLog(store, run.id));
  let input: Input;
  if (action === "edit" && !values) {
    const { proposal } = await view();
    const form =
      proposal && editForm({ ...target, revision: proposal.revision, channel }, joinNotes(proposal.documents));
    return form
      ? { ending: "form", view: form }
      : refuse("These notes are too long for a form. Tell me what to change instead.");
  } else if (action === "edit") {
    const notes = notesIn(values ?? {});
    if (!notes.trim()) return refuse("The notes cannot be empty.");
    input = { kind: "edit", by, revision, notes };
  } else if (action === "approve") {
    if (target.override && !values) return { ending: "form", view: overrideForm({ ...target, channel }) };
    if (values && !reasonIn(values)) return refuse("An override needs a reason.");
    input = { kind: "approve", by, revision, override: values ? reasonIn(values) : null };
  } else if (action === "reroute") {
    input = { kind: "approve", by, revision, route, override: (await view()).approval?.override ?? null };
  } else if (action === "major") {
    input = { kind: "message", by, text: `make it ${target.tag}`, repos: [repo.repo], approverOf: [] };
  } else {
    input = { kind: action, by };
  }
  const delivery = `slack:${click.delivery}`;
  if (await store.receive(delivery, { id: run.id }, [newEvent(`input/${delivery}`, "input", input)])) wake(run.id);
  return { ending: "stored" };
}

/** The packages are those of the revision that was clicked: a later one may have more. */
async function withOwners({ store }: Listening, repo: RepoConfig, { run, revision }: Target): Promise<RepoConfig> {
  if (!repo.packages) return repo;
  const clicked = eventsOf(await readLog(store, run), "proposal").findLast(({ data }) => data.revision === revision);
  return { ...repo, ...ownersOf(repo, clicked?.data.release) };
}
