import { splitAtCode } from "../../base/markdown.ts";
import { english } from "../../base/said.ts";
import { shortSha } from "../../base/text.ts";
import { pageOf } from "../../history/hosts.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Reading } from "../../record/reading.ts";
import type { Change, Release } from "../../record/release.ts";
import { joinNotes } from "../../views/notes.ts";
import { plainText } from "../terminal.ts";
import { folded, type Html, html } from "./html.ts";
import type { Trace } from "./trace.ts";

/** What the writer of the notes was sent about one change. */
interface Shown {
  path: string;
  text: string;
  reads: { name: string; content: string }[];
}

const LIST_MARK = /^\s*(?:[-*+]|\d+[.)]) /;

/** The notes as they would be published. Each line opens on the changes that it cites. */
export function notesCard(trace: Trace, { documents, release, leftOut, readings = [] }: Proposal): Html {
  const shown = shownToWriter(trace);
  const changes = new Map(release.changes.map((change) => [change.id, change]));
  const read = new Map(readings.map((reading) => [reading.change, reading]));
  const generated = new Set(joinNotes(documents, "generated").split("\n"));
  const entries = documents.flatMap(({ notes }) => notes.draft.entries);
  const byRules = new Set(entries.flatMap((entry) => (entry.by === "rules" ? entry.changes : [])));
  const cite = (text: Html, ids: string[], tag: string | false): Html => {
    const cited = ids.flatMap((id) => changes.get(id) ?? []);
    const label = html`${text} ${tag && html`<span class="tag">${tag}</span>`}`;
    if (cited.length === 0) return html`<p class="line">${label}</p>`;
    const evidence = cited.map((change) => evidenceOf(change, release, read.get(change.id), shown.get(change.id)));
    return html`<details class="line"><summary>${label}</summary>${evidence}</details>`;
  };
  const lines = joinNotes(documents)
    .split("\n")
    .map((line) => {
      if (!line.trim()) return null;
      if (/^#+ /.test(line)) return html`<h4>${plainText(line.replace(/^#+ /, ""))}</h4>`;
      const ids = [...new Set(line.match(/(?<!&)#\d+\b|\b[\da-f]{7,40}\b/g))];
      const tag = generated.has(line) ? ids.some((id) => byRules.has(id)) && "by rules" : "edited by hand";
      return cite(inline(line.replace(LIST_MARK, "")), ids, tag);
    });
  const omitted = leftOut.map(({ id, title, reason }) => cite(html`${title} (${id})`, [id], english(reason)));
  return html`<section class="card notes">${lines}
${omitted.length > 0 && html`<div class="omitted"><h4>Left out</h4>${omitted}</div>`}</section>`;
}

const inline = (markdown: string): Html =>
  html`${splitAtCode(markdown).map((part, index) =>
    index % 2 ? html`<code>${part.replace(/^`+|(?<!`)`+$/g, "")}</code>` : plainText(part.replace(/(?<!\\)\*\*/g, "")),
  )}`;

function evidenceOf(
  { id, title, authors, commits }: Change,
  { webUrl }: Release,
  reading?: Reading,
  shown?: Shown,
): Html {
  const commit = (sha: string): Html =>
    webUrl && /^https?:\/\//.test(webUrl)
      ? html` <a href="${pageOf(webUrl, sha)}"><code>${shortSha(sha)}</code></a>`
      : html` <code title="${sha}">${shortSha(sha)}</code>`;
  const seen = shown
    ? html`<p class="quiet"><a href="#${shown.path}">The writer</a> was shown:</p><pre>${shown.text}</pre>
${shown.reads.map(({ name, content }) => folded(html`And through <code>${name}</code>`, content))}`
    : html`<p class="quiet">No model was asked to describe it in the notes.</p>`;
  return html`<div class="evidence"><p><b>${id}</b> ${title}
<span class="quiet">· ${authors.map(({ name }) => name).join(", ")} ·${commits.map(commit)}</span></p>${reading?.by === "model" && readingOf(reading)}${seen}</div>`;
}

function readingOf({ category, breaking, skipped, effect, migration, quotes }: Reading): Html {
  const kind = skipped ? `skipped: ${english(skipped)}` : `${category}${breaking ? ", breaking" : ""}`;
  return html`<p><span class="quiet">The reader found:</span> ${inline(effect)} <span class="tag">${kind}</span></p>
${migration && html`<p><span class="quiet">To migrate:</span> ${inline(migration)}</p>`}
${quotes.length > 0 && html`<p class="quiet">It quoted, and code found in the evidence:</p>`}
${quotes.map((quote) => html`<pre class="quote">${quote}</pre>`)}`;
}

/** Taken from the requests themselves. A later conversation replaces an earlier one. */
function shownToWriter({ conversations }: Trace): Map<string, Shown> {
  const shown = new Map<string, Shown>();
  for (const { path, start, turns } of conversations) {
    const sent = turns.filter(({ number }) => number);
    if (start.agent !== "release-notes" || sent.length === 0) continue;
    for (const block of start.content) {
      if (block.type !== "document" || block.source.type !== "text") continue;
      // Format 1 also showed the writers what rules had skipped.
      if (!["Changes", "Skipped by rules"].includes(block.title ?? "")) continue;
      // Each change starts at the margin with its id, and the rest of it is indented.
      for (const text of block.source.data.split(/(?<!\n)\n+(?=\S)/)) {
        shown.set(text.split(" ", 1)[0] ?? "", { path, text, reads: [] });
      }
    }
    // What a tool answers reaches the model only with the next call.
    for (const { name, input, result } of sent.slice(0, -1).flatMap(({ tools }) => tools)) {
      const id = (input as { id?: string } | null)?.id ?? "";
      if (result && !result.isError) shown.get(id)?.reads.push({ name, content: result.content });
    }
  }
  return shown;
}
