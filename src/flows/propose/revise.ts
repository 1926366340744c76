import { isDeepStrictEqual } from "node:util";
import type { Revision } from "../../../agents/plan.ts";
import { gravityOf, mustBeDescribed } from "../../../agents/writing/changes.ts";
import { ReleaseError } from "../../base/errors.ts";
import { listSome } from "../../base/text.ts";
import { errorFor, say } from "../../messages/say.ts";
import { findingsIn } from "../../record/breaks.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { isSameRelease, leadOf } from "../../record/packages.ts";
import type { Proposal } from "../../record/proposal.ts";
import type { Release } from "../../record/release.ts";
import { releaseName } from "../../views/proposal.ts";
import { type Run, reply, under } from "../run.ts";
import { findChange, hasTurned, loadAsMerged, readAgain } from "./facts.ts";
import { planAgain, prepare, requireUntagged, start } from "./prepare.ts";
import type { Plan } from "./propose.ts";
import { insightFrom, withMeaning } from "./reading.ts";
import { withVersion } from "./renumber.ts";
import { earlierWords, wordsInFiles } from "./undo.ts";

/** Proposes again from where the branch is now. The writers keep the wording that was accepted. */
export async function refresh(run: Run): Promise<void> {
  const { request, proposal, state, approval } = run.before;
  if (!request) throw nothingToDo("This thread has no release to go on with.");
  if (state === "published") throw published();
  if (!proposal || proposal.withdrawal) return prepare(run, request);
  if (state === "cancelled" && run.before.publication?.tagPushed) {
    // All that is left is on GitHub, and needs a new approval. Several tags cannot be read back as one release.
    const { release, briefs } = proposal;
    if (release.packages.length > 1) return start(run, request, release, { briefs, keepTests: true, keepCommit: true });
    const { tag } = leadOf(release);
    return prepare(run, { ...request, version: tag, tags: undefined, overrides: undefined, to: `refs/tags/${tag}` });
  }
  requireUntagged(run);

  const [current, release] = await loadNow(run, request, proposal);
  const unmoved = (await isAsProposed(run, current, release, proposal)) && !(await hasTurned(run, proposal));
  const stands = ["proposed", "awaiting_merge", "nothing_to_release"].includes(state);
  // A person may want red tests, or a failed model, tried again. A push that brought nothing new should cost nothing.
  const byPerson = run.input.kind !== "webhook" && run.input.kind !== "merged";
  const settled = proposal.verdict === "ready" || proposal.verdict === "nothing-to-release";
  const rewrite = fellBack(proposal) && run.model !== null && !approval;
  if (unmoved && stands && ((settled && !rewrite) || !byPerson)) {
    if (byPerson) await reply(run, say("reply.nothing_arrived", { revision: proposal.revision }));
    return;
  }
  await start(run, current, release, { ...planAgain(proposal, release), rewrite });
}

function fellBack({ documents, readings = [], unchecked }: Proposal): boolean {
  const entries = documents.flatMap(({ notes, changelog }) => [
    ...notes.draft.entries,
    ...(changelog?.draft.entries ?? []),
  ]);
  return !!unchecked || [...readings, ...entries].some(({ fallback }) => fallback);
}

async function isAsProposed(run: Run, request: ReleaseRequest, release: Release, proposal: Proposal): Promise<boolean> {
  // A hotfix that went out meanwhile has shipped some of the changes.
  const startOf = (each: Release): unknown => leadOf(each).previous?.commit;
  const isOtherStart =
    leadOf(release).path === leadOf(proposal.release).path && startOf(release) !== startOf(proposal.release);
  if (release.commit !== proposal.release.commit || isOtherStart) return false;
  const insight = insightFrom({ api: proposal.release.api, readings: proposal.readings }, request.dismiss);
  return isSameRelease(await withMeaning(under(run, "as-proposed"), { request, release }, insight), proposal.release);
}

/** When someone else has released all that it held, the version that was asked for must not make an empty release. */
async function loadNow(run: Run, request: ReleaseRequest, proposal: Proposal): Promise<[ReleaseRequest, Release]> {
  const [current, release] = await loadAsMerged(run, request);
  if (release.changes.length > 0 || proposal.release.changes.length === 0) return [current, release];
  const open = { ...request, version: undefined, tags: undefined, overrides: undefined };
  return [open, await run.step("release-unnumbered", () => readAgain(run, open, release))];
}

