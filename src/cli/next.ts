// The lines that end `prepare`: what it changed, and the command to type next.

import { listSome } from "../base/text.ts";
import { leadOf, tagsOf } from "../record/packages.ts";
import type { Proposal } from "../record/proposal.ts";
import type { RunView } from "../record/view.ts";

export const UNCHANGED = "Nothing was changed.";

const MOST_PATHS = 6;

const typed = (...words: string[]): string =>
  words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");

/** The command that is running, with more arguments. */
const again = (...more: string[]): string => typed("slipway", ...process.argv.slice(2), ...more);

export function afterProposal({ verdict, release, edits }: Proposal): string {
  if (verdict === "nothing-to-release") return `${UNCHANGED} To release anyway: ${again("patch")}`;
  if (verdict === "blocked") return `${UNCHANGED} Commit a fix, then: ${again()}`;
  const publish = verdict === "ready" ? again("--publish") : again("--publish", "--override", "the reason");
  const [write, act] = [
    `To edit the files here: ${again("--write")}`,
    leadOf(release).tagged ? "publish the notes" : "release it",
  ];
  return [UNCHANGED, ...(edits.length > 0 ? [write] : []), `To ${act}: ${publish}`].join("\n");
}

/** `root` is the repository's, from here. */
export function afterWriting({ verdict, release }: Proposal, written: string[], root: string, subject: string): string {
  const done = written.length > 0 ? `Wrote ${listSome(written, MOST_PATHS)}.` : "No file needed a change.";
  if (verdict === "nothing-to-release" || leadOf(release).tagged) return done;
  if (verdict === "blocked") return `${done} Mend what blocks the release before you commit.`;
  const git = (...args: string[]): string => typed("git", ...(root ? ["-C", root] : []), ...args);
  const commit = [git("add", ...(written.length > MOST_PATHS ? ["--all"] : written)), git("commit", "-m", subject)];
  const commands = [...(written.length > 0 ? commit : []), ...tagsOf(release).map((tag) => git("tag", tag))];
  return `${done}\nNext: ${commands.join(" && ")}`;
}

export function afterPublishing({ state, publication }: RunView, needsReason: boolean): string {
  if (needsReason) return `${UNCHANGED} To publish it anyway: ${again("--override", "the reason")}`;
  if (!publication) return UNCHANGED;
  if (state === "awaiting_merge") return `Next: merge #${publication.pr}, pull, and then: ${again()}`;
  return state === "published" ? "Published. Next: git pull --tags" : `Not published. To go on: ${again()}`;
}
