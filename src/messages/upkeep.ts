// Hotfixes, promotions and withdrawals. The rules at the top of en.ts hold here too.

import { escapeMarkdown as md } from "../base/markdown.ts";
import { listSome } from "../base/text.ts";

type Tag = { tag: string };
type Change = { change: string };
type Changes = { changes: string[] };
type Branch = { branch: string };
type Paths = { paths: string[] };
type Name = { name: string };
type Reason = { reason: string };

const ids = ({ changes }: Changes): string => listSome(changes, 8);
const REGISTRIES = "The tag stays, and package registries are untouched: deprecate or yank it there yourself.";

export const UPKEEP = {
  "version.hotfix": (args: Tag & Changes) => `A hotfix: ${args.tag} with ${ids(args)}.`,
  "version.promotion": ({ tag }: Tag) => `It is the code of ${tag}, as a stable release.`,
  "hotfix.new_branch": ({ branch, tag }: Branch & Tag) => `Approval creates the branch ${branch} from ${tag}.`,
  "hotfix.onto_withdrawn": ({ tag }: Tag) => `${tag} was withdrawn, and this patch is built on its code.`,
  "hotfix.waiting": (args: Branch & Changes) => `${args.branch} also has ${ids(args)}, which will ship too.`,
  "promotion.lacks_fixes": (args: Tag & Changes) =>
    `It lacks ${ids(args)}, which ${args.tag} has, so an upgrade loses that. Say \`prepare rc\` for a new candidate.`,
  "promotion.left_behind": ({ branch, tag, commits }: Branch & Tag & { commits: number }) =>
    `${branch} has ${commits === 1 ? "1 commit" : `${commits} commits`} since ${tag}, which this release leaves for the next.`,
  "attention.dropped": (args: Changes) => `Dropped from the notes, but the code still ships: ${ids(args)}`,
  "reply.still_ships": (args: Changes & { revision: number }) =>
    `Revision ${args.revision} is on the card. It no longer mentions ${md(ids(args))}, but that code still ships. To release some changes only, cancel this and say \`hotfix #N\`.`,
  "done.kept": ({ branch, paths }: Branch & Paths) => `left ${listSome(paths, 5)} as ${branch} has changed it since`,

  "error.no_fixes": () => "A hotfix needs the changes to take.\nSay `hotfix #12`, or `hotfix #12 #13 onto v2.2.1`.",
  "error.no_stable": ({ example }: { example: string | null }) =>
    example
      ? `Each package has its own releases here.\nName the one to fix, as in \`onto ${example}\`.`
      : "There is no stable release to fix.\nSay `prepare` for the first.",
  "hotfix.spent": (args: Changes) =>
    `Already released, so taken out of the unreleased entries or fragments: ${ids(args)}. \`carry\` in the hotfix's thread brings its own section.`,
  "hotfix.uncarried": (args: Changes) =>
    `Already released, but still among the unreleased entries, and so listed again: ${ids(args)}. Say \`carry\` in the hotfix's thread, or take that out.`,
  "error.uncarried_version": ({ tag, path }: Tag & { path: string }) =>
    `Changesets count from the version in ${path}, and so arrive at ${tag}, which another branch has released.\nSay \`carry\` in that hotfix's thread, or set the version there to that of the latest patch.`,
  "error.no_such_release": ({ tag, known }: Tag & { known: string[] }) =>
    `There is no release ${tag}.\n${known.length > 0 ? `The latest are ${listSome(known, 5)}.` : "Say `prepare` for the first."}`,
  "error.onto_prerelease": ({ tag }: Tag) =>
    `${tag} is a prerelease, and a hotfix is a patch of a stable release.\nName a stable one, or say \`prepare rc\`.`,
  "error.patched_since": ({ tag, later }: Tag & { later: string }) =>
    `${later} has followed ${tag}, and a patch must not lose its fixes.\nSay \`onto ${later}\`.`,
  "error.branch_diverged": ({ branch, tag }: Branch & Tag) =>
    `The branch ${branch} does not hold ${tag}, so a patch from it could lose what that shipped.\nMerge ${tag} into it, or rename it.`,
  "error.not_merged": ({ change, branch }: Change & Branch) =>
    `${change} is not merged into ${branch}.\nMerge it first: a hotfix takes only what ${branch} has.`,
  "error.unknown_change": ({ change, branch }: Change & Branch) =>
    `No change on ${branch} is known as ${change}.\nCheck the number and that it is merged, or give its commit.`,
  "error.already_shipped": ({ change, tag }: Change & Tag) =>
    `${change} has shipped: ${tag} has it.\nLeave it out, or name an older release with \`onto\`.`,
  "error.pick_conflict": (args: Change & Tag & Branch & Paths & { missing: string[]; all: string[] }) =>
    `${args.change} does not apply to ${args.tag}: it conflicts in ${listSome(args.paths, 8)}.${args.missing.length > 0 ? ` It probably needs ${listSome(args.missing, 3)}, which ${args.tag} lacks.` : ""} Nothing was written.\n${args.missing.length > 0 ? `Say \`hotfix ${args.all.join(" ")} onto ${args.tag}\`, or backport` : "Backport"} it by hand to ${args.branch} and say \`prepare patch from ${args.branch}\`.`,
  "error.no_candidate": () => "There is no prerelease that waits to become stable.\nSay `prepare rc` to make one.",
  "error.not_prerelease": ({ tag }: Tag) => `${tag} is stable already.\nName a prerelease, or say \`promote\` alone.`,
  "error.promoted_already": ({ tag, stable }: Tag & { stable: string }) =>
    `${tag} cannot be promoted, since ${stable} is out.\nSay \`prepare rc\` for a new candidate.`,
  "error.candidate_adrift": ({ tag }: Tag) =>
    `${tag} is on no branch for releases, so its release commit would have no place.\nPush a branch at ${tag}, then promote it.`,
  "error.candidate_withdrawn": ({ tag }: Tag) => `${tag} was withdrawn.\nSay \`prepare rc\` for a new candidate.`,
  "error.ci_tags_tip": ({ tag, branch }: Tag & Branch) =>
    `With \`finish: commit\`, CI would tag the tip of ${branch}, which is no longer the code of ${tag}.\nMake a new candidate, or set \`finish: tag\`.`,

  // A withdrawal.
  "title.withdrawal": ({ name }: Name) => `Withdraw ${name}`,
  "title.to_withdraw": () => "waiting for approval",
  "title.withdrawing": () => "under way",
  "title.withdrawn": () => "done",
  "fact.reason": () => "Reason",
  "part.withdrawal": () => "Approval will",
  "withdrawal.marks_release": ({ tag }: Tag) => `mark the GitHub release of ${tag} as yanked`,
  "withdrawal.moves_latest": ({ tag }: Tag) => `make ${tag} the Latest release`,
  "withdrawal.marks_changelog": ({ path, branch }: Branch & { path: string }) =>
    `mark its section of ${path} on ${branch} as yanked`,
  "withdrawal.tells": ({ channels }: { channels: string[] }) => `tell ${channels.join(", ")}`,
  "withdrawal.no_successor": () => "No other GitHub release can become Latest, so this one may still be shown as that.",
  "withdrawal.untouched": () => REGISTRIES,
  "done.yanked": ({ tag }: Tag) => `marked the GitHub release of ${tag} as yanked`,
  "done.latest": ({ tag }: Tag) => `made ${tag} the Latest release`,
  "done.yanked_section": ({ branch, pr }: Branch & { pr: number | null }) =>
    pr ? `opened pull request #${pr} to mark the changelog on ${branch}` : `marked the changelog on ${branch}`,
  "lacks.yank": () => "the mark on the GitHub release",
  "lacks.yank-changelog": () => "the mark in the changelog",
  "lacks.recall": () => "the word to those who were told of it",
  "notice.to_withdraw": ({ name, reason }: Name & Reason) => md(`The withdrawal of ${name} needs approval: ${reason}`),
  "notice.withdrawn": ({ name }: Name) => md(`${name} is withdrawn. ${REGISTRIES}`),
  "announcement.withdrawn": ({ name, reason, instead }: Name & Reason & { instead: string | null }) =>
    `**${md(name)} is withdrawn:** ${md(reason)}${instead ? `\n\nThe latest release is ${md(instead)}.` : ""}`,
  "reply.withdrawn_already": ({ tag }: Tag) => md(`${tag} is already withdrawn.`),
  "error.withdraw_what": () => "A withdrawal needs a release and a reason.\nSay `withdraw v2.3.0: REASON`.",
  "error.withdrawn_already": ({ tag }: Tag) =>
    `${tag} is already withdrawn.\nSay \`hotfix #N\` or \`prepare\` to replace it.`,
  "error.nothing_to_mark": ({ tag }: Tag) =>
    `${tag} has no GitHub release and no changelog section, and was announced nowhere.\nThere is nothing for Slipway to mark: yank it in its registry.`,
  "error.only_reason": ({ tag }: Tag) =>
    `This thread withdraws ${tag}, so only its reason can change.\nSay \`withdraw ${tag}: REASON\` again.`,
  "reply.another": () => "This thread's release is over, so that one gets a card of its own below.",
  "reply.preparing": () => "Preparing the proposal. It will appear here.",
  "error.other_package": ({ repo, own }: { repo: string; own: string[] }) =>
    `Of ${repo}, this channel has ${own.join(", ")}.\nName a release of one of those, by its whole tag.`,
  "error.issue_taken": ({ name }: Name) =>
    `This issue is about ${name}.\nFinish or cancel that, or ask on another issue.`,
  "error.thread_taken": ({ name }: Name) =>
    `This thread is about ${name}.\nMention me in a new message for another release.`,
};
