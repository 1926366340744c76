import { z } from "zod";
import { ReleaseError } from "../../src/base/errors.ts";
import { readDiff, readMessages } from "../../src/history/evidence.ts";
import { tool } from "../../src/model/tool.ts";
import type { Tool } from "../../src/model/types.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Change } from "../../src/record/release.ts";
import { findingsOf, heading, readable, type Sources } from "./dossier.ts";
import { fileTools } from "./file-tools.ts";

const id = z.string().describe("A change's id, such as #12 or 3f2a9c1.");

export const readChange = ({ dir, release }: Sources): Tool =>
  tool({
    name: "read_change",
    description:
      "Reads a change's whole pull request description, commit messages and API findings. Use it when what you were shown ends in … before the part you need, or you were shown only a title. Do not use it for a change that is already clear.",
    schema: z.object({ id }),
    async run({ id }) {
      const change = find(release, id);
      const messages = await readMessages(await dir(), release, [id]);
      const findings = findingsOf(release, id).map((finding) => `Public API: ${finding}`);
      return [heading(change), ...findings, readable(messages.get(id) ?? "", change.title)].join("\n");
    },
  });

export const readChangeDiff = ({ dir, release }: Sources): Tool =>
  tool({
    name: "read_diff",
    description:
      "Reads a change's diff, or the part under one path. Use it when the messages do not say what users will notice, or for the exact name of an option. Do not use it to confirm a clear message. Only the lines marked + or - count as evidence.",
    schema: z.object({ id, path: z.string().optional().describe("A file or folder, from the repository's root.") }),
    run: async ({ id, path }) => readDiff(await dir(), find(release, id), path),
  });

/** For whoever must find out what a change does: its words, its diff, and any file at either end of the range. */
export function evidenceTools(sources: Sources): Tool[] {
  const { commit, previous } = sources.release;
  const files = fileTools(sources.dir, { head: commit, base: previous?.commit ?? commit });
  return [readChange(sources), readChangeDiff(sources), ...files];
}

function find({ changes }: PackageRelease, id: string): Change {
  const change = changes.find((candidate) => candidate.id === id);
  if (change) return change;
  throw new ReleaseError("unknown_change", {
    problem: `${id} is not in this release.`,
    fix: "Give an id exactly as it was shown, with its #.",
  });
}
