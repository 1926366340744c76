import { resolve } from "node:path";
import { comparePackages } from "../api/compare.ts";
import { onlyUnseen } from "../api/package.ts";
import { comparisonFor } from "../api/query.ts";
import { english, type Said } from "../base/said.ts";
import { listSome } from "../base/text.ts";
import { findEnds } from "../history/range.ts";
import { openRepository } from "../history/repository.ts";
import { say } from "../messages/say.ts";
import type { Api, ApiBreak } from "../record/api.ts";
import { readRepoSettings } from "../settings/repo.ts";
import { apiJson, apiSummary, withMembers } from "../views/api.ts";
import { jsonText, paint, printable } from "./terminal.ts";

export interface ApiOptions {
  repo: string;
  from?: string;
  to?: string;
  path?: string;
  json?: boolean;
}

const ADDED_LISTED = 30;
const STARTS_LISTED = 3;

export async function apiCommand({ repo: dir, json, ...query }: ApiOptions): Promise<void> {
  const repo = await openRepository(resolve(dir));
  const ends = await findEnds(repo, query);
  if ((await readRepoSettings(repo.dir, ends.to.commit)).api === false) {
    process.stderr.write(`${nothingCompared([say("api.switched_off")])}\n`);
    if (json) print("null");
    return;
  }
  const comparison = await comparisonFor(repo, query, ends);
  const { api, off } = await comparePackages(repo.dir, comparison);
  const reasons = off.length > 0 ? off : [say("api.first_release")];
  process.exitCode = api && isBroken(api) ? 1 : 0;
  if (json) print(jsonText(apiJson(api ?? onlyUnseen(...reasons))));
  else print(api ? apiText(api, comparison.since) : nothingCompared(reasons));
}

const print = (text: string): boolean => process.stdout.write(`${text}\n`);

const nothingCompared = (reasons: Said[]): string =>
  printable(["Nothing was compared.", ...reasons.map(english)].join("\n"));

const isBroken = ({ removed, changed }: Api): boolean => removed.length + changed.length > 0;

function apiText(api: Api, since: string[]): string {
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
  const headline = printable(`Public API since ${listSome(since, STARTS_LISTED)}: ${apiSummary(api)}`);
  return [paint(process.stdout, isBroken(api) ? "red" : "green", headline), ...shown].join("\n\n");
}
