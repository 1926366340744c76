// Makes the version edits that earlier releases made, in any file.
import { say } from "../../../messages/say.ts";
import type { Release } from "../../../record/release.ts";
import type { RepoSettings } from "../../../settings/types.ts";
import { isChangelogName } from "../../changelog/find.ts";
import { settledBy } from "../named.ts";
import type { OpenTree } from "../tree.ts";
import { usualReplacements } from "../usual.ts";
import { applyRules, type Learned } from "./apply.ts";
import { buildNumbers } from "./builds.ts";
import { type FileHistory, fileHistories } from "./files.ts";
import { type Lesson, lessonsFor } from "./lessons.ts";
import { libtoolVersions } from "./libtool.ts";
import { inWorkspace, isPin, pinsBeside } from "./pins.ts";
import { rulesOf } from "./rules.ts";

const NEWS =
  /(^|\/)(change_?log[^/]*$|(\.changesets?|\.?changes|change(s|logs?)(\.d)?|news(fragments|\.d)?|release-?notes)\/)/i;
// A new number on an old build or checksum would be a lie.
const BUILT = /(^|\/)(dist|node_modules)\/|\.min\.\w+$|\.map$|(^|\/)go\.sum$/;
const MOST_WRITTEN_PAGES = 20;
// These have readers of their own.
const ROOT_LOCKS = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "Cargo.lock",
  "uv.lock",
];

export async function learnReplacements(
  dir: string,
  tree: OpenTree,
  release: Release,
  settings: RepoSettings,
  date: string,
): Promise<Learned> {
  const lessons = settings.version.learn === false ? [] : await lessonsFor(dir, release.packages);
  if (lessons.length === 0) return { found: [], missed: [] };
  const isWanted = await worthLearning(tree, release, settings, lessons);
  const [histories, usual] = await Promise.all([
    fileHistories(dir, release.commit, lessons, isWanted),
    usualReplacements(tree, release.packages),
  ]);
  const files = withoutGeneratedSite(histories).filter(({ now }) => isWanted(now.path));
  const taught = files.map((file) => ({ file, rules: rulesOf(file) }));
  const pins = taught.flatMap(({ file, rules }) =>
    rules.flatMap((rule) => (isPin(file, rule) && !rule.isDoubtful ? { file, rule } : [])),
  );
  const members = await inWorkspace(
    tree,
    pins.map(({ file }) => file.now.path),
  );
  const results = taught.flatMap(({ file, rules }) => {
    const isRange = members.has(file.now.path) && file.lesson.pupil.folder !== null;
    const kept = rules.filter((rule) => !(isRange && isPin(file, rule)));
    return kept.length > 0 ? applyRules(file, kept, date) : [];
  });
  const examples = pins
    .filter(({ file }) => !members.has(file.now.path))
    .map((pin) => ({ ...pin, why: say("learn.as_in", { tag: pin.file.lesson.tag.name }) }));
  const unlearned = [...(await pinsBeside(tree, release.packages, examples)), ...usual].filter(({ path }) =>
    isWanted(path),
  );
  // These come last, since a number that spells the version also goes up by one with each patch.
  const counters = [await buildNumbers(dir, release.commit, files), ...files.map(libtoolVersions)];
  return {
    found: [...results.flatMap(({ found }) => found), ...unlearned, ...counters.flatMap(({ found }) => found)],
    missed: [...results, ...counters].flatMap(({ missed }) => missed),
  };
}

async function worthLearning(
  tree: OpenTree,
  { fragments }: Release,
  settings: RepoSettings,
  lessons: Lesson[],
): Promise<(path: string) => boolean> {
  const isSettled = settledBy(settings.version.files ?? []);
  // Where packages are not all released each time, the readers know all that these hold, and there may be a thousand.
  const isApart = lessons.every(({ pupil }) => pupil.folder !== null) || tree.paths.includes("lerna.json");
  const manifests = await inWorkspace(tree, isApart ? tree.paths.filter((path) => path.endsWith("/package.json")) : []);
  const excluded = new Set([...ROOT_LOCKS, ...manifests, settings.changelog, ...fragments.map(({ path }) => path)]);
  return (path) =>
    !excluded.has(path) && !NEWS.test(path) && !isChangelogName(path) && !BUILT.test(path) && !isSettled(path);
}

function withoutGeneratedSite(files: FileHistory[]): FileHistory[] {
  const pages = new Set(files.map(({ path }) => path).filter((path) => path.endsWith(".html")));
  return pages.size > MOST_WRITTEN_PAGES ? files.filter(({ path }) => !pages.has(path)) : files;
}
