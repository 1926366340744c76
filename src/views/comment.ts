import { escapeMarkdown } from "../base/markdown.ts";
import type { RunView } from "../record/view.ts";
import { stateName } from "./markdown.ts";
import { outcomeOf } from "./outcome.ts";
import type { Part } from "./proposal.ts";
import { headline, listFacts, partsOf } from "./proposal.ts";
import { asShown } from "./shown.ts";

interface Setting {
  /** What was said on GitHub since the latest revision or approval. */
  replies: string[];
  /** Whether `/slipway` comments are obeyed. */
  commands: boolean;
  /** A release pull request shows the notes and the diff by itself. */
  onPull: boolean;
}

const SHOWN_ON_A_PULL: Part["name"][] = ["revised", "packages", "tests", "warnings", "suggested", "next", "workflows"];

/** A run as one comment on GitHub. */
export function describeRun(view: RunView, { replies, commands, onPull }: Setting): string {
  const { state, publication } = view;
  const proposal = asShown(view);
  const parts = proposal ? partsOf(proposal).filter(({ name }) => !onPull || SHOWN_ON_A_PULL.includes(name)) : [];
  const begun = state !== "answered" && state !== "queued";
  return [
    proposal && `## ${escapeMarkdown(headline(proposal))}`,
    begun && `**State:** ${stateName(state)}. ${publication?.url ?? ""}`.trim(),
    ...outcomeOf(view, "github").map(({ text }) => text),
    ...(commands ? nextCommands(view) : []),
    ...replies,
    proposal && listFacts(proposal),
    ...parts.map(({ title, markdown }) => (title ? `### ${title}\n\n${markdown}` : markdown)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function nextCommands({ state, proposal, approval, publication }: RunView): (string | false)[] {
  const approve = `/slipway approve ${proposal?.revision}`;
  const offer = state === "stalled" && publication?.offer;
  return [
    !approval &&
      (state === "proposed" || state === "awaiting_merge") &&
      `Approve this revision with \`${approve}${proposal?.verdict === "ready" ? "" : " REASON"}\`.`,
    !!offer && `Choose \`${offer}\` with \`${approve} ${offer}\`.`,
    (state === "stalled" || state === "failed") &&
      "Go on with `/slipway retry` or `/slipway refresh`, or stop with `/slipway cancel`.",
  ];
}
