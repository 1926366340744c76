import { styleText } from "node:util";
import { english } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { says } from "../messages/say.ts";
import type { RunEvent } from "../record/events.ts";
import type { Proposal } from "../record/proposal.ts";
import { apiPart } from "../views/api.ts";
import { proposalJson } from "../views/json.ts";
import { agentIn, progressOf } from "../views/progress.ts";
import { factsOf, headline, partsOf } from "../views/proposal.ts";

type Style = "bold" | "dim" | "green" | "red" | "yellow";

export const paint = (stream: NodeJS.WriteStream, style: Style, text: string): string =>
  stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb"
    ? styleText(style, text, { validateStream: false })
    : text;

/** A commit title or a test's output must not be able to steer the terminal, or the runner of GitHub Actions. */
export function printable(text: string): string {
  const plain = text.replace(/(?![\t\n])\p{Cc}/gu, "");
  if (!process.env.GITHUB_ACTIONS) return plain;
  // The runner obeys `::name::` at the start of a line, and the older `##[name]` anywhere.
  return plain.replace(/^((?:[^\S\n]|\p{Cf})*:)(?=\p{Cf}*:)/gmu, "$1 ").replace(/#\p{Cf}*#(?=\p{Cf}*\[)/gu, "## ");
}

/** JSON that is as harmless to print as `printable` text, and still reads back the same. */
export const jsonText = (value: unknown, indent = 2): string =>
  JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f]|#(?=#\[)/g,
    (found) => `\\u00${found.charCodeAt(0).toString(16)}`,
  );

/** Rows of cells, aligned. */
export function columns(rows: string[][]): string {
  const widths = rows[0]?.map((_, i) => rows.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), 0)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, i) => cell.padEnd(widths[i] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** Says something on standard error. */
export const tell = (text: string): void => void process.stderr.write(printable(`${text}\n`));

/** Markdown that code wrote, without its links and escapes. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(/(?<!\\)\[([^[\]]+)\]\(<?https?:[^()]+\)/g, "$1")
    .replace(/(?<!`)(`+)(?!`).*?\1|\\([!-/:-@[-`{-~])|&#8203;/g, (whole, code, escaped = "") =>
      code ? whole : escaped,
    );

const COLOURS = { ready: "green", blocked: "red", unverified: "yellow", "nothing-to-release": "dim" } as const;

interface Printing {
  json?: boolean;
  /** More fields for the JSON. */
  extra?: Record<string, unknown>;
  /** What follows the verdict. */
  closing?: string;
}

/** Prints a proposal, and sets the exit code that goes with its verdict. */
export function printProposal(proposal: Proposal, { json, extra, closing }: Printing = {}): void {
  process.exitCode = proposal.verdict === "blocked" ? 1 : 0;
  process.stdout.write(
    json
      ? `${jsonText({ ...proposalJson(proposal), ...extra })}\n`
      : proposalText(proposal, process.stdout) + printable(closing ? `${closing}\n` : ""),
  );
}

/** It ends with the verdict, which is then what stays on the screen. */
export function proposalText(proposal: Proposal, stream: NodeJS.WriteStream): string {
  const { release, summary, revision, usage } = proposal;
  // A summary by rules only repeats the rest.
  const repeats = new Set([
    "Verdict",
    revision === 1 && "Revision",
    usage.calls === 0 && "Cost",
    release.nothingToRelease ? "Version" : typeof summary !== "string" && "summary",
    says(summary, "summary.nothing") && "summary",
    diffShowsChangelogs(proposal) && "changelog",
  ]);
  const facts = factsOf(proposal).flatMap(([label, value]) =>
    repeats.has(label) ? [] : `${label.padEnd(14)}${printable(plainText(value))}`,
  );
  const parts = partsOf(proposal).flatMap(({ name, title, markdown: forChat }) => {
    if (repeats.has(name)) return [];
    const markdown =
      name === "api" ? apiPart(release, english, { version: "slipway prepare", dismiss: "--dismiss" }) : forChat;
    const asWritten = name === "notes" ? markdown : markdown.match(/^(`{3,})\w*\n(.*)\n\1$/s)?.[2];
    const text = printable(asWritten ?? plainText(markdown)).trimEnd();
    return title ? `${paint(stream, "bold", `── ${printable(title)}`)}\n${text}` : text;
  });
  const verdict = paint(stream, COLOURS[proposal.verdict], printable(headline(proposal)));
  return `${[facts.join("\n"), ...parts, paint(stream, "bold", verdict)].join("\n\n")}\n`;
}

/** Of one that is kept by hand, the diff may have only the new heading. */
function diffShowsChangelogs({ documents, edits }: Proposal): boolean {
  const diffs = new Map(edits.map(({ path, diff }) => [path, diff]));
  return documents.every(({ changelog }) => {
    const shown = new Set(
      diffs
        .get(changelog?.path ?? "")
        ?.split("\n")
        .map((line) => line.slice(1).trim()),
    );
    return changelog?.section.split("\n").every((line) => !line.trim() || shown.has(line.trim())) ?? true;
  });
}

/** Shows the agents' progress on standard error: redrawn in place on a terminal, and as plain lines elsewhere. */
export function progressView(): { show(event: RunEvent): void; clear(): void } {
  const { stderr } = process;
  const live = stderr.isTTY && process.env.TERM !== "dumb";
  const events: RunEvent[] = [];
  let drawn = 0;
  // Line by line: some terminals push the screen into their history when all of it is erased.
  const clear = (): void => {
    if (drawn > 0) stderr.write("\x1b[A\x1b[2K".repeat(drawn));
    drawn = 0;
  };
  return {
    clear,
    show(event) {
      if (event.type !== "note") return;
      const agent = agentIn(event);
      if (!live || !agent) {
        clear();
        stderr.write(printable(`${agent ? `${agent}: ` : ""}${english(event.data.text)}\n`));
        return;
      }
      events.push(event);
      const lines = progressOf(events).map(({ agent, text, done }) => {
        // A line that wrapped could not be redrawn.
        const said = clip(printable(text).replace(/\s+/g, " "), Math.max(10, (stderr.columns || 80) - 20));
        return `${done ? paint(stderr, "green", "✓") : paint(stderr, "yellow", "…")} ${agent.padEnd(15)}${paint(stderr, "dim", said)}\n`;
      });
      clear();
      stderr.write(lines.join(""));
      drawn = lines.length;
    },
  };
}