/** A new revision on the same commit. Only the writers that are affected run again, and the tests do not. */
export async function revise(run: Run, revision: Revision, editedNotes?: string): Promise<void> {
  const { request: earlier, proposal } = standing(run);
  const { version, drop = [], restore = [], add = [], dismiss = [], notes, changelog } = revision;
  const [problem] = faultsIn(run, proposal, revision);
  if (problem) throw new ReleaseError("bad_revision", { problem, fix: `Revision ${proposal.revision} stands.` });

  const wordsOf = revision.undo ? earlierWords(run, proposal) : undefined;
  const base = wordsOf ?? proposal;
  const notesOnly =
    !version &&
    !changelog &&
    [...drop, ...restore, ...add, ...dismiss].length === 0 &&
    isDeepStrictEqual(wordsInFiles(base), wordsInFiles(proposal));
  if (!notesOnly) requireUntagged(run);
  const numbered = version ? withVersion(earlier, proposal.release, version) : earlier;
  const dismissed = dismiss.map((name) => findChange(proposal.release, name)?.id ?? name);
  const request = dismiss.length > 0 ? { ...numbered, dismiss: [...(earlier.dismiss ?? []), ...dismissed] } : numbered;
  const landed = run.before.publication?.landed;
  // After the merge, whatever changes a file must change it as it was merged.
  const at = landed && !notesOnly ? { ...proposal.release, commit: landed } : proposal.release;
  const keepReadings = request === earlier && at === proposal.release;
  const release = keepReadings ? at : await run.step("release", () => readAgain(run, request, at));
  const idsOf = (names: string[]): string[] => names.flatMap((name) => findChange(release, name)?.id ?? []);
  const plan: Plan = {
    briefs: proposal.briefs,
    instructions: { notes, changelog },
    dropped: [...new Set([...base.dropped, ...idsOf(drop)])].filter((id) => !idsOf(restore).includes(id)),
    added: [...new Set([...base.added, ...idsOf(add)])],
    editedNotes,
    wordsOf,
    keepReadings,
    keepTests: !proposal.release.nothingToRelease && release.commit === proposal.release.commit,
    keepCommit: notesOnly && landed !== undefined,
  };
  await start(run, request, release, plan);
}

/** For the main agent's gate. Call it inside a step. */
export async function checkRevision(run: Run, revision: Revision): Promise<string[]> {
  const { request, proposal } = standing(run);
  if (asksFor(revision).length === 0) return ["The revision changes nothing."];
  const { version } = revision;
  if (version) await readAgain(run, withVersion(request, proposal.release, version), proposal.release);
  return faultsIn(run, proposal, revision);
}

const asksFor = ({ version, notes, changelog, drop, restore, add, dismiss, undo }: Revision): unknown[] =>
  [version, notes, changelog, drop?.length, restore?.length, add?.length, dismiss?.length, undo].filter(Boolean);

function faultsIn(run: Run, proposal: Proposal, revision: Revision): string[] {
  const { release, documents } = proposal;
  const { version, undo, drop = [], restore = [], add = [], dismiss = [] } = revision;
  if (undo && asksFor(revision).length > 1) return ["`undo` goes with nothing else."];
  if (undo && !earlierWords(run, proposal)) return ["No earlier revision has other words to return to."];
  if (version && leadOf(release).tagged)
    return [`${releaseName(release)} is already tagged, so its version cannot change.`];
  const suggested = documents.flatMap(({ changelog }) => changelog?.suggested ?? []).flatMap(({ changes }) => changes);
  const ofChanges = [...drop, ...restore, ...add].flatMap((name) => {
    const change = findChange(release, name);
    if (!change) return `${name} is not in this release.`;
    if (add.includes(name) && !suggested.includes(change.id))
      return `No line is suggested for ${name}: the changelog has it already, or it is left out.`;
    return mustBeDescribed(change) && drop.includes(name)
      ? `${name} ${gravityOf(change)}, so users must read about it.`
      : [];
  });
  return [...ofChanges, ...dismiss.flatMap((name) => dismissalFault(proposal, name) ?? [])];
}

function dismissalFault({ release, readings = [] }: Proposal, name: string): string | null {
  const findings = findingsIn(release.api);
  const id = findChange(release, name)?.id;
  const isRead = readings.some(({ change, by, breaking }) => change === id && by === "model" && breaking);
  if (isRead || findings.some((found) => found.name === name || found.change === id)) return null;
  if (id) return `Slipway has found no break in ${name}. One that its author has marked cannot be dismissed.`;
  const names = listSome([...new Set(findings.map((found) => `\`${found.name}\``))], 10);
  return `No API finding is named \`${name}\`. ${names ? `There are ${names}.` : "This release has none."}`;
}

export function standing({ before }: Run): { request: ReleaseRequest; proposal: Proposal } {
  const { proposedFor: request, proposal, state } = before;
  if (state === "published") throw published();
  if (!request || !proposal) throw nothingToDo("This thread has no proposal to revise.");
  if (proposal.withdrawal) throw errorFor("error.only_reason", { tag: releaseName(proposal.release) });
  return { request, proposal };
}

export const nothingToDo = (problem: string): ReleaseError =>
  new ReleaseError("no_proposal", { problem, fix: "Say `prepare` to start one." });

const published = (): ReleaseError =>
  new ReleaseError("already_published", {
    problem: "This release is published.",
    fix: "Say `prepare` for the next one.",
  });
