// What became of a proposal: who approved it, what went wrong, and what was and was not done.

import { escapeMarkdown } from "../base/markdown.ts";
import type { Said } from "../base/said.ts";
import { english } from "../base/said.ts";
import type { Approval } from "../record/publishing.ts";
import type { RunView } from "../record/view.ts";
import { escapedBullets, explain } from "./markdown.ts";

export type Medium = "slack" | "github" | "terminal";

export interface OutcomePart {
  name: "approval" | "failure" | "list";
  /** Markdown, but for a list in a terminal. */
  text: string;
}

interface Wording {
  approved(approval: Approval): string;
  overriding: string;
  arrived: string;
  list(title: string, lines: Said[]): string;
}

const WORDING: Record<Medium, Wording> = {
  slack: {
    approved: ({ revision, by }) => `Revision ${revision} approved by ${escapeMarkdown(by.id)}`,
    overriding: "overriding its verdict",
    arrived: "Arrived since it was tested",
    list: (title, lines) => `**${title}**\n${escapedBullets(lines)}`,
  },
  github: {
    // An issue may be public, so people in Slack are not named there.
    approved: ({ revision, by }) =>
      `Revision ${revision} was approved ${{ github: `by \`${by.id}\``, slack: "in Slack", cli: "in a terminal" }[by.via]}`,
    overriding: "with an override",
    arrived: "Arrived meanwhile",
    list: (title, lines) => `${title}:\n${escapedBullets(lines)}`,
  },
  terminal: {
    approved: ({ revision }) => `Revision ${revision} was approved`,
    overriding: "with an override",
    arrived: "Arrived",
    list: (title, lines) => lines.map((line) => `${title}: ${english(line)}`).join("\n"),
  },
};

export function outcomeOf({ approval, failure, publication }: RunView, medium: Medium): OutcomePart[] {
  const { approved, overriding, arrived, list } = WORDING[medium];
  const part = (name: OutcomePart["name"], text: string | null): OutcomePart[] => (text ? [{ name, text }] : []);
  const listed = (title: string, lines: Said[] = []): OutcomePart[] =>
    part("list", lines.length > 0 ? list(title, lines) : null);
  const ending = approval?.override ? `, ${overriding}: ${escapeMarkdown(approval.override)}` : ".";
  return [
    ...part("approval", approval && approved(approval) + ending),
    ...part("failure", failure && explain(failure)),
    ...listed(arrived, publication?.arrived),
    ...listed("Done", publication?.done),
    ...listed("Not done", publication?.notDone),
  ];
}
