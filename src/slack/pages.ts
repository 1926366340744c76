// What a card leaves out. Each page opens from a button of its own.

import type { ModalView } from "@slack/web-api";
import type { Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Proposal } from "../record/proposal.ts";
import type { RunView } from "../record/view.ts";
import { channelsIn } from "../views/after.ts";
import { outcomeOf } from "../views/outcome.ts";
import { listFacts, type Part, partsOf } from "../views/proposal.ts";
import { asShown } from "../views/shown.ts";
import { PAGES, type Page, plain, section } from "./blocks.ts";
import { escapeSlack, firstLines, mentioning, spread, toMrkdwn } from "./text.ts";

// Slack takes 250 kB for a window, and a character may need three bytes.
const LONGEST_PAGE = 50_000;
const SECTION_FILL = 2900;

/** Any other part is among the details. */
const PAGE_OF: Partial<Record<Part["name"], Page>> = {
  notes: "notes",
  changelog: "changelog",
  suggested: "changelog",
  diff: "diff",
  next: "diff",
  learned: "diff",
  leftOut: "left-out",
};

/** The pages that have something on them, as mrkdwn. */
export function pagesOf(view: RunView, proposal: Proposal, speak: Speak): Map<Page, string> {
  const parts = partsOf(proposal, speak);
  const outcome = outcomeOf(view, "slack", speak).map(({ text, people = [] }) => mentioning(people, toMrkdwn(text)));
  const textOf = (page: Page): string =>
    [
      ...(page === "details" ? [toMrkdwn(listFacts(proposal, speak)), ...outcome] : []),
      ...parts
        .filter(({ name }) => (PAGE_OF[name] ?? "details") === page)
        .map(
          ({ title, markdown }) =>
            (title ? `*${escapeSlack(title)}*\n` : "") + mentioning(channelsIn(proposal), toMrkdwn(markdown)),
        ),
    ].join("\n\n");
  return new Map(PAGES.map((page): [Page, string] => [page, textOf(page)]).filter(([, text]) => text));
}

export const overflows = (pages: Map<Page, string>): boolean =>
  [...pages.values()].some((text) => text.length > LONGEST_PAGE);

/** It shows the revision that stands now. Null if that has no such page. */
export function openPage(page: Page, view: RunView, speak: Speak): ModalView | null {
  const proposal = asShown(view);
  const text = proposal && pagesOf(view, proposal, speak).get(page);
  if (!text) return null;
  const cut = text.length > LONGEST_PAGE ? [`_${speak(say("page.cut"))}_`] : [];
  return {
    type: "modal",
    title: plain(speak(say(`page.${page}`)), 24),
    close: plain(speak(say("page.close")), 24),
    blocks: [...spread(firstLines(text, LONGEST_PAGE), SECTION_FILL), ...cut].map(section),
  };
}
