// Who may approve, and when.

import { escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";

type Repo = { repo: string };
type Revision = { revision: number };
type Frozen = { frozen: Said };

export const POLICY = {
  "policy.frozen": ({ repo, until, reason }: Repo & { until: string | null; reason: string }) =>
    `${repo} is frozen${until ? ` until ${until}` : ""}: ${reason}`,
  "policy.needs": ({ needed, has }: { needed: number; has: number }) =>
    has > 0 ? `It has ${has} of ${needed} approvals.` : `It takes ${needed} approvers.`,
  "progress.freeze": () => "A freeze began or ended",
  "reply.frozen": ({ frozen }: Frozen) =>
    `${md(english(frozen))}\n\nNo release is approved or tagged without an override. \`unfreeze\` lifts it.`,
  "reply.unfrozen": ({ repo, waiting }: Repo & { waiting: Said | null }) =>
    `${md(repo)} is no longer frozen. Nothing is published until an approver goes on with it.${waiting ? `\n\n${english(waiting)}` : ""}`,
  "reply.channel": ({ open, freezes }: { open: Said; freezes: Said[] }) =>
    [english(open), ...freezes.map((said) => md(english(said)))].join("\n\n"),
  "reply.not_frozen": ({ repo }: Repo) => `${md(repo)} is not frozen.`,
  "reply.refused_by_freeze": ({ frozen, revision, via }: Frozen & Revision & { via: string }) =>
    `That approval was refused. ${md(english(frozen))}\n\nApprove again once that is over, or ${via === "github" ? `say \`/slipway approve ${revision} despite freeze: REASON\`` : "click Override the freeze"}.`,
  "reply.self_approval": ({ who }: { who: string }) =>
    `${md(who)} asked for this release or edited it, and \`selfApproval\` is off. Another approver must approve it.`,
  "reply.voted": ({ who, revision, has, needed }: Revision & { who: string; has: number; needed: number }) =>
    `${md(who)} has approved revision ${revision}. That is ${has} of ${needed}: another approver must approve it too.`,
  "reply.may_be_same": ({ revision, needed }: Revision & { needed: number }) =>
    `Revision ${revision} needs ${needed} people, and an approver in Slack may be one on GitHub too. Approve it in one of the two, or say who is who under \`people\` in slipway.config.yml.`,
  "error.frozen": ({ frozen }: Frozen) =>
    `Nothing was published. ${english(frozen).replace(/\.?$/, ".")}\nAn approver can override the freeze, or retry once it is over.`,
  "error.no_reason": () => "A freeze needs a reason.\nSay `freeze: REASON`, or `freeze until YYYY-MM-DD: REASON`.",
  "error.bad_date": ({ until }: { until: string }) =>
    `${until} is not a day to come.\nWrite it as YYYY-MM-DD, or with a time in UTC as YYYY-MM-DD HH:MM.`,
  "reply.approvers_only": ({ repo }: Repo) => `Only an approver of ${md(repo)} can do that. Ask one of them.`,
  "reply.approved_already": () => "This release has been approved, so only an approver can change or cancel it.",
};
