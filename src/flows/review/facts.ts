import { persist } from "../../engine/persist.ts";
import type { PullDetails } from "../../github/pulls.ts";
import { classify } from "../../history/classify.ts";
import { describedBy } from "../../history/news/meaning.ts";
import { changedPaths, type Ends } from "../../history/pull-diff.ts";
import type { Api } from "../../record/api.ts";
import type { Change, Fragment } from "../../record/release.ts";
import type { Check } from "../../testing/types.ts";
import type { Run } from "../run.ts";
import { comparePull, foldersTouched } from "./api.ts";
import { type Base, readBase, readingFor } from "./base.ts";
import { readFailing } from "./checks.ts";
import { type Fragments, findFragments } from "./fragments.ts";
import { dirWith, placeOf } from "./pull.ts";

/** All that code knows of a pull request. */
export interface PullFacts {
  repo: string;
  pull: PullDetails;
  ends: Ends;
  trusted: string;
  previous: Base["previous"];
  /** As rules read it. */
  change: Change;
  failing: Check[];
  /** Null when it was not compared. */
  api: Api | null;
  kept: Fragments | null;
  fragments: Fragment[];
  /** What could not be read. */
  unread: string[];
  /** For use inside a step. */
  dir(): Promise<string>;
}

export async function gatherPullFacts(run: Run, repo: string, pull: PullDetails): Promise<PullFacts> {
  let fetched: string | undefined;
  const dir = async (): Promise<string> => (fetched ??= await dirWith(run, repo, pull));
  const { ends, trusted } = await persist(run, "place", null, async () => placeOf(await dir(), pull));
  const { paths, written, folders } = await run.step("files", async () => {
    const paths = await changedPaths(await dir(), ends);
    const folders = await foldersTouched(await dir(), trusted, paths);
    return { paths, folders, written: await changedPaths(await dir(), ends, "AM") };
  });

  const { read, unread } = readingFor(run);
  const failing = (await read("checks", () => readFailing(run.world.repository(repo), pull.head))) ?? [];
  const { previous, stated, choices } = (await read("base", async () => readBase(await dir(), trusted, pull))) ?? {};
  const api = await read("API", async () => comparePull(await dir(), { ends, trusted, folders, previous }));
  const kept = await read("fragments", async () => findFragments(await dir(), { ...ends, trusted, written, folders }));

  const id = `#${pull.number}`;
  const fragments = (kept?.own ?? []).map((fragment) => ({ ...fragment, commit: null, change: id }));
  const titled: Change = {
    ...classify({ ...pull, paths, stated, choices }),
    id,
    pr: pull.number,
    commits: [],
    authors: [],
  };
  const [change = titled] =
    kept?.tool === "news"
      ? await run.step("as-stated", async () => describedBy(await dir(), fragments, kept.types, [titled]))
      : [];
  const found = { api: api ?? null, kept: kept ?? null };
  return { repo, pull, ends, trusted, previous, change, failing, ...found, fragments, unread, dir };
}
