// What a run came to: who decided, what was done, the tests, and the release commit.

import { english } from "../../base/said.ts";
import { shortSha } from "../../base/text.ts";
import type { FailedTest, FileEdit, Proposal } from "../../record/proposal.ts";
import { viewOf } from "../../record/view.ts";
import { auditOf } from "../../views/audit.ts";
import { describeEvidence } from "../../views/evidence.ts";
import { stateName } from "../../views/markdown.ts";
import { plainText } from "../terminal.ts";
import { folded, type Html, html } from "./html.ts";
import type { Trace } from "./trace.ts";
import { personOf, timeOf } from "./words.ts";

// With more files than this, each is folded away.
const MOST_OPEN = 4;

export function outcomeCard({ events }: Trace): Html {
  const { state, proposal, publication } = viewOf(events);
  const { requestedBy, approvals, override, freezeOverride, url } = auditOf(events);
  const rows: [string, Html | string | null | undefined][] = [
    ["State", stateName(state)],
    ["Asked by", requestedBy && personOf(requestedBy)],
    ["Approved by", approvals.map((each) => `${personOf(each)}, at ${timeOf(each.at)}`).join("\n")],
    ["Override", override],
    ["Freeze overridden", freezeOverride && `${personOf(freezeOverride.by)}: ${freezeOverride.reason}`],
    ["Done", publication?.done.map(english).join("\n")],
    ["Not done", publication?.notDone.map(english).join("\n")],
    ["Address", url && /^https?:\/\//.test(url) ? html`<a href="${url}">${url}</a>` : url],
    ["Warnings", proposal?.warnings.map(english).join("\n")],
  ];
  return html`<section class="card"><table>${rows.map(([label, value]) => value && html`<tr><td>${label}</td><td>${value}</td></tr>`)}</table></section>`;
}

export function testsCard({ tests }: Proposal): Html {
  const failure = ({ name, file, line, message, finding, culprit }: FailedTest): Html =>
    html`<div class="evidence"><p><b>${name}</b> <span class="quiet">${file}${line ? `:${line}` : ""}</span></p>
<p>${english(finding)} ${culprit && html`<code title="${culprit}">${shortSha(culprit)}</code>`}</p>${message && folded("Its message", message)}</div>`;
  return html`<section class="card"><p><b>${english(tests.headline)}</b></p>
<p class="quiet lines">${plainText(describeEvidence(tests))}</p>${tests.failures.map(failure)}
${tests.analysis && html`<p class="lines">${tests.analysis}</p>`}</section>`;
}

export const changelogCards = ({ documents }: Proposal): Html[] =>
  documents.flatMap(({ changelog }) =>
    changelog?.section
      ? html`<section class="card"><h4>${changelog.path}</h4><pre>${changelog.section.trimEnd()}</pre></section>`
      : [],
  );

export function diffCard({ edits }: Proposal): Html {
  const line = (text: string): Html =>
    html`<span class="${{ "+": "plus", "-": "minus" }[text.charAt(0)]}">${text}\n</span>`;
  const file = ({ path, diff, why }: FileEdit): Html =>
    html`<details class="fold"${edits.length <= MOST_OPEN && html` open`}><summary>${path} ${why && html`<span class="tag">${english(why)}</span>`}</summary>
<pre>${diff
      .replace(/^--- .*\n\+\+\+ .*\n/, "")
      .trimEnd()
      .split("\n")
      .map(line)}</pre></details>`;
  return html`<section class="card">${edits.map(file)}</section>`;
}
