// The commands for what follows a release, or stands in its way.

import type { Upkeep } from "../../../agents/plan.ts";

const LONGEST = 4000;
const OFFERS = ["rerun", "announce", "carry"];
// Neither "for v2.2.1" nor "until end of day" names a repository.
const IN_REPO = / (?:for|(?:in|of)(?<! until .*)) (?!v?\d+\.\d)(?<repo>[\w./-]*\w)/i;
// The colon that opens a reason is not the one in a time of day.
const BEFORE_REASON = /^((?:[^:：]|(?<=\dT\d\d?| \d\d?|\d:\d\d|:\d\d[+-]\d\d):(?=\d\d))*)[:：] ?(.*)$/;
// A freeze acts at once, so only a withdrawal is read from looser forms.
const WITHDRAWN_BECAUSE = /^(\W*(?:please )?(?:withdraw|yank)\b[^:：]*?),? (?:[-–—]|because) (.*)$/i;

const TAG = /[\w@./+-]*\d(?:[\w@./+-]*\w)?/.source;
const CHANGE = /#\d{1,9}|\b[0-9a-f]{7,40}\b|\b\d{1,6}\b/gi;
const CHANGES = `(?<changes>(?:[ ,:&、和]*(?:and )?(?:(?:prs?|pull requests?) )?(?:${CHANGE.source})){0,50})`;
const PULL_PAGE = /(?:https?:\/\/)?[\w.:-]+\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)\S*/g;

const form = (source: string): RegExp => new RegExp(`^(?:please |请)?${source}(?:,? please)?[.!。]?$`, "i");

const WITH_REASON: [Upkeep["kind"], RegExp][] = [
  ["freeze", form("(?:freeze|冻结)(?:(?: until | ?[至到] ?)(?<until>.+?))?")],
  ["withdraw", form(`(?:withdraw|yank|撤回)(?: ?(?<tag>${TAG}))?`)],
];

// An offer may be typed as its button is labelled.
const WITHOUT_REASON: [Upkeep["kind"], RegExp][] = [
  ["unfreeze", form("(?:unfreeze|解冻|解除冻结)")],
  [
    "hotfix",
    form(`(?:hot-?fix|backport|热修复)${CHANGES}(?:(?: (?:onto|into|on|to|for) | ?[到至] ?)(?<onto>${TAG}))?`),
  ],
  ["promote", form(`(?:promote|转正)(?: ?(?<tag>${TAG}))?(?: to stable)?`)],
  ["rerun", form("(?:re-?run(?: failed jobs)?|keep watching|重跑)")],
  ["announce", form("(?:announce(?: anyway)?|公告)")],
  ["carry", form("(?:carry(?: it)?|同步日志)")],
];

export function parseUpkeep(text: string): Upkeep | null {
  if (text.length > LONGEST) return null;
  // A reason keeps its marks, but a command that was copied from the help has them around it.
  const line = text
    .replace(/\s+/g, " ")
    .replace(/^[ ,:]+| $/g, "")
    .replace(/^`([^`]*)`$/, "$1");
  const [, command = line, reason] = WITHDRAWN_BECAUSE.exec(line) ?? BEFORE_REASON.exec(line) ?? [];
  const reasoned = read(command, WITH_REASON);
  if (reasoned) return reason === undefined ? reasoned : ({ ...reasoned, reason } as Upkeep);
  return read(line, WITHOUT_REASON);
}

function read(typed: string, forms: [Upkeep["kind"], RegExp][]): Upkeep | null {
  const words = plain(typed);
  const named = IN_REPO.exec(words)?.groups?.repo;
  for (const [kind, pattern] of forms) {
    const match = pattern.exec(words.replace(IN_REPO, ""));
    if (!match) continue;
    const { changes = "", ...parts } = match.groups ?? {};
    // An offer is its thread's, so "announce in general" is a sentence.
    if (named && OFFERS.includes(kind)) return null;
    if (kind !== "hotfix") return { kind, ...parts, ...(named && { repo: named }) };
    // A link says which repository it is of.
    const [repo, other] = new Set([...typed.matchAll(PULL_PAGE)].map(([, name]) => name));
    return other ? null : { kind, ...parts, repo: named ?? repo, changes: changeIds(changes.match(CHANGE) ?? []) };
  }
  return null;
}

const plain = (line: string): string => line.normalize("NFKC").replace(/[`*]/g, "").replace(PULL_PAGE, "#$2").trim();

const changeIds = (typed: string[]): string[] => [
  ...new Set(typed.map((word) => (/^\d{1,6}$/.test(word) ? `#${word}` : word.toLowerCase()))),
];
