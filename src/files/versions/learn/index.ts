// Makes the version edits that earlier releases made, in any file.
import { posix } from "node:path";
import type { Release } from "../../../record/release.ts";
import type { RepoSettings } from "../../../settings/types.ts";
import { isChangelogName } from "../../changelog/find.ts";
import type { Replacement } from "../../types.ts";
import { settledBy } from "../named.ts";
import { applyRules, type Miss } from "./apply.ts";
import { fileHistories } from "./files.ts";
import { lessonsFor } from "./lessons.ts";
import { rulesOf } from "./rules.ts";

const NEWS_FOLDER = /(^|\/)(\.changesets?|\.changes|change(s|logs?)(\.d)?|news(fragments|\.d)?|release-?notes)\//i;
// A new number on an old build would be a lie.
const BUILT = /(^|\/)(dist|node_modules)\/|\.min\.\w+$|\.map$/;
// These have readers of their own.
const ROOT_LOCKS = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "Cargo.lock", "uv.lock"];

export interface Learned {
  /** The latest lesson first. */
  found: Replacement[];
  missed: Miss[];
}

export async function learnReplacements(
  dir: string,
  release: Release,
  settings: RepoSettings,
  date: string,
): Promise<Learned> {
  const lessons = settings.version.learn === false ? [] : await lessonsFor(dir, release.packages);
  if (lessons.length === 0) return { found: [], missed: [] };
  const isSettled = await settledBy(settings.version.files ?? []);
  const news = new Set([settings.changelog, ...release.fragments.map(({ path }) => path)]);
  const isNews = (path: string): boolean =>
    news.has(path) || isChangelogName(path) || NEWS_FOLDER.test(path) || /^change_?log/i.test(posix.basename(path));
  const isWanted = (path: string): boolean =>
    !isNews(path) && !BUILT.test(path) && !ROOT_LOCKS.includes(path) && !isSettled(path);
  const results = (await fileHistories(dir, release.commit, lessons, isWanted)).flatMap((file) => {
    const rules = isWanted(file.now.path) ? rulesOf(file) : [];
    return rules.length > 0 ? applyRules(file, rules, date) : [];
  });
  return { found: results.flatMap(({ found }) => found), missed: results.flatMap(({ missed }) => missed) };
}
