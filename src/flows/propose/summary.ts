import { isDeepStrictEqual } from "node:util";
import type { Said } from "../../base/said.ts";
import { english } from "../../base/said.ts";
import { shortSha } from "../../base/text.ts";
import { ownEvents } from "../../engine/drive.ts";
import { say, says } from "../../messages/say.ts";
import { silenceIn } from "../../model/logged.ts";
import { breaksIn, findingsIn } from "../../record/breaks.ts";
import { documentedIn, leadOf, tagsOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import { joinNotes } from "../../views/notes.ts";
import { describeTests, releaseName } from "../../views/proposal.ts";
import type { Run } from "../run.ts";

type Gathered = Omit<Proposal, "summary" | "revised" | "usage">;

const NOTES_SHOWN = 4000;

/** The main agent's words for the top of the proposal, or else the rules'. */
export async function summarise(
  run: Run,
  gathered: Gathered,
  message: string,
): Promise<{ summary: Said; warning?: Said }> {
  const { step, model, before } = run;
  const { verdict, tests, documents, warnings } = gathered;
  const plain = plainSummary(gathered);
  // No gate can tell in every language whether words call a release ready, so code speaks for one that is not.
  if (!model || (verdict !== "ready" && verdict !== "unverified")) return { summary: plain };
  // A change of wording alone needs no new summary, unless the last one was the rules'.
  const last = before.proposal;
  if (
    last?.verdict === verdict &&
    isDeepStrictEqual(plainSummary(last), plain) &&
    !says(last.summary, "summary.release")
  )
    return { summary: last.summary };

  const byRules = (why: string) => ({
    summary: plain,
    warning: say("rules.wrote", { what: say("text.summary"), why }),
  });
  // A run that waited for checks has a new connection, which does not know that the model has fallen silent.
  const silence = silenceIn(ownEvents(run));
  if (silence) return byRules(silence);

  await step.under("summary", "main").note(say("progress.gathering"));
  const results = [
    english(plain),
    describeTests(tests),
    ...warnings.map(english),
    joinNotes(documents).slice(0, NOTES_SHOWN),
  ].join("\n\n");
  const main = await import("../../../agents/main.ts");
  const outcome = await main.summarise({ step: step.under("summary", "main"), model }, { message, verdict, results });
  if (outcome.ending !== "accepted") return byRules(outcome.reason);
  const { summary } = outcome.value;
  return { summary: verdict === "ready" ? summary : say("summary.unverified", { tests: tests.headline, summary }) };
}

function plainSummary({ release, leftOut, tests }: Gathered): Said {
  const since = documentedIn(release).length > 1 ? null : (leadOf(release).previous?.tag ?? null);
  if (release.nothingToRelease) return say("summary.nothing", { since });
  const breaking = release.changes.filter((change) => change.breaking && !change.skipped).length;
  const changes = release.changes.length - leftOut.length;
  return say("summary.release", {
    tag: releaseName(release),
    tags: tagsOf(release).length,
    since,
    changes,
    breaking,
    tests: tests.headline,
  });
}

export function whatChanged(old: Proposal, now: Gathered): Said[] {
  const idsIn = ({ release }: Gathered): string[] => release.changes.map(({ id }) => id);
  const became = (what: "version" | "commit" | "verdict", of: (proposal: Gathered) => string): Said | false =>
    of(old) !== of(now) && say(`revised.${what}`, { from: of(old), to: of(now) });
  const gained = (what: "arrived" | "dropped" | "restored", from: string[], to: string[]): Said | false => {
    const known = new Set(from);
    const changes = to.filter((id) => !known.has(id));
    return changes.length > 0 && say(`revised.${what}`, { changes });
  };
  const stood = new Set(breaksIn(old.release.api).map(({ name }) => name));
  const dismissed = findingsIn(now.release.api).flatMap(({ name, dismissed }) =>
    dismissed && stood.has(name) ? name : [],
  );
  const sections = new Map(old.documents.map(({ path, changelog }) => [path, changelog?.section]));
  const changes = [
    became("version", ({ release }) =>
      documentedIn(release).length > 1 ? releaseName(release) : leadOf(release).version,
    ),
    became("commit", ({ release }) => shortSha(release.commit)),
    became("verdict", ({ verdict }) => verdict),
    gained("arrived", idsIn(old), idsIn(now)),
    gained("dropped", old.dropped, now.dropped),
    gained("restored", now.dropped, old.dropped),
    dismissed.length > 0 && say("revised.dismissed", { names: dismissed }),
    linesChanged(null, joinNotes(old.documents), joinNotes(now.documents)),
    ...now.documents.flatMap(({ path, changelog }) =>
      changelog ? linesChanged(changelog.path, sections.get(path) ?? "", changelog.section) : [],
    ),
  ].filter((line) => line !== false);
  return changes.length > 0 ? changes : [say("revised.nothing")];
}

/** `file` is null for the notes. */
function linesChanged(file: string | null, old: string, now: string): Said | false {
  if (old === now) return false;
  const onlyIn = (a: string, b: string): number => {
    const others = new Set(b.split("\n"));
    return a.split("\n").filter((line) => line.trim() && !others.has(line)).length;
  };
  return say("revised.lines", { file, added: onlyIn(now, old), removed: onlyIn(old, now) });
}
