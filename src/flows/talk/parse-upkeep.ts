// The commands for what follows a release, or stands in its way.

/** One that lacks a part is still a command, so that the answer can name what is missing. */
export type Upkeep =
  { kind: "freeze"; repo?: string; until?: string; reason?: string } | { kind: "unfreeze"; repo?: string };

const IN_REPO = /(?: (?:for|in|of) (?<repo>[\w./-]+))?/.source;
const REASON = /(?: ?[:：] ?(?<reason>.*))?/.source;
const DATE = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)? ?(?:Z|UTC)?|[^:：]+?/.source;

const form = (source: string): RegExp => new RegExp(`^(?:please |请)?${source}$`, "i");

const FORMS: [Upkeep["kind"], RegExp][] = [
  ["freeze", form(`(?:freeze|冻结)${IN_REPO}(?:(?: until | ?[至到] ?)(?<until>${DATE}))?${REASON}`)],
  ["unfreeze", form(`(?:unfreeze|解冻|解除冻结)${IN_REPO}[.!。]?`)],
];

export function parseUpkeep(text: string): Upkeep | null {
  // A reason keeps its marks, but a command that was copied from the help has them around it.
  const line = text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^`([^`]*)`$/, "$1");
  for (const [kind, pattern] of FORMS) {
    const parts = pattern.exec(line)?.groups;
    if (parts) return { kind, ...parts };
  }
  return null;
}
