import { dollars } from "../../model/cost.ts";
import { usageIn } from "../../model/logged.ts";
import { placeOf } from "../../record/transcript.ts";
import { AGENT_NAMES } from "../../views/progress.ts";
import { type Html, html } from "./html.ts";
import { LEFT_OUT, type Moment, momentsOf } from "./moments.ts";
import { agentOf, CODE, type Episode, type Trace } from "./trace.ts";
import { describeInput, duration, senderOf, timeOf, tokens } from "./words.ts";

const LANES = [...new Set(AGENT_NAMES), CODE];
const TICKS_MS = [1, 1000, 60_000, 3_600_000].flatMap((unit) =>
  (unit === 1 ? [1, 2, 5, 10, 20, 50, 100, 200, 500] : [1, 2, 5, 10, 20]).map((times) => times * unit),
);
const MOST_TICKS = 7;
// How much of the axis one letter takes. Words that do not fit in their bar stand beside it, unless the lane is crowded.
const LETTER_SHARE = 0.0115;
const MOST_LABELLED = 40;

/** One input with an axis of its own, since days may pass before the next. */
export function episodeChart(trace: Trace, episode: Episode): Html {
  const { number, input, start, end } = episode;
  const moments = momentsOf(trace, episode);
  const lanes = LANES.map((agent) => lane(agent, moments, episode)).filter(Boolean);
  const rejections = moments.filter(({ problems }) => problems).map(rejection);
  const lines = moments.map(
    (moment) =>
      html`<tr><td>${duration(moment.start - start)}</td><td>${moment.agent}</td><td>${moment.text}</td></tr>`,
  );
  return html`<section class="card episode">
<h3>${number}. ${describeInput(input.data)}</h3>
<p class="quiet">From ${senderOf(input.data)} · ${timeOf(input.at)} · ${duration(end - start)}</p>
${lanes.length > 0 && html`<div class="chart">${lanes}${axis(end - start)}</div>`}
${rejections}
<details class="fold"${lanes.length === 0 && html` open`}><summary>Step by step</summary>
<table>${lines}</table><p class="quiet">${LEFT_OUT}</p></details>
</section>`;
}

const percent = (ms: number, length: number): string => `${((100 * ms) / Math.max(length, 1)).toFixed(2)}%`;

function lane(agent: string, moments: Moment[], episode: Episode): Html | null {
  const own = moments.filter((moment) => moment.agent === agent && moment.kind !== "said");
  if (own.length === 0) return null;
  const usage = usageIn(episode.events.filter((event) => agentOf(event) === agent));
  const length = episode.end - episode.start;
  // Batches and tools run side by side, so a bar takes the first row that is free.
  const freeAt: number[] = [];
  const bars = own.map((moment) => {
    const { key, kind, start, end, text, label = "" } = moment;
    const needed = own.length > MOST_LABELLED ? 0 : (label.length + 2) * LETTER_SHARE * length;
    const side = end - start >= needed ? "within" : end + needed <= episode.end ? "after" : "before";
    const free = freeAt.findIndex((at) => at <= (side === "before" ? start - needed : start));
    const row = free < 0 ? freeAt.length : free;
    freeAt[row] = side === "after" ? end + needed : end;
    const place = `left:${percent(start - episode.start, length)};width:${percent(end - start, length)};--row:${row}`;
    const link = ["call", "tool"].includes(placeOf(key)?.part ?? "") && html` href="#${key}"`;
    return html`<a class="bar ${kind}"${link} style="${place}" title="${text}"><span class="${side}">${label}</span></a>`;
  });
  const cost = usage.calls > 0 ? html`<b>${dollars(usage.usd)}</b> ${tokens(usage)}` : "no tokens";
  return html`<div class="lane"><span class="agent">${agent}</span>
<div class="track" style="--rows:${freeAt.length}">${bars}</div><span class="cost">${cost}</span></div>`;
}

function axis(length: number): Html {
  const step = TICKS_MS.find((ms) => length / ms < MOST_TICKS) ?? Math.ceil(length / MOST_TICKS);
  const ticks = Array.from({ length: Math.floor(length / step) + 1 }, (_, index) => index * step).map(
    (ms) => html`<span style="left:${percent(ms, length)}">${ms ? duration(ms) : 0}</span>`,
  );
  return html`<div class="lane"><div class="axis">${ticks}</div></div>`;
}

const rejection = ({ key, agent, text, problems = [] }: Moment): Html =>
  html`<div class="rejection"><a href="#${key}">${agent}: ${text}</a>
<ul>${problems.map((problem) => html`<li>${problem}</li>`)}</ul></div>`;
