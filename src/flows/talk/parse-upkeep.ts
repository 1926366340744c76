// The commands for what follows a release, or stands in its way.

import type { Upkeep } from "../../../agents/plan.ts";

const LONGEST = 4000;
const IN_REPO = /(?: (?:for|in|of) (?<repo>[\w./-]+))?/.source;
const REASON = /(?: ?[:：] ?(?<reason>.*))?/.source;
const DATE = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)? ?(?:Z|UTC)?|[^:：]+?/.source;

const TAG = /[\w@./+-]*\d(?:[\w@./+-]*\w)?/.source;
const CHANGE = /#\d{1,9}|\b[0-9a-f]{7,40}\b|\b\d{1,6}\b/gi;
const CHANGES = `(?<changes>(?:[ ,、和]*(?:and )?(?:${CHANGE.source})){0,50})`;
const END = "[.!。]?";
const PULL_PAGE = /(?:https?:\/\/)?[\w.:-]+\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)\S*/g;

const form = (source: string): RegExp => new RegExp(`^(?:please |请)?${source}$`, "i");

const FORMS: [Upkeep["kind"], RegExp][] = [
  ["freeze", form(`(?:freeze|冻结)${IN_REPO}(?:(?: until | ?[至到] ?)(?<until>${DATE}))?${REASON}`)],
  ["unfreeze", form(`(?:unfreeze|解冻|解除冻结)${IN_REPO}${END}`)],
  [
    "hotfix",
    form(`(?:hotfix|backport|热修复)${CHANGES}(?:(?: (?:onto|on|to) | ?[到至] ?)(?<onto>${TAG}))?${IN_REPO}${END}`),
  ],
  ["promote", form(`(?:promote|转正)(?: ?(?<tag>${TAG}))?(?: to stable)?${IN_REPO}${END}`)],
  ["withdraw", form(`(?:withdraw|yank|撤回)(?: ?(?<tag>${TAG}))?${IN_REPO}${REASON}`)],
  ["rerun", form(`(?:re-?run|重跑)${END}`)],
  ["announce", form(`(?:announce|公告)${END}`)],
  ["carry", form(`(?:carry|同步日志)${END}`)],
];

export function parseUpkeep(text: string): Upkeep | null {
  if (text.length > LONGEST) return null;
  // A reason keeps its marks, but a command that was copied from the help has them around it.
  const line = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^`([^`]*)`$/, "$1");
  for (const [kind, pattern] of FORMS) {
    // Only a reason may be in any script and have any marks.
    const match = pattern.exec(kind === "freeze" || kind === "withdraw" ? line : plain(line));
    if (!match) continue;
    const { changes = "", ...parts } = match.groups ?? {};
    if (kind !== "hotfix") return { kind, ...parts };
    // A link says which repository it is of.
    const [repo, other] = new Set([...line.matchAll(PULL_PAGE)].map(([, name]) => name));
    return other ? null : { kind, ...parts, repo: parts.repo ?? repo, changes: changeIds(changes.match(CHANGE) ?? []) };
  }
  return null;
}

const plain = (line: string): string => line.normalize("NFKC").replace(/[`*]/g, "").replace(PULL_PAGE, "#$2");

const changeIds = (typed: string[]): string[] => [
  ...new Set(typed.map((word) => (/^\d{1,6}$/.test(word) ? `#${word}` : word.toLowerCase()))),
];
