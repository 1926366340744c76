// The making of a proposal, and what it says of itself.

import { english, type Said } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";
import type { Changes, Command, Problem, Pull, Tag } from "./parts.ts";

const ids = (changes: string[]): string => listSome(changes, 8);

export const PROPOSAL = {
  // What is happening now.
  "progress.waiting": () => "waiting",
  "progress.history": () => "reading the history",
  "progress.planning": () => "planning",
  "progress.starting": () => "starting",
  "progress.writing": () => "writing",
  "progress.batch": ({ number, of }: { number: number; of: number }) => `batch ${number} of ${of}`,
  "progress.by_rules": ({ what, why }: { what: Said; why: string }) => `Rules will write ${english(what)}: ${why}.`,
  "progress.checks": ({ checks }: { checks: number }) => `waiting for ${count(checks, "check")} on GitHub`,
  "progress.queued": () => "queued behind other test jobs",
  "progress.running": ({ command }: Command) => `running ${command}`,
  "progress.rerunning": ({ tests }: { tests: number }) => `rerunning ${count(tests, "failed test")}`,
  "progress.comparing": ({ tests, at }: { tests: number; at: string }) =>
    `running ${count(tests, "failed test")} at ${at}`,
  "progress.bisecting": ({ commits }: { commits: number }) => `bisecting ${count(commits, "commit")}`,
  "progress.explaining": () => "explaining the failures",
  "progress.gathering": () => "gathering the results",
  "progress.done": () => "done",
  "progress.turn": ({ run }: { run: string }) => `Waiting for run ${run} to finish publishing`,
  "progress.no_comment": ({ problem }: Problem) => `The comment on GitHub was not updated: ${problem}`,
  "progress.card_wanted": () => "Someone asked for the status, so the card is looked for",

  // The top of a proposal, and what is new in its revision.
  "summary.nothing": ({ since }: { since: string | null }) =>
    `Nothing ${since ? `since ${since}` : "so far"} concerns users. Name a version to release it anyway.`,
  "summary.unverified": ({ tests, summary }: { tests: Said; summary: string }) =>
    `This release is unverified. ${english(tests)} ${summary}`,
  "summary.release": ({
    tag,
    tags,
    since,
    changes,
    breaking,
    tests,
  }: Tag & { tags: number; since: string | null; changes: number; breaking: number; tests: Said }) =>
    `${tag} ${tags > 1 ? "bring" : "brings"} users ${count(changes, "change")}${since ? ` since ${since}` : ""}${breaking ? `, ${breaking} of them breaking` : ""}. ${english(tests)}`,
  "revised.version": ({ from, to }: { from: string; to: string }) => `Version: ${from} → ${to}`,
  "revised.commit": ({ from, to }: { from: string; to: string }) => `Commit: ${from} → ${to}`,
  "revised.verdict": ({ from, to }: { from: string; to: string }) => `Verdict: ${from} → ${to}`,
  "revised.arrived": ({ changes }: Changes) => `Arrived: ${changes.join(", ")}`,
  "revised.dropped": ({ changes }: Changes) => `Dropped: ${changes.join(", ")}`,
  "revised.restored": ({ changes }: Changes) => `Brought back: ${changes.join(", ")}`,
  "revised.lines": ({ file, added, removed }: { file: string | null; added: number; removed: number }) =>
    `${file ?? "Notes"}: ${added + removed === 0 ? "reordered" : `${count(added, "line")} added, ${removed} removed`}`,
  "revised.in_pull": ({ file, pr }: Pull & { file: string | null }) =>
    `${file ?? "The notes"}: edited in pull request #${pr}`,
  "revised.nothing": () => "Nothing changed.",

  // What the model did not do.
  "rules.request": ({ why }: { why: string }) => `Rules read the request: ${why}.`,
  "rules.plan": ({ why }: { why: string }) => `Rules made the plan: ${why}.`,
  "rules.wrote": ({ what, why }: { what: Said; why: string }) => `Rules wrote ${english(what)}: ${why}.`,
  "text.notes": () => "the release notes",
  "text.changelog": () => "the CHANGELOG",
  "text.summary": () => "the summary",
  "text.some": ({ of }: { of: Said }) => `part of ${english(of)}`,
  "text.entries": ({ entries, changes, of }: Changes & { entries: number; of: Said }) =>
    `${count(entries, "entry", "entries")} (${ids(changes)}) of ${english(of)}`,
  "model.unrevised": ({ what, why }: { what: Said; why: Said }) =>
    `The wording of ${english(what)} was not revised as asked: ${english(why)}.`,
  "model.absent": () => "there is no model to do it",
  "model.unexplained": ({ why }: { why: string }) => `The test failures were not explained: ${why}.`,

  // Where the notes, the CHANGELOG and the version disagree.
  "differs.only_notes": ({ changes }: Changes) => `In the notes but not in the CHANGELOG: ${ids(changes)}.`,
  "differs.only_changelog": ({ changes }: Changes) => `In the CHANGELOG but not in the notes: ${ids(changes)}.`,
  "differs.breaks_in_notes": ({ changes }: Changes) =>
    `Breaking in the notes but not in the CHANGELOG: ${ids(changes)}.`,
  "differs.breaks_in_changelog": ({ changes }: Changes) =>
    `Breaking in the CHANGELOG but not in the notes: ${ids(changes)}.`,
  "differs.version": ({ version, previous, changes }: Changes & { version: string; previous: string | null }) =>
    `Described as breaking, though ${version} looks compatible with ${previous}: ${ids(changes)}.`,
};
