// Whether a project keeps changesets or news fragments, and which ones a pull request brings.

import { posix } from "node:path";
import { failureOf } from "../../base/errors.ts";
import { listFiles, readFiles } from "../../base/tree.ts";
import { CONFIG } from "../../history/changesets/config.ts";
import { readChangesets } from "../../history/changesets/read.ts";
import { isUsualPlace, provenFragments, suspectsIn } from "../../history/news/folders.ts";
import { readFragment } from "../../history/news/read.ts";
import { type NewsSettings, type NewsType, readNewsSettings } from "../../history/news/settings.ts";
import type { Fragment } from "../../record/release.ts";

export interface Fragments {
  tool: Fragment["tool"];
  /** Where one belongs, and the types that it may have. */
  folder: string;
  types: NewsType[];
  /** The pull request's own. */
  own: Omit<Fragment, "commit" | "change">[];
  /** Why one of those cannot be read. */
  problem?: string;
}

interface Pull {
  trusted: string;
  head: string;
  /** The files that it adds or edits. */
  written: string[];
  /** The folders of the packages that it touches. */
  folders: string[];
}

/** Null when the base branch keeps none. */
export async function findFragments(dir: string, pull: Pull): Promise<Fragments | null> {
  const { paths } = await listFiles(dir, pull.trusted);
  if (paths.includes(CONFIG)) {
    const place = { tool: "changesets" as const, folder: posix.dirname(CONFIG), types: [] };
    const added = pull.written.filter((path) => path.endsWith(".md"));
    return withOwn(place, async () => {
      const found = await readChangesets(dir, pull.head, [...added, "package.json"]);
      return (found?.waiting ?? []).map((each) => ({ ...each, tool: place.tool, kind: null, issues: [] }));
    });
  }
  for (const base of new Set([...pull.folders, ""])) {
    const settings = await readNewsSettings(dir, pull.trusted, base);
    const folders = settings?.sections.map(({ folder }) => folder) ?? (await provenFolders(dir, pull.trusted, base));
    if (folders[0] === undefined) continue;
    const place = { tool: "news" as const, folder: folders[0], types: settings?.types ?? [] };
    return withOwn(place, () => readOwnNews(dir, pull, folders, settings));
  }
  return null;
}

const withOwn = (place: Omit<Fragments, "own">, read: () => Promise<Fragments["own"]>): Promise<Fragments> =>
  read().then(
    (own) => ({ ...place, own }),
    (error: unknown) => ({ ...place, own: [], problem: failureOf(error).problem }),
  );

/** The folders that no settings name, but from which releases have taken their words. */
async function provenFolders(dir: string, commit: string, base: string): Promise<string[]> {
  const usual = [...suspectsIn(await listFiles(dir, commit))].filter(([folder]) => isUsualPlace(folder, base));
  const proven = await Promise.all(usual.map(([, paths]) => provenFragments(dir, commit, paths)));
  return usual.flatMap(([folder], at) => (proven[at]?.length ? folder : []));
}

async function readOwnNews(
  dir: string,
  { head, written }: Pull,
  folders: string[],
  settings: NewsSettings | null,
): Promise<Fragments["own"]> {
  const paths = written.filter((path) => folders.includes(posix.dirname(path)) && path !== settings?.changelog);
  const read = await Promise.all((await readFiles(dir, head, paths)).map((file) => readFragment(file, settings)));
  return read.flatMap((each) => (each ? { ...each, tool: "news" as const, bumps: {} } : []));
}
