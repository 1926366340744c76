import { viewOf } from "../../record/view.ts";
import { joinNotes } from "../../views/notes.ts";
import { episodeChart } from "./chart.ts";
import { conversationCard } from "./conversations.ts";
import { notesCard } from "./evidence.ts";
import { Html, html } from "./html.ts";
import { changelogCards, diffCard, outcomeCard, testsCard } from "./result.ts";
import { STYLE } from "./style.ts";
import type { Trace } from "./trace.ts";
import { SCRIPTED, titleOf, totalOf } from "./words.ts";

const LEGEND = { call: "model call", work: "tests, git and tools", rejected: "gate rejection", failed: "failure" };

/** One page that needs nothing else. Its policy forbids scripts and requests, should escaping ever miss a place. */
export function tracePage(trace: Trace): string {
  const { failure, proposal } = viewOf(trace.events);
  const legend = Object.entries(LEGEND).map(([kind, name]) => html`<span><i class="${kind}"></i>${name}</span>`);
  const notes =
    proposal && joinNotes(proposal.documents)
      ? html`<h2>Notes, revision ${proposal.revision} <small>Open a line for its evidence</small></h2>
${notesCard(trace, proposal)}`
      : null;
  const released = proposal?.release.nothingToRelease ? null : proposal;
  const changelogs = released ? changelogCards(released) : [];
  const conversations = trace.conversations.map((conversation) => conversationCard(trace, conversation));
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${titleOf(trace)} · Slipway</title>
<style>${new Html(STYLE)}</style>
<main>
<header>
<p class="quiet">Slipway run ${trace.run}</p>
<h1>${titleOf(trace)}</h1>
<p>${totalOf(trace)}</p>
${trace.scripted && html`<p class="scripted">${SCRIPTED}</p>`}
${failure && html`<p class="failure">${failure.problem} ${failure.fix}</p>`}
</header>
<h2>Outcome</h2>
${outcomeCard(trace)}
<h2>Timeline <small class="legend">${legend}</small></h2>
${trace.episodes.map((episode) => episodeChart(trace, episode))}
${released && html`<h2>Tests</h2>${testsCard(released)}`}
${notes}
${changelogs.length > 0 && html`<h2>Changelog</h2>${changelogs}`}
${released && released.edits.length > 0 && html`<h2>The release commit</h2>${diffCard(released)}`}
${conversations.length > 0 && html`<h2>Conversations <small><code>--call N</code> prints a call's exact request</small></h2>`}
${conversations}
</main>
</html>
`.source;
}
