import type { ModalView } from "@slack/web-api";
import type { Said, Speak } from "../base/said.ts";
import { newEvent } from "../engine/log.ts";
import { readLog } from "../engine/stored-log.ts";
import { speaking } from "../messages/languages.ts";
import { say } from "../messages/say.ts";
import type { Input } from "../record/inputs.ts";
import { type RunView, viewOf } from "../record/view.ts";
import { languageOfRun } from "../views/language.ts";
import { joinNotes } from "../views/notes.ts";
import {
  isApprover,
  isOutsider,
  type Listening,
  reposOf,
  whoMayApprove,
  whyApproversOnly,
  withOwners,
} from "./access.ts";
import type { Action, Target } from "./blocks.ts";
import { editForm, type FormValues, notesIn, overrideForm, reasonIn } from "./forms.ts";
import { openPage } from "./pages.ts";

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

/** The input that a click stands for, or else the window that it opens, or why it cannot be. */
type Meaning = { input: Input } | { opens: ModalView; for?: Input["kind"] } | { refusal: Said };

/** Checks who clicked, and stores the input. Whether the click is still in time is the run's own decision. */
export async function receiveClick(listening: Listening, click: Click): Promise<Clicked> {
  const { store, config, wake } = listening;
  const { target, user, channel } = click;
  const repos = reposOf(config, channel);
  const run = await store.run(target.run);
  const repo = repos.find((entry) => entry.repo === run?.repo);
  const events = run && repo ? await readLog(store, run.id) : [];
  const speak = speaking(languageOfRun(events, (repo ?? repos[0])?.language));
  const refuse = (...why: Said[]): Clicked => ({ ending: "refused", text: why.map(speak).join(" ") });
  if (!run || !repo) return refuse(say("refused.no_run"));

  const meaning = meaningOf(click, viewOf(events), repo.repo, speak);
  const kind = "input" in meaning ? meaning.input.kind : "opens" in meaning ? meaning.for : undefined;
  const owned = withOwners(repo, events, kind === "approve" ? target.revision : undefined);
  if (await isOutsider(listening, user.team))
    return refuse(say("refused.outsider"), ...(kind === "approve" ? [whoMayApprove(owned)] : []));
  const reserved = kind && whyApproversOnly(kind, owned, events);
  if (reserved && !(await isApprover(listening, owned, user.id))) return refuse(reserved);
  const tooMany = listening.tooMany(user.id);
  if (tooMany) return refuse(tooMany);

  if ("refusal" in meaning) return refuse(meaning.refusal);
  if ("opens" in meaning) return { ending: "form", view: meaning.opens };
  // Only an approver has come this far with a reserved input.
  const input = meaning.input.kind === "message" && reserved ? { ...meaning.input, decides: true } : meaning.input;
  const delivery = `slack:${click.delivery}`;
  if (await store.receive(delivery, { id: run.id }, [newEvent(`input/${delivery}`, "input", input)])) wake(run.id);
  return { ending: "stored" };
}

function meaningOf(click: Click, view: RunView, repo: string, speak: Speak): Meaning {
  const { action, target, user } = click;
  const by = { via: "slack", id: user.id } as const;
  const { revision, route } = target;
  switch (action) {
    case "approve":
    case "despite-freeze":
      return approving(click, speak);
    case "reroute":
      return { input: { kind: "approve", by, revision, route, override: view.approval?.override ?? null } };
    case "edit":
      return editing(click, view, speak);
    case "major":
      return { input: { kind: "message", by, text: `make it ${target.tag}`, repos: [repo], approverOf: [] } };
    case "refresh":
    case "retry":
    case "cancel":
    case "rerun":
    case "announce":
    case "carry":
      return { input: { kind: action, by } };
    default: {
      const page = openPage(action, view, speak);
      return page ? { opens: page } : { refusal: say("refused.no_page") };
    }
  }
}

function approving({ target, values, user, channel }: Click, speak: Speak): Meaning {
  const { revision, override, despiteFreeze } = target;
  if ((override || despiteFreeze) && !values)
    return { opens: overrideForm({ ...target, channel }, speak), for: "approve" };
  const reason = values && reasonIn(values);
  if (reason === "") return { refusal: say("refused.no_reason") };
  const by = { via: "slack", id: user.id } as const;
  return {
    input: { kind: "approve", by, revision, override: reason ?? null, ...(despiteFreeze && { despiteFreeze: reason }) },
  };
}

function editing({ target, values, user, channel }: Click, { proposal }: RunView, speak: Speak): Meaning {
  if (!values) {
    const form =
      proposal && editForm({ ...target, revision: proposal.revision, channel }, joinNotes(proposal.documents), speak);
    return form ? { opens: form, for: "edit" } : { refusal: say("refused.long_notes") };
  }
  const notes = notesIn(values);
  if (!notes.trim()) return { refusal: say("refused.empty_notes") };
  return { input: { kind: "edit", by: { via: "slack", id: user.id }, revision: target.revision, notes } };
}
