// A card is for a decision, and is read on a phone: all that bears on it, and the buttons, fit the first screen.

import type { Button, KnownBlock } from "@slack/web-api";
import { escapeMarkdown } from "../base/markdown.ts";
import { english, type Said, type Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { RunEvent } from "../record/events.ts";
import { documentedIn } from "../record/packages.ts";
import { cancellerIn, editorsIn } from "../record/people.ts";
import type { Proposal } from "../record/proposal.ts";
import { APPROVABLE_STATES, WORKING_STATES } from "../record/states.ts";
import { type RunView, viewOf } from "../record/view.ts";
import { channelsIn } from "../views/after.ts";
import { attentionOf } from "../views/attention.ts";
import { describeSources } from "../views/evidence.ts";
import { type OutcomePart, outcomeOf } from "../views/outcome.ts";
import { progressOf } from "../views/progress.ts";
import { commitOn, costOf, headline, type Part, partsOf, subjectOf, versionFacts } from "../views/proposal.ts";
import { asShown } from "../views/shown.ts";
import { button, context, plain, section } from "./blocks.ts";
import { buttonsFor } from "./buttons.ts";
import { type Fit, USUAL_FIT } from "./fit.ts";
import { overflows, pagesOf } from "./pages.ts";
import { firstRows, rowsOf, rowsOfButtons } from "./rows.ts";
import { escapeSlack, firstLines, mentioning, toMrkdwn } from "./text.ts";

export interface Card {
  /** For notifications. */
  text: string;
  blocks: KnownBlock[];
  /** It shows work in progress, so a newer one will soon replace it. */
  passing: boolean;
  /** The proposal, when even its pages cannot hold all of it. */
  attach?: Proposal;
}

/** What a card depends on besides the log. */
export interface Setting {
  speak: Speak;
  fit: Fit;
  /** How many people must approve. */
  approvals: number;
  /** The freeze that is in force. */
  frozen: Said | null;
}

const USUAL: Setting = { speak: english, fit: USUAL_FIT, approvals: 1, frozen: null };

const ROWS = {
  decision: 25,
  card: 60,
  version: 3,
  verdict: 4,
  failure: 8,
  item: 3,
  list: 8,
  plan: 10,
  leastOfNotes: 14,
};
// A header's letters are larger.
const HEADER_COLUMNS = 30;

/** The parts that stand between the buttons and the notes, and the most rows of each. The first are served first. */
const BELOW: [Part["name"], number][] = [
  ["revised", 6],
  ["api", 8],
  ["workflows", 9],
  ["after", 11],
  ["summary", 7],
  ["packages", 9],
  ["suggested", 6],
];

export function renderCard(run: string, events: RunEvent[], given: Partial<Setting> = {}): Card {
  const setting = { ...USUAL, ...given };
  const { speak, fit, frozen } = setting;
  const view = viewOf(events);
  const { state } = view;
  const proposal = asShown(view);
  const title = titleOf(view, speak);
  const buttons = buttonsFor(run, view, speak, frozen !== null);
  const footer = footerOf(run, events, proposal, speak);
  const card = (top: string[], below: KnownBlock[] = [], passing = false): Card => ({
    text: escapeSlack(title),
    blocks: [
      { type: "header", text: plain(title, 150) },
      ...sections(top, fit),
      ...actions("decide", buttons),
      ...below,
      context(footer),
    ],
    passing,
  });

  if (state === "queued" || WORKING_STATES.includes(state)) {
    const lines = progressOf(events, speak).map(
      ({ agent, text, done }) => `${done ? "✓" : "…"} *${agent}*: ${firstRows(escapeSlack(text), ROWS.item)}`,
    );
    return card([lines.join("\n")], [], true);
  }
  const outcome = outcomeOf(view, "slack", speak, state === "cancelled" ? cancellerIn(events) : undefined);
  if (state === "failed" || state === "cancelled" || !proposal)
    return card([...outcome.map((part) => firstLines(shown(part), 900)), linkOf(view)]);

  const framing = rowsOf(escapeSlack(title), HEADER_COLUMNS) + rowsOfButtons(labelsOf(buttons));
  const top = decisionOf(view, proposal, outcome, setting, ROWS.decision - framing);
  const pages = pagesOf(view, proposal, speak);
  const links = [...pages.keys()].map((page) =>
    button(page, speak(say(`page.${page}`)), { run, revision: proposal.revision }),
  );
  const used = framing + rowsOf(top.join("\n")) + rowsOfButtons(labelsOf(links)) + rowsOf(footer);
  const below = readingOf(view, proposal, outcome, speak, ROWS.card - used);
  return {
    ...card(top, [...sections(below, fit), ...actions("read", links)], state === "publishing"),
    attach: overflows(pages) ? proposal : undefined,
  };
}

function titleOf({ state, request, proposal, approval }: RunView, speak: Speak): string {
  if (proposal?.withdrawal) {
    const status =
      state === "proposed"
        ? say("title.to_withdraw")
        : state === "published"
          ? say("title.withdrawn")
          : state === "publishing"
            ? say("title.withdrawing")
            : say("word.state", { state });
    return speak(say("title.of", { subject: headline(proposal, speak), status }));
  }
  // What it waits for then is a mend or an override, and not the merge.
  const held = state === "awaiting_merge" && !approval && proposal?.verdict !== "ready";
  if (proposal && (state === "proposed" || state === "nothing_to_release" || held)) return headline(proposal, speak);
  const subject = proposal ? subjectOf(proposal) : [request?.repo, request?.version].join(" ").trim();
  const isWorking = state === "queued" || WORKING_STATES.includes(state);
  const status =
    state === "awaiting_merge" || state === "stalled"
      ? say(`title.${state}`)
      : say("word.state", { state: isWorking ? "preparing" : state });
  return speak(say("title.of", { subject, status }));
}

/** The version, the verdict with its evidence, where things stand and what needs attention, in so many rows. */
function decisionOf(
  view: RunView,
  proposal: Proposal,
  outcome: OutcomePart[],
  setting: Setting,
  rows: number,
): string[] {
  const { speak, approvals, frozen } = setting;
  const facts = proposal.withdrawal ? withdrawalFacts(view, proposal, speak) : releaseFacts(proposal, speak);
  const standing = outcome
    .filter(({ name }) => name !== "list")
    .sort((a, b) => Number(b.name === "failure") - Number(a.name === "failure"))
    .map((part) => firstRows(shown(part), part.name === "failure" ? ROWS.failure : ROWS.item));
  const status = firstRows([linkOf(view), ...standing].filter(Boolean).join("\n"), rows - rowsOf(facts));
  if (!APPROVABLE_STATES.includes(view.state)) return [facts, status].filter(Boolean);

  const isShort = approvals > 1 && !view.approval;
  const terms = [frozen, isShort && say("policy.needs", { needed: approvals, has: view.votes.length })];
  const items = [
    ...terms.flatMap((said) => (said ? escapeMarkdown(speak(said)) : [])),
    ...attentionOf(proposal, speak),
  ];
  return [facts, status, listAttention(items, speak, rows - rowsOf(facts) - rowsOf(status))].filter(Boolean);
}

function releaseFacts(proposal: Proposal, speak: Speak): string {
  const { release, verdict, tests } = proposal;
  const [[label, version]] = versionFacts(release, speak);
  const evidence = release.nothingToRelease ? "" : `${speak(tests.headline)} ${describeSources(tests, speak)}`;
  return [
    firstRows(`*${label}* ${toMrkdwn(version)}`, ROWS.version),
    firstRows(
      `*${speak(say("fact.verdict"))}* ${toMrkdwn(escapeMarkdown(`${speak(say("word.verdict", { verdict }))} · ${evidence}`.replace(/ · $/, "")))}`,
      ROWS.verdict,
    ),
  ].join("\n");
}

function withdrawalFacts({ state }: RunView, proposal: Proposal, speak: Speak): string {
  const reason = `*${speak(say("fact.reason"))}* ${toMrkdwn(escapeMarkdown(proposal.withdrawal?.reason ?? ""))}`;
  const plan = state === "proposed" ? textsOf(proposal, speak)("withdrawal") : "";
  return [firstRows(reason, ROWS.verdict), firstRows(plan, ROWS.plan)].filter(Boolean).join("\n");
}

/** Gives a part of the proposal as mrkdwn, under its title. */
function textsOf(proposal: Proposal, speak: Speak): (name: Part["name"]) => string {
  const parts = new Map(partsOf(proposal, speak).map((part) => [part.name, part]));
  return (name) => {
    const { title, markdown = "" } = parts.get(name) ?? {};
    // Blank lines would take rows from words.
    const text = (title ? `*${escapeSlack(title)}*\n` : "") + toMrkdwn(markdown).replace(/\n{2,}/g, "\n");
    return name === "after" || name === "withdrawal" ? mentioning(channelsIn(proposal), text) : text;
  };
}

function listAttention(items: string[], speak: Speak, rows: number): string {
  const lines = items.slice(0, rows).map((item) => firstRows(toMrkdwn(`- ${item}`), ROWS.item));
  for (let listed = lines.length; items.length > 0 && listed >= 0; listed--) {
    const more = listed < items.length ? [`_${speak(say("attention.more", { more: items.length - listed }))}_`] : [];
    const text = [`*${speak(say("attention.title"))}*`, ...lines.slice(0, listed), ...more].join("\n");
    if (rowsOf(text) <= rows) return text;
  }
  return "";
}

/** What was done, what approval brings about, and the top of the notes. */
function readingOf(
  { state }: RunView,
  proposal: Proposal,
  outcome: OutcomePart[],
  speak: Speak,
  rows: number,
): string[] {
  const textOf = textsOf(proposal, speak);
  const notes = textOf("notes");
  const wanted: [string, number][] = [
    ...outcome.filter(({ name }) => name === "list").map((part): [string, number] => [shown(part), ROWS.list]),
    [toMrkdwn(proposal.tests.analysis ?? ""), ROWS.list],
    ...(state === "published" ? [] : BELOW.map(([name, most]): [string, number] => [textOf(name), most])),
  ];
  let left = rows - Math.min(rowsOf(notes), ROWS.leastOfNotes);
  const least = wanted.map(([text]) => Math.min(rowsOf(text), ROWS.item));
  const above = wanted.map(([text, most], index) => {
    // A long part leaves the later ones room to begin.
    const kept = least.slice(index + 1).reduce((sum, own) => sum + own, 0);
    const room = Math.min(most, left, Math.max(left - kept, ROWS.item));
    const fitted = left >= (least[index] ?? 0) ? firstRows(text, room) : "";
    left -= rowsOf(fitted);
    return fitted;
  });
  return [...above, firstRows(notes, rows - rowsOf(above.filter(Boolean).join("\n")))];
}

function footerOf(run: string, events: RunEvent[], proposal: Proposal | null, speak: Speak): string {
  const editors = editorsIn(events);
  const names = editors.map(({ id }) => id);
  const { previous } = proposal && documentedIn(proposal.release).length === 1 ? proposal.release.packages[0] : {};
  const facts = proposal && [
    speak(say("footer.revision", { revision: proposal.revision })),
    !proposal.withdrawal &&
      (previous?.tag ? `${escapeMarkdown(previous.tag)} → ` : "") + commitOn(proposal.release, speak),
    names.length > 0 && escapeMarkdown(speak(say("footer.edited", { names }))),
    proposal.usage.calls > 0 && speak(costOf(proposal)),
  ];
  const text = [speak(say("footer.run", { run })), ...(facts ?? [])].filter(Boolean).join(" · ");
  return mentioning(
    editors.flatMap(({ via, id }) => (via === "slack" ? id : [])),
    toMrkdwn(text),
  );
}

/** Its last part, such as `pull/101`, says what a link is. */
const linkOf = ({ publication }: RunView): string =>
  publication?.url
    ? toMrkdwn(`[${escapeMarkdown(publication.url.replace(/^.*\/(?=pull\/|releases\/)/, ""))}](<${publication.url}>)`)
    : "";

const shown = ({ text, people = [] }: OutcomePart): string => mentioning(people, toMrkdwn(text));

const labelsOf = (buttons: Button[]): string[] => buttons.map(({ text }) => text.text);

/** Links take few rows and many characters, so a workspace that refuses long messages may get less. */
const sections = (texts: string[], { room }: Fit): KnownBlock[] =>
  texts.filter(Boolean).map((text) => section(firstLines(text, Math.ceil(room / 3))));

const actions = (id: string, elements: Button[]): KnownBlock[] =>
  elements.length > 0 ? [{ type: "actions", block_id: id, elements }] : [];
