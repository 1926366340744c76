import { addTo } from "../base/groups.ts";
import type { Said } from "../base/said.ts";
import { pathIn } from "../base/said.ts";
import { metadataAfter } from "../history/form.ts";
import { say, says } from "../messages/say.ts";
import { leadOf } from "../record/packages.ts";
import type { FileEdit } from "../record/proposal.ts";
import type { Bumped, Release } from "../record/release.ts";
import type { RepoSettings } from "../settings/types.ts";
import { editFromContents } from "./edit.ts";
import type { Replacement } from "./types.ts";
import type { Miss } from "./versions/learn/apply.ts";
import { learnReplacements } from "./versions/learn/index.ts";
import { placesOf } from "./versions/manifests.ts";
import { withSuffix } from "./versions/msbuild.ts";
import { spelledFor } from "./versions/numbers.ts";
import { releasePleaseReplacements } from "./versions/release-please.ts";
import type { OpenTree, Place, TextFile } from "./versions/tree.ts";
import { openTree } from "./versions/tree.ts";
import { lockedIn } from "./versions/usual.ts";
import { upwards } from "./versions/workspace/bumping.ts";
import { workspaceReplacements } from "./versions/workspace.ts";

/** One edit for each file, however many packages it concerns. `date` is the release's, as YYYY-MM-DD. */
export async function planVersionFiles(
  dir: string,
  release: Release,
  settings: RepoSettings,
  date: string,
): Promise<{ edits: FileEdit[]; warnings: Said[] }> {
  if (leadOf(release).tagged) return { edits: [], warnings: [] };
  const tree = await openTree(dir, release.commit);
  const [own, marked, learned] = await Promise.all([
    Promise.all(release.packages.map(async (bumped) => ({ bumped, ...(await placesOf(tree, bumped, settings)) }))),
    releasePleaseReplacements(dir, tree, release, date),
    learnReplacements(dir, tree, release, settings, date),
  ]);
  const stated = (await Promise.all(own.map((each) => statedBy(tree, each.bumped, each.places, each.locks)))).flat();
  // What a parser found is surer than what was learned, so it comes first.
  const direct = [...stated, ...marked, ...learned.found];
  const following = await workspaceReplacements(dir, tree, release, direct);
  const byPath = new Map<string, Replacement[]>();
  for (const each of [...direct, ...following.replacements]) addTo(byPath, each.path, each);
  const files = await tree.read([...byPath.keys()]);

  const taught = new Set<unknown>(learned.found.map(({ path }) => path));
  const isBumpedAnyway = (path: string): boolean =>
    taught.has(path) || (path.endsWith("/Cargo.toml") && upwards(path, "Cargo.toml").some((root) => byPath.has(root)));
  const warnings = [
    ...own
      .flatMap((each) => each.warnings)
      .filter((said) => !says(said, "untouched.file") || !isBumpedAnyway(String(pathIn(said)))),
    ...following.warnings,
    ...own.flatMap(({ locks }) => locks.flatMap(({ path }) => (byPath.has(path) ? [] : say("bump.lock", { path })))),
    ...[...tree.problems].map(([path, problem]) => say("bump.unreadable", { path, problem })),
  ];
  return {
    edits: files.flatMap((file) => editOf(file, withoutOverlaps(byPath.get(file.path) ?? []))),
    warnings: [...warnings, ...stillMissed(learned.missed, byPath, new Set(warnings.map(pathIn)))],
  };
}

async function statedBy(tree: OpenTree, bumped: Bumped, places: Place[], locks: TextFile[]): Promise<Replacement[]> {
  const files = new Map((await tree.read(places.map(({ path }) => path))).map((file) => [file.path, file]));
  const stated = places.flatMap((place) => {
    const [file, replacement] = [files.get(place.path), replacing(place, bumped.version)];
    return file ? withSuffix(file, replacement, bumped) : replacement;
  });
  return [...stated, ...locks.flatMap((file) => lockedIn(file, bumped.version))];
}

/** Build metadata that only the file has, such as the version of a bundled library, stays there. */
function replacing(place: Place, version: string): Replacement {
  const metadata = version.includes("+") ? "" : metadataAfter(place.value);
  // .NET's four numbers, where the tags have three.
  const fourth = /^(\d+\.){3}0$/.test(place.value) && /^\d+\.\d+\.\d+$/.test(version) ? ".0" : "";
  return {
    ...place,
    text: (place.value.startsWith("v") ? "v" : "") + spelledFor(place.path, version) + fourth + metadata,
  };
}

/** In the file's order. Of two that overlap, the one that was given first stays. */
function withoutOverlaps(replacements: Replacement[]): Replacement[] {
  const taken = new Set<number>();
  const kept = replacements.filter(({ at, value }) => {
    const span = Array.from({ length: value.length || 1 }, (_, index) => at + index);
    if (span.some((offset) => taken.has(offset))) return false;
    for (const offset of span) taken.add(offset);
    return true;
  });
  return kept.sort((a, b) => a.at - b.at);
}

/** One warning for each file, unless a reader has dealt with the place or has warned of the file itself. */
function stillMissed(missed: Miss[], byPath: Map<string, Replacement[]>, warned: Set<unknown>): Said[] {
  const isCovered = ({ path, at }: Miss): boolean =>
    (byPath.get(path) ?? []).some((each) =>
      at === undefined ? !each.why : each.at <= at && at < each.at + each.value.length,
    );
  const open = missed.filter((miss) => !warned.has(miss.path) && !isCovered(miss));
  return [...new Map(open.map(({ path, warning }) => [path, warning])).values()];
}

function editOf({ path, bytes, text, encode }: TextFile, replacements: Replacement[]): FileEdit[] {
  let [edited, done] = ["", 0];
  for (const each of replacements) {
    edited += text.slice(done, each.at) + each.text;
    done = each.at + each.value.length;
  }
  edited += text.slice(done);
  if (edited === text) return [];
  const why = replacements.find((each) => each.why && each.text !== each.value)?.why;
  return [{ ...editFromContents(path, bytes, encode(edited)), ...(why && { why }) }];
}
