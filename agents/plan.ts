import type { ReleaseQuery } from "../src/record/inputs.ts";
import type { Briefs } from "../src/record/proposal.ts";
import type { Offer } from "../src/record/publishing.ts";

const SUB_AGENTS = ["release-notes", "test-analysis", "changelog"] as const;

/** What the sub-agents are told when there is no main agent to brief them. */
export const STANDARD_BRIEFS: Briefs = {
  "release-notes": "Write the notes for users. Every change must be described or skipped, and every claim evidenced.",
  "test-analysis": "Explain each failure. Every test, file and commit that you name must be in the evidence.",
  changelog: "Write the CHANGELOG entries. Every change must be described or skipped, and every claim evidenced.",
};

export interface Revision {
  version?: string;
  /** Changes to leave out, and dropped ones to bring back. */
  drop?: string[];
  restore?: string[];
  /** Changes whose suggested lines go into a changelog that is kept by hand. */
  add?: string[];
  /** Names whose API findings break nobody. Only an approver may say so. */
  dismiss?: string[];
  /** Go back to the words of the revision before. It goes with nothing else. */
  undo?: boolean;
  /** Instructions for the writers. A writer with none does not run again. */
  notes?: string;
  changelog?: string;
}

/** What follows a release, or stands in its way. One that lacks a part is still a command, so that the answer can name it. */
export type Upkeep =
  | { kind: "freeze"; repo?: string; until?: string; reason?: string }
  | { kind: "unfreeze"; repo?: string }
  | { kind: "hotfix"; repo?: string; changes: string[]; onto?: string }
  | { kind: "promote"; repo?: string; tag?: string }
  | { kind: "withdraw"; repo?: string; tag?: string; reason?: string }
  | { kind: Offer };

/** What the main agent made of a message. Approving is not among the things that it can decide. */
export type Decision =
  | ({ kind: "prepare"; repo: string; briefs: Briefs } & ReleaseQuery)
  | ({ kind: "revise" } & Revision)
  | { kind: "remember"; repo?: string; rule: string; until?: string }
  | { kind: "review"; repo?: string; pr?: number }
  | Upkeep
  | { kind: "reply"; text: string };

export function checkBriefs(briefs: { agent: string; brief: string }[]): string[] {
  const names = briefs.map(({ agent }) => agent);
  const known: readonly string[] = SUB_AGENTS;
  return [
    ...names
      .filter((name) => !known.includes(name))
      .map((name) => `There is no agent ${name}. Use ${known.join(", ")}.`),
    ...known.filter((name) => !names.includes(name)).map((name) => `The plan has no brief for ${name}.`),
    ...known.filter((name) => names.indexOf(name) !== names.lastIndexOf(name)).map((name) => `${name} has two briefs.`),
    ...briefs.filter(({ brief }) => !brief.trim()).map(({ agent }) => `The brief for ${agent} is empty.`),
  ];
}

export function checkSummary(summary: string, facts: string): string[] {
  const numbersIn = (text: string): string[] => text.match(/\d+(?:\.\d+)*/g) ?? [];
  const known = new Set(numbersIn(facts).flatMap((number) => [number, number.replace(/^(\d+\.\d+)\.0$/, "$1")]));
  return [
    ...numbersIn(summary).flatMap((number) => (known.has(number) ? [] : `${number} is not in the results.`)),
    ...checkLinks(summary, facts),
  ];
}

export function checkLinks(text: string, sources: string): string[] {
  const linksIn = (source: string): string[] => source.match(/\bhttps?:\/\/[\w@:%+~#?&=/.-]*[\w/]/g) ?? [];
  const known = new Set(linksIn(sources));
  return linksIn(text).flatMap((link) => (known.has(link) ? [] : `${link} is not a link that you were given.`));
}
