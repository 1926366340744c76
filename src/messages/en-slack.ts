import { escapeMarkdown } from "../base/markdown.ts";

export const SLACK = {
  "progress.card_wanted": () => "Someone asked for the status, so the card is looked for",
  "reply.with_verdict": ({ text, revision, verdict }: { text: string; revision: number; verdict: string }) =>
    `${text}\n\n**Revision ${revision} is ${verdict}.**`,
  "reply.edit_replaced": ({
    authors,
    editor,
    revision,
    lines,
  }: {
    authors: string[];
    editor: string;
    revision: number;
    lines: string;
  }) =>
    `${authors.map((id) => `${escapeMarkdown(id)}: `).join("")}${escapeMarkdown(editor)} edited the same lines at the same time, and revision ${revision} has their words. Use Edit notes to bring back what it replaced:\n\n${lines}`,
  "reply.edit_restored": ({ authors, editor, lines }: { authors: string[]; editor: string; lines: string }) =>
    `${authors.map((id) => `${escapeMarkdown(id)}: `).join("")}${escapeMarkdown(editor)} reworded lines that had just been deleted, so they are back in the notes:\n\n${lines}`,
};
