// What people are told without asking. All of it is Markdown.

import { escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";

/** A repository and its release. */
type Name = { name: string };

export const NOTICES = {
  "notice.verdict": ({ name, verdict, why }: Name & { verdict: string; why: Said }) =>
    md(verdict === "ready" ? `${name} is ready for approval.` : `${name} is ${verdict}. ${english(why)}`),
  "notice.lapsed": ({ name, verdict }: Name & { verdict: string }) =>
    md(`The approval of ${name} has lapsed, because the proposal changed. It is ${verdict}, and needs a new one.`),
  "notice.published": ({ name, url }: Name & { url: string | null }) =>
    `${url ? `[${md(name)}](<${url}>)` : md(name)} is published.`,
  "notice.handed_over": ({ name, left }: Name & { left: Said[] }) =>
    md(`My part of ${name} is done. Still to come: ${left.map(english).join("; ")}.`),
  "notice.failed": ({ repo }: { repo: string }) => `I could not make a proposal for ${md(repo)}. The card says why.`,
  "notice.stalled": ({ name, why }: Name & { why: Said }) => `${md(name)} has stalled. ${english(why)}`,
};
