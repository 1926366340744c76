import { viewOf } from "../../record/view.ts";
import { stateName } from "../../views/markdown.ts";
import { paint, printable } from "../terminal.ts";
import { LEFT_OUT, type Moment, momentsOf } from "./moments.ts";
import type { Episode, Trace } from "./trace.ts";
import { describeInput, duration, SCRIPTED, senderOf, timeOf, titleOf, totalOf } from "./words.ts";

const STYLES = { call: "bold", rejected: "yellow", failed: "red", work: "dim" } as const;
const INDENT = " ".repeat(27);

const styled = (style: Parameters<typeof paint>[1], text: string): string =>
  paint(process.stdout, style, printable(text));

export function timelineText(trace: Trace): string {
  const about = [
    styled("bold", titleOf(trace)),
    printable(`Run ${trace.run} · ${stateName(viewOf(trace.events).state)} · ${totalOf(trace)}`),
    ...(trace.scripted ? [SCRIPTED] : []),
  ];
  const episodes = trace.episodes.map((episode) =>
    [heading(episode), ...momentsOf(trace, episode).map((moment) => line(moment, episode))].join("\n"),
  );
  return `${[about.join("\n"), ...episodes, styled("dim", LEFT_OUT)].join("\n\n")}\n`;
}

const heading = ({ number, input, start, end }: Episode): string =>
  `${styled("bold", `── ${number}. ${describeInput(input.data).replace(/\s+/g, " ")}`)}\n` +
  styled("dim", `From ${senderOf(input.data)} · ${timeOf(input.at)} · ${duration(end - start)}`);

function line({ start, agent, kind, text, problems = [] }: Moment, episode: Episode): string {
  // Indented, so that no outside text can pass for a line of its own.
  const body = [text, ...problems.map((problem) => `- ${problem}`)].join("\n").replaceAll("\n", `\n${INDENT}`);
  const offset = `${((start - episode.start) / 1000).toFixed(2)} s`.padStart(10);
  return `${offset}  ${agent.padEnd(15)}${kind === "said" ? printable(body) : styled(STYLES[kind], body)}`;
}
