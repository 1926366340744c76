import { resolve } from "node:path";
import { comparePackages } from "../api/compare.ts";
import { onlyUnseen } from "../api/package.ts";
import { comparisonFor } from "../api/query.ts";
import { english } from "../base/said.ts";
import { findEnds } from "../history/range.ts";
import { openRepository } from "../history/repository.ts";
import { say } from "../messages/say.ts";
import type { Api, ApiBreak } from "../record/api.ts";
import { readRepoSettings } from "../settings/repo.ts";
import { apiJson, apiSummary, withMembers } from "../views/api.ts";
import { paint, printable } from "./terminal.ts";

export interface ApiOptions {
  repo: string;
  from?: string;
  to?: string;
  path?: string;
  json?: boolean;
}

const ADDED_LISTED = 30;

export async function apiCommand({ repo: dir, json, ...query }: ApiOptions): Promise<void> {
  const repo = await openRepository(resolve(dir));
  const ends = await findEnds(repo, query);
  const settings = await readRepoSettings(repo.dir, ends.to.commit);
  const { api, off } =
    settings.api === false
      ? { api: null, off: [say("api.switched_off")] }
      : await comparePackages(repo.dir, await comparisonFor(repo, query, ends));
  const reasons = off.length > 0 ? off : [say("api.first_release")];
  process.exitCode = api && isBroken(api) ? 1 : 0;
  const text = json
    ? JSON.stringify(apiJson(api ?? onlyUnseen(...reasons)), null, 2)
    : api
      ? apiText(api)
      : printable(["Nothing was compared.", ...reasons.map(english)].join("\n"));
  process.stdout.write(`${text}\n`);
}

const isBroken = ({ removed, changed }: Api): boolean => removed.length + changed.length > 0;

function apiText(api: Api): string {
  const origin = ({ file, change }: ApiBreak): string => `(${file}, ${change ?? "by no change of this range"})`;
  const added = api.added.map(({ name, file }) => `${name} (${file})`);
  const sections = {
    Removed: api.removed.map((found) => `${found.name}${withMembers(found.members)} ${origin(found)}`),
    Changed: api.changed.map((found) => `${found.name} ${english(found.how)} ${origin(found)}`),
    Added:
      added.length > ADDED_LISTED
        ? [...added.slice(0, ADDED_LISTED), `and ${added.length - ADDED_LISTED} more`]
        : added,
    "Not compared": api.unseen.map(english),
  };
  const shown = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [paint(process.stdout, "bold", title), ...lines.map(printable)].join("\n  "));
  return [paint(process.stdout, isBroken(api) ? "red" : "green", `Public API: ${apiSummary(api)}`), ...shown].join(
    "\n\n",
  );
}
