// What follows the tag. A `notice.`, a `reply.` and an `announcement.` are Markdown.

import { fence, escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";

type Name = { name: string };
type Names = { names: string[] };
type Branch = { branch: string };
type Channels = { channels: string[] };
type Minutes = { minutes: number };

const all = ({ names }: Names): string => listSome(names, 4);

export const AFTER = {
  // In the proposal.
  "part.after": () => "Then Slipway will",
  "after.watch": (args: Names & Minutes) => `watch ${all(args)} for ${count(args.minutes, "minute")}`,
  "after.await": ({ minutes }: Minutes) => `wait ${count(minutes, "minute")} for CI to make the release`,
  "after.notes": () => "give these notes to the release that CI makes",
  "after.announce": ({ channels }: Channels) => `post the highlights in ${channels.join(", ")}`,
  "after.comment": ({ pulls }: { pulls: number }) =>
    `tell ${count(pulls, "pull request")}, and the issues that they closed`,
  "after.carry": ({ branch }: Branch) => `offer to carry the changelog section to ${branch}`,

  // Where it stands.
  "watch.running": (args: Names & { until: string }) => `Watching ${all(args)} until ${args.until} UTC.`,
  "watch.awaiting": ({ until }: { until: string }) => `Waiting for CI's release until ${until} UTC.`,
  "watch.passed": (args: Names) => `${all(args)} passed.`,
  "watch.failed": ({ name, job, step, ending }: Name & { job: string | null; step: string | null; ending: string }) =>
    `${name} ${{ cancelled: "was cancelled", timed_out: "timed out", startup_failure: "could not start" }[ending] ?? "failed"}${job ? ` in the job ${job}` : ""}${step ? `, at the step "${step}"` : ""}.`,
  "watch.late": ({ running, absent, minutes }: Minutes & Record<"running" | "absent", string[]>) =>
    `After ${count(minutes, "minute")}, ${[running.length > 0 && `${all({ names: running })} is still running`, absent.length > 0 && `${all({ names: absent })} has not started`].filter(Boolean).join(", and ") || "CI has not made the release"}.`,
  "watch.blind": ({ why }: { why: string }) => `The workflows cannot be watched. ${why}`,
  "notice.passed": ({ name, passed }: Name & { passed: Said }) => md(`${name}: ${english(passed)}`),
  "notice.workflow_failed": (args: Name & { failed: Said; url: string; cause: string; holds: boolean }) =>
    `${md(`${args.name}: ${english(args.failed)}`)} [See the run](<${args.url}>).${args.holds ? " Nothing is announced until it passes." : ""}${args.cause ? `\n\n${fence(args.cause)}` : ""}`,
  "notice.unwatched": ({ name, why, holds }: Name & { why: Said; holds: boolean }) =>
    md(`${name}: ${english(why)} I have stopped looking${holds ? ", and nothing is announced" : ""}.`),
  "notice.carry": ({ name, branch }: Name & Branch) =>
    md(`Shall I carry the changelog section of ${name} to ${branch}?`),
  "notice.uncommented": ({ name, numbers, problem }: Name & { numbers: string[]; problem: string }) =>
    md(`${listSome(numbers, 8)} could not be told of ${name}. ${problem}`),
  "notice.shut_out": ({ channel }: { channel: string }) =>
    `Slack would not let me post in ${channel}. Check its id under \`announce\`, and type /invite @slipway there.`,
  "announcement.released": ({ name, url, highlights }: Name & { url: string | null; highlights: string }) =>
    `**${url ? `[${md(name)}](<${url}>)` : md(name)} is out.**\n\n${highlights}`,

  "done.announced": ({ channels }: Channels) => `told ${count(channels.length, "channel")}`,
  "done.commented": ({ told }: { told: number }) =>
    `commented on ${count(told, "pull request or issue", "pull requests and issues")}`,
  "done.carried": ({ branch, pr }: Branch & { pr: number | null }) =>
    pr
      ? `opened pull request #${pr} to carry the changelog section to ${branch}`
      : `carried the changelog section to ${branch}`,
  "reply.carried": ({ branch, pr }: Branch & { pr: number | null }) =>
    md(
      pr
        ? `Merge pull request #${pr} to give ${branch} the changelog section.`
        : `The changelog on ${branch} has the section now.`,
    ),
  "reply.watching": ({ watching, rerun }: { watching: Said; rerun: boolean }) =>
    md(`${rerun ? "The failed jobs are running again. " : ""}${english(watching)}`),
  "reply.announcing": () => "It is announced, without waiting for CI.",
  "reply.as_watched": ({ found, watched }: { found: Said; watched: Said }) =>
    `${english(found)} ${md(english(watched))}`,
  "reply.confirm_offer": ({ offer }: { offer: string }) =>
    `To do that, an approver can click its button on the card, or say \`${offer}\`.`,
  "reply.not_on_offer": ({ offer }: { offer: string }) =>
    ({
      rerun: "No workflow of this release has failed, so there is nothing to rerun.",
      announce: "No announcement of this release is held back.",
    })[offer] ?? "There is no changelog section to carry. That is offered once, after a hotfix is published.",
  "error.rerun_denied": ({ problem }: { problem: string }) =>
    `The workflow could not be rerun. ${problem}\nGive the token or the App Actions: write, or rerun it on GitHub.`,
  "error.no_section": ({ path, branch }: Branch & { path: string }) =>
    `${branch} has no ${path}, or the release's section is gone from its own branch.\nCopy the section by hand.`,

  "button.rerun": () => "Rerun failed jobs",
  "button.watch": () => "Keep watching",
  "button.announce": () => "Announce anyway",
  "button.carry": ({ branch }: Branch) => `Carry it to ${branch}`,
};
