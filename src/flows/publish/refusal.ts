import { ReleaseError } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";

interface Violation {
  ref: string;
  reasons: string[];
}

const LONGEST_REASONS = 600;
const HEADING = /^error: GH0(?:06|13): .*?(refs\/\S+?)\.?$/;
const NEEDS_WORKFLOWS = /refusing to allow .{1,40} to create or update workflow.{0,300}?`workflows?` \w+/;
const PROTECTED = /protected branch|through a pull request|branch.{0,200} protected/i;
// The rules that a pull request satisfies.
const WANTS_PULL_REQUEST = /pull request|status check|merge queue|protected (ref|branch)|deployment|not authorized/i;

const WORKFLOWS_FIX =
  "Give the App or the token Workflows: write (a classic token, the `workflow` scope), then retry. " +
  "GitHub asks for it whenever a pushed commit's workflows match those of no branch's tip.";
const FIXES: [reason: RegExp, fix: string][] = [
  [/signature/i, "Set SLIPWAY_SIGNING_KEY, and SLIPWAY_GIT_EMAIL to an address of the key's account."],
  [/email/i, "Set SLIPWAY_GIT_EMAIL to an address that the rule accepts."],
  [/secret/i, "Take the secret out, or allow it on GitHub."],
];

/** Why the remote's rules refused a push, from what git printed. Null when it failed for another cause. */
export function refusalOf(stderr: string, firstRef: string): ReleaseError | null {
  const violations = violationsIn(stderr);
  const reasons = violations.flatMap((violation) => violation.reasons);
  const workflows = NEEDS_WORKFLOWS.exec(stderr)?.[0];
  if (violations.length === 0) {
    if (workflows)
      return new ReleaseError("workflows_denied", { problem: `GitHub is ${workflows}.`, fix: WORKFLOWS_FIX });
    return isBranch(firstRef) && PROTECTED.test(stderr) ? branchProtected({ ref: firstRef, reasons }, []) : null;
  }

  const fixes = FIXES.flatMap(([pattern, fix]) => (reasons.some((reason) => pattern.test(reason)) ? fix : []));
  if (workflows) fixes.push(WORKFLOWS_FIX);
  const [only] = violations;
  if (only && violations.length === 1 && !workflows && pullRequestHelps(only)) return branchProtected(only, fixes);
  const refused = violations.map((violation) => `GitHub's rules refused ${nameOf(violation.ref)}${why(violation)}`);
  const onlyWorkflows = workflows && reasons.length === 1;
  return new ReleaseError(onlyWorkflows ? "workflows_denied" : "push_refused", {
    problem: clip(refused.join(" "), 2 * LONGEST_REASONS),
    fix: onlyWorkflows
      ? WORKFLOWS_FIX
      : [...fixes, "If Slipway cannot meet a rule, let it bypass the ruleset."].join(" "),
  });
}

/** GitHub prints a heading for each ref, and lists the reasons below it. */
function violationsIn(stderr: string): Violation[] {
  const violations: Violation[] = [];
  let current: Violation | undefined;
  for (const printed of stderr.split("\n")) {
    if (!printed.startsWith("remote:")) continue;
    const line = printed.slice("remote:".length).trim();
    const ref = HEADING.exec(clip(line, LONGEST_REASONS))?.[1];
    if (ref) {
      current = { ref, reasons: [] };
      violations.push(current);
    } else if (line.startsWith("Bypassed rule violations")) current = undefined;
    else if (/^(-|error:) /.test(line)) current?.reasons.push(line.slice(line.indexOf(" ") + 1));
  }
  return violations;
}

const isBranch = (ref: string): boolean => ref.startsWith("refs/heads/");

const pullRequestHelps = ({ ref, reasons }: Violation): boolean =>
  isBranch(ref) && (reasons.length === 0 || reasons.some((reason) => WANTS_PULL_REQUEST.test(reason)));

const nameOf = (ref: string): string => ref.replace("refs/heads/", "the branch ").replace("refs/tags/", "the tag ");

function why({ reasons }: Violation): string {
  const sentences = reasons.map((reason) => (reason.endsWith(".") ? reason : `${reason}.`));
  return reasons.length > 0 ? `: ${clip(sentences.join(" "), LONGEST_REASONS)}` : ".";
}

const branchProtected = (violation: Violation, fixes: string[]): ReleaseError =>
  new ReleaseError("branch_protected", {
    problem: `${violation.ref.replace("refs/heads/", "")} is protected, so the push was refused${why(violation)}`,
    fix: ["Release through a pull request, or let Slipway push to the branch.", ...fixes].join(" "),
  });
