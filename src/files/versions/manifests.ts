// Where a package's manifests, and the files that `version.files` names, hold its version.

import { posix } from "node:path";
import type { Said } from "../../base/said.ts";
import { parseVersion } from "../../history/version.ts";
import { say } from "../../messages/say.ts";
import { canHoldVersion, readManifest } from "../../packages/manifest.ts";
import { findInJson } from "../../packages/parsers.ts";
import { declaredIn, dynamicVersionOf } from "../../packages/stated.ts";
import type { Bumped } from "../../record/release.ts";
import type { RepoSettings } from "../../settings/types.ts";
import { matchGlobs, mentionsOf } from "./named.ts";
import { belongsTo, isPlaceholder } from "./numbers.ts";
import type { OpenTree, Place, TextFile, Tree } from "./tree.ts";
import { placesIn } from "./tree.ts";

/** These list other packages' versions too, so the previous version is not replaced wherever it stands. */
const LOCK = /[.-](lock|locked|lockfile|resolved|sum|lock\.json|lock\.yaml|shrinkwrap\.json)$/;
const HAS_READER = /(^|\/)((Cargo|uv|yarn|bun)\.lock|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$/;
const JSR = ["jsr.json", "jsr.jsonc", "deno.json", "deno.jsonc"];
// .NET and Helm keep their manifests in a folder for each project or chart.
const NESTED_PROJECT = /^(?!.*(example|sample|test))(src\/)?[^/]+\/[^/]+\.((cs|fs|vb)proj|props)$/i;
const NESTED_CHART = /^(charts?|helm|deploy)\/([^/]+\/|(helm|charts)\/[^/]+\/)?Chart\.yaml$/;

/** `locks` are the lock files that the setting names, and that do not follow a manifest. */
export async function placesOf(
  tree: OpenTree,
  bumped: Bumped,
  settings: RepoSettings,
): Promise<{ places: Place[]; locks: TextFile[]; warnings: Said[] }> {
  const prefix = bumped.path && `${bumped.path}/`;
  const inPackage = tree.under(bumped.path);
  const { named, unmatched } = matchGlobs(inPackage, settings.version.files ?? []);
  // The setting serves every package of the repository, so one package need not match all of it.
  const warnings: Said[] = prefix ? [] : unmatched.map((glob) => say("bump.no_match", { glob }));
  // The charts below a chart are its dependencies.
  const nested = inPackage.includes(`${prefix}Chart.yaml`) ? [NESTED_PROJECT] : [NESTED_PROJECT, NESTED_CHART];
  const usual = inPackage.filter((path) => {
    const relative = path.slice(prefix.length);
    return relative.includes("/")
      ? nested.some((form) => form.test(relative)) && canHoldVersion(path)
      : canHoldVersion(path);
  });
  let places: Place[] = [];
  for (const file of await tree.read([...new Set([...usual, ...named])].filter((path) => !LOCK.test(path)))) {
    const found = await placesFor(file, tree, bumped, named.includes(file.path));
    if (Array.isArray(found)) places = places.concat(found);
    else warnings.push(found);
  }
  const isBesideManifest = (lock: string): boolean => `${bumped.path}/`.startsWith(lock.replace(/[^/]+$/, ""));
  const locks = await tree.read(
    named.filter((path) => LOCK.test(path) && !(HAS_READER.test(path) && isBesideManifest(path))),
  );
  return { places: [...places, ...(await inJsr(tree, bumped))], locks, warnings };
}

/** JSR's manifest, where it has the version that the package had. */
async function inJsr(tree: Tree, { path, previous }: Bumped): Promise<Place[]> {
  const files = await tree.read(JSR.map((name) => posix.join(path, name)));
  const found = files.map(async (file) => placesIn(file.path, [(await findInJson(file.text, "version")) ?? []].flat()));
  return (await Promise.all(found)).flat().filter(({ value }) => value === previous?.version);
}

/** Where one file holds the version, or a warning that says why it is left alone. */
async function placesFor(
  { path, text }: TextFile,
  tree: Tree,
  bumped: Bumped,
  named: boolean,
): Promise<Place[] | Said> {
  const manifest = await readManifest(path, text);
  const stated = [...manifest.versions, manifest.workspace?.version ?? []].flat();
  const found = placesIn(path, stated).filter(({ value }) => parseVersion(value));
  if (found.length === 0) found.push(...(await dynamicVersionOf(tree.read, manifest)));
  if (found.length === 0 && manifest.problem && canHoldVersion(path)) tree.unreadable(path, manifest.problem);
  const main = named || (posix.dirname(path) === (bumped.path || ".") && !manifest.isPrivate);
  const ours = found.filter(({ value }) => belongsTo(bumped, value, main));
  if (ours[0]) return ours;
  if (found[0] && main && !isPlaceholder(found[0].value)) {
    const why = say("untouched.other_version", { version: found[0].value, since: bumped.previous?.tag ?? null });
    return say("untouched.file", { path: found[0].path, why });
  }
  if (!named)
    return found.length === 0 && manifest.inheritsVersion
      ? say("untouched.file", { path, why: say("untouched.inherited") })
      : [];
  // In a manifest with no version of its own, a mention of ours is some dependency's.
  if (canHoldVersion(path) && !/(version(\.txt)?|\.properties)$/i.test(path)) return [];
  const mentions = bumped.previous?.version ? await mentionsOf(bumped.previous.version, path, text) : [];
  if (mentions.length > 0 || text.includes(bumped.version)) return placesIn(path, mentions);
  // The previous release may have been a hotfix, whose bump never came here.
  const behind = declaredIn(path, text);
  return behind && belongsTo(bumped, behind.value, true) ? placesIn(path, [behind]) : say("bump.no_mention", { path });
}
