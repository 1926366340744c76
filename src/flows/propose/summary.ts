import { count, shortSha } from "../../base/text.ts";
import type { Proposal } from "../../record/proposal.ts";
import { describeTests } from "../../views/proposal.ts";
import type { Run } from "../run.ts";

type Gathered = Omit<Proposal, "summary" | "revised" | "usage">;

const NOTES_SHOWN = 4000;

/** The main agent's words for the top of the proposal, or else the rules'. */
export async function summarise(
  { step, model, before }: Run,
  gathered: Gathered,
  message: string,
): Promise<{ summary: string; warning?: string }> {
  const { release, verdict, tests, notes, warnings } = gathered;
  const plain = plainSummary(gathered);
  if (!model || release.nothingToRelease) return { summary: plain };
  // A change of wording alone needs no new summary, unless the last one was the rules'.
  const last = before.proposal;
  if (last && plainSummary(last) === plain && last.summary !== plain) return { summary: last.summary };

  await step.under("summary", "main").note("gathering the results");
  const results = [plain, describeTests(tests), ...warnings, notes.markdown.slice(0, NOTES_SHOWN)].join("\n\n");
  const main = await import("../../../agents/main.ts");
  const outcome = await main.summarise({ step: step.under("summary", "main"), model }, { message, verdict, results });
  if (outcome.ending === "accepted") return outcome.value;
  return { summary: plain, warning: `Rules wrote the summary: ${outcome.reason}.` };
}

function plainSummary({ release, leftOut, tests }: Gathered): string {
  const since = release.previousTag ? `since ${release.previousTag}` : "so far";
  if (release.nothingToRelease) return `Nothing ${since} concerns users. Name a version to release it anyway.`;
  const breaking = release.changes.filter((change) => change.breaking && !change.skipped).length;
  const changes = count(release.changes.length - leftOut.length, "change");
  return `${release.tag} brings users ${changes}${release.previousTag ? ` ${since}` : ""}${breaking ? `, ${breaking} of them breaking` : ""}. ${tests.headline}`;
}

export function whatChanged(old: Proposal, now: Gathered): string[] {
  const known = new Set(old.release.changes.map(({ id }) => id));
  const arrived = now.release.changes.map(({ id }) => id).filter((id) => !known.has(id));
  const dropped = now.dropped.filter((id) => !old.dropped.includes(id));
  const restored = old.dropped.filter((id) => !now.dropped.includes(id));
  const became = (what: string, from: string, to: string): string | false => from !== to && `${what}: ${from} → ${to}`;
  const changes = [
    became("Version", old.release.version, now.release.version),
    became("Commit", shortSha(old.release.commit), shortSha(now.release.commit)),
    became("Verdict", old.verdict, now.verdict),
    arrived.length > 0 && `Arrived: ${arrived.join(", ")}`,
    dropped.length > 0 && `Dropped: ${dropped.join(", ")}`,
    restored.length > 0 && `Brought back: ${restored.join(", ")}`,
    linesChanged("Notes", old.notes.markdown, now.notes.markdown),
    linesChanged(now.changelog.path, old.changelog.section, now.changelog.section),
  ].filter((line) => line !== false);
  return changes.length > 0 ? changes : ["Nothing changed."];
}

function linesChanged(name: string, old: string, now: string): string | false {
  if (old === now) return false;
  const onlyIn = (a: string, b: string): number => {
    const others = new Set(b.split("\n"));
    return a.split("\n").filter((line) => line.trim() && !others.has(line)).length;
  };
  const [added, removed] = [onlyIn(now, old), onlyIn(old, now)];
  return `${name}: ${added + removed === 0 ? "reordered" : `${count(added, "line")} added, ${removed} removed`}`;
}
