import { escapeMarkdown } from "../base/markdown.ts";
import { english, type Said, type Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { offersOf, type RunView } from "../record/view.ts";
import { outcomeOf } from "./outcome.ts";
import type { Part } from "./proposal.ts";
import { headline, listFacts, partsOf } from "./proposal.ts";
import { asShown } from "./shown.ts";

interface Setting {
  /** What was said on GitHub since the latest revision or approval. */
  replies: Said[];
  /** Whether `/slipway` comments are obeyed. */
  commands: boolean;
  /** A release pull request shows the notes and the diff by itself. */
  onPull: boolean;
  speak?: Speak;
}

const SHOWN_ON_A_PULL: Part["name"][] = [
  "revised",
  "packages",
  "tests",
  "warnings",
  "suggested",
  "next",
  "workflows",
  "after",
];

/** A run as one comment on GitHub. */
export function describeRun(view: RunView, { replies, commands, onPull, speak = english }: Setting): string {
  const { state, publication } = view;
  const proposal = asShown(view);
  const isShown = ({ name }: Part): boolean =>
    onPull ? SHOWN_ON_A_PULL.includes(name) : name !== "withdrawal" || state !== "published";
  const parts = proposal ? partsOf(proposal, speak).filter(isShown) : [];
  const begun = state !== "answered" && state !== "queued";
  const status = say("word.state", { state: proposal?.withdrawal && state === "published" ? "withdrawn" : state });
  return [
    proposal && `## ${escapeMarkdown(headline(proposal, speak))}`,
    begun && `${speak(say("comment.state", { state: status }))} ${publication?.url ?? ""}`.trim(),
    ...outcomeOf(view, "github", speak).map(({ text }) => text),
    ...(commands ? nextCommands(view).map(speak) : []),
    ...replies.map(speak),
    proposal && listFacts(proposal, speak),
    ...parts.map(({ title, markdown }) => (title ? `### ${title}\n\n${markdown}` : markdown)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function nextCommands(view: RunView): Said[] {
  const { state, proposal, approval, publication } = view;
  const approve = `/slipway approve ${proposal?.revision}`;
  const route = state === "stalled" && publication?.offer;
  return [
    !approval &&
      (state === "proposed" || state === "awaiting_merge") &&
      say("comment.approve", { command: approve + (proposal?.verdict === "ready" ? "" : " REASON") }),
    !!route && say("comment.route", { route, command: `${approve} ${route}` }),
    (state === "stalled" || state === "failed") && say("comment.go_on"),
    ...offersOf(view).map((offer) => say(`comment.${offer}`)),
  ].filter((line) => line !== false);
}
