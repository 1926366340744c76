// What became of a proposal: who approved it, what went wrong, and what was and was not done.

import { escapeMarkdown } from "../base/markdown.ts";
import { english, type Said, type Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Actor } from "../record/inputs.ts";
import type { Approval } from "../record/publishing.ts";
import type { RunView } from "../record/view.ts";
import { escapedBullets, explain } from "./markdown.ts";

export type Medium = "slack" | "github" | "terminal";

export interface OutcomePart {
  name: "decision" | "failure" | "watch" | "list";
  /** Markdown, but for a list in a terminal. */
  text: string;
  /** The Slack users that it names. */
  people?: string[];
}

const LISTS: Record<Medium, (title: string, lines: string[]) => string> = {
  slack: (title, lines) => `**${title}**\n${escapedBullets(lines)}`,
  github: (title, lines) => `${title}:\n${escapedBullets(lines)}`,
  terminal: (title, lines) => lines.map((line) => `${title}: ${line}`).join("\n"),
};

export function outcomeOf(view: RunView, medium: Medium, speak: Speak = english, canceller?: Actor): OutcomePart[] {
  const { approval, votes, failure, publication, follow } = view;
  const listed = (title: Said, lines: Said[] = []): OutcomePart[] =>
    lines.length > 0 ? [{ name: "list", text: LISTS[medium](speak(title), lines.map(speak)) }] : [];
  const decisions: Decision[] = [
    ...(canceller ? [{ by: canceller, said: say("outcome.cancelled", { who: canceller.id }) }] : []),
    ...[...votes, ...(approval ? [approval] : [])].flatMap((each) => decisionsIn(each, medium)),
  ];
  return [
    ...decisions.map(
      ({ by, said }): OutcomePart => ({
        name: "decision",
        text: escapeMarkdown(speak(said)),
        people: by.via === "slack" ? [by.id] : [],
      }),
    ),
    ...(failure ? [{ name: "failure", text: explain(failure, speak) } as const] : []),
    ...(follow?.said ? [{ name: "watch", text: escapeMarkdown(speak(follow.said)) } as const] : []),
    ...listed(say("outcome.arrived", { medium }), publication?.arrived),
    ...listed(say("outcome.done"), publication?.done),
    ...listed(say("outcome.not_done"), publication?.notDone),
  ];
}

type Decision = { by: Actor; said: Said };

function decisionsIn({ revision, by, override, freeze }: Approval, medium: Medium): Decision[] {
  // An issue may be public, so people in Slack are not named there.
  const nameOf = ({ via, id }: Actor): string | null => (medium === "slack" || via === "github" ? id : null);
  const who = nameOf(by) ?? "";
  const approved =
    medium === "slack"
      ? say("outcome.approved", { revision, who })
      : say("outcome.was_approved", { revision, who, via: by.via });
  const thawed = freeze && {
    by: freeze.by,
    said: say("outcome.despite_freeze", { who: nameOf(freeze.by), reason: freeze.reason }),
  };
  return [{ by, said: say("outcome.approval", { approved, override, medium }) }, ...(thawed ? [thawed] : [])];
}
