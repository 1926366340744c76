import { evidenceFrom } from "../../agents/evidence/grounds.ts";
import { byId } from "../../agents/writing/changes.ts";
import { checkSubmission, statementsIn } from "../../agents/writing/gate.ts";
import { readEvidence } from "../../src/history/evidence.ts";

/** The gate's problems with one entry's words. Its section and its mark are the reader's business, and are not judged. */
export function judgeOf(dir, release) {
  const changes = byId(release.changes.map((change) => ({ ...change, skipped: null, breaking: false })));
  const evidence = evidenceFrom({ dir: async () => dir, release });
  return async (entry, changelog) => {
    // A maintainer's entry is often in its own change's diff, where it would bear itself out.
    if (changelog) {
      const dossiers = await evidence.read(entry.changes);
      for (const [id, found] of await readEvidence(dir, release, entry.changes, { exclude: [changelog] }))
        Object.assign(dossiers.get(id), found);
    }
    const submission = { entries: [{ ...entry, breaking: false }], skipped: [] };
    const grounds = await evidence.groundsFor(statementsIn(submission));
    return checkSubmission(submission, { changes, due: [], sections: new Map(), mayRepeat: false, grounds });
  };
}
