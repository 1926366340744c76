import type { Button, KnownBlock } from "@slack/web-api";
import type { RunEvent } from "../record/events.ts";
import type { Proposal } from "../record/proposal.ts";
import { type State, WORKING_STATES } from "../record/states.ts";
import { type RunView, viewOf } from "../record/view.ts";
import { majorOffer } from "../views/api.ts";
import { outcomeOf } from "../views/outcome.ts";
import { progressOf } from "../views/progress.ts";
import type { Part } from "../views/proposal.ts";
import { factsOf, headline, partsOf, releaseName } from "../views/proposal.ts";
import { asShown } from "../views/shown.ts";
import { button, context, mrkdwn, plain, SECTION_LIMIT, section } from "./blocks.ts";
import { type Fit, USUAL_FIT } from "./fit.ts";
import { escapeSlack, firstLines, mentioning, toMrkdwn } from "./text.ts";

export interface Card {
  /** For notifications. */
  text: string;
  blocks: KnownBlock[];
  /** It shows work in progress, so a newer one will soon replace it. */
  passing: boolean;
  /** The proposal, when the card could not hold all of it. */
  attach?: Proposal;
}

// The parts share the room of one message, those listed first being served first.
const SHARES: Record<Part["name"], number> = {
  summary: 700,
  revised: 500,
  packages: 1200,
  tests: 1800,
  warnings: 1200,
  api: 900,
  workflows: 400,
  notes: SECTION_LIMIT - 100,
  changelog: 2000,
  suggested: 1000,
  leftOut: 1000,
  learned: 500,
  diff: 2500,
  next: 500,
};
const LEAST_SHARE = 300;

const TITLES: Partial<Record<State, string>> = {
  publishing: "publishing",
  awaiting_merge: "waiting for its pull request",
  stalled: "not finished",
  published: "published",
};

export function renderCard(run: string, events: RunEvent[], fit = USUAL_FIT): Card {
  const view = viewOf(events);
  const { state, approval, request } = view;
  const proposal = asShown(view);
  const buttons = buttonsFor(run, view);
  const actions: KnownBlock[] = buttons.length > 0 ? [{ type: "actions", elements: buttons }] : [];
  const subject = proposal
    ? `${proposal.repo} ${releaseName(proposal.release)}`
    : [request?.repo, request?.version].join(" ").trim();
  const card = (title: string, body: KnownBlock[], passing = false): Card => ({
    text: escapeSlack(title),
    blocks: [{ type: "header", text: plain(title, 150) }, ...body, ...actions],
    passing,
  });

  if (state === "queued" || WORKING_STATES.includes(state)) {
    const lines = progressOf(events).map(
      ({ agent, text, done }) => `${done ? "✓" : "…"} *${agent}*: ${escapeSlack(text)}`,
    );
    return card(`${subject}: preparing`, [section(lines.join("\n"))], true);
  }
  if (state === "failed" || state === "cancelled" || !proposal) {
    return card(`${subject}: ${state}`, outcomeBlocks(view));
  }
  const { blocks, shortened } = proposalBlocks(proposal, fit);
  // What it waits for then is a mend or an override, and not the merge.
  const held = state === "awaiting_merge" && !approval && proposal.verdict !== "ready";
  const title = TITLES[state] && !held ? `${subject}: ${TITLES[state]}` : headline(proposal);
  return {
    ...card(title, [...blocks, ...outcomeBlocks(view)], state === "publishing"),
    attach: shortened ? proposal : undefined,
  };
}

function proposalBlocks(proposal: Proposal, fit: Fit): { blocks: KnownBlock[]; shortened: boolean } {
  const order = Object.keys(SHARES);
  const parts = partsOf(proposal).map((part) => ({ ...part, whole: toMrkdwn(part.markdown), shown: "" }));
  const least = (LEAST_SHARE * fit.room) / USUAL_FIT.room;
  let { room } = fit;
  for (const part of parts.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name))) {
    part.shown = firstLines(part.whole, Math.max(Math.ceil(least), Math.min(room, SHARES[part.name])));
    room -= part.shown.length;
  }
  const fields = factsOf(proposal).map(([label, value]) => mrkdwn(`*${label}*\n${toMrkdwn(value)}`, 300));
  const more = fit.files ? "the attached file has it all" : "Slack refuses files here, so it follows in the thread";
  const blocks = parts.flatMap(({ name, title, shown, whole }): KnownBlock[] => [
    ...(title ? [context(`*${escapeSlack(title)}*`)] : []),
    section(shown === whole ? shown : `${shown}\n_Shortened: ${more}._`),
    ...(name === "summary" ? [{ type: "section", fields } as const] : []),
  ]);
  return { blocks, shortened: parts.some(({ shown, whole }) => shown !== whole) };
}

function outcomeBlocks(view: RunView): KnownBlock[] {
  const { approval, publication } = view;
  const people = approval?.by.via === "slack" ? [approval.by.id] : [];
  const lines = [
    ...outcomeOf(view, "slack").map(({ name, text }) =>
      firstLines(mentioning(name === "approval" ? people : [], toMrkdwn(text)), name === "failure" ? 900 : 500),
    ),
    ...(publication?.url ? [`<${escapeSlack(publication.url)}>`] : []),
  ];
  return lines.length > 0 ? [{ type: "divider" }, section(lines.join("\n"))] : [];
}

function buttonsFor(run: string, { state, proposal, approval, publication }: RunView): Button[] {
  const target = { run, revision: proposal?.revision ?? 0 };
  const override = proposal?.verdict !== "ready";
  const approve = override
    ? button("approve", "Approve anyway…", { ...target, override }, "danger")
    : button("approve", "Approve", target, "primary");
  const [edit, refresh] = [button("edit", "Edit notes", target), button("refresh", "Refresh", target)];
  const [retry, cancel] = [button("retry", "Retry", target), button("cancel", "Cancel", target)];
  // Without webhooks, nothing else tells Slipway of the merge.
  const release = button("approve", "Merged? Release it", target);
  const tag = proposal && majorOffer(proposal.release);
  const major = tag ? [button("major", `Make it ${tag}`, { ...target, tag })] : [];
  const route = publication?.offer;
  const label = route === "merge-back" ? "Release it and merge back" : "Use a pull request";
  const buttons: Partial<Record<State, Button[]>> = {
    preparing: [cancel],
    waiting_for_checks: [cancel],
    proposed: [approve, ...major, edit, refresh, cancel],
    awaiting_merge: [approval ? release : approve, ...major, edit, refresh, cancel],
    stalled: [
      ...(route ? [button("reroute", label, { ...target, route })] : []),
      retry,
      publication?.tagPushed ? edit : refresh,
      cancel,
    ],
    nothing_to_release: [refresh],
    failed: publication?.pr ? [retry, cancel] : [retry],
    cancelled: [retry],
  };
  return buttons[state] ?? [];
}
