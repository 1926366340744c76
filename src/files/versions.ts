import { posix } from "node:path";
import type { Said } from "../base/said.ts";
import { type CommittedFile, listFiles, readFiles } from "../base/tree.ts";
import { parseVersion } from "../history/version.ts";
import { say } from "../messages/say.ts";
import { canHoldVersion, readManifest } from "../packages/manifest.ts";
import type { PackageRelease } from "../record/packages.ts";
import { leadOf, partOf } from "../record/packages.ts";
import type { FileEdit } from "../record/proposal.ts";
import type { Release } from "../record/release.ts";
import type { RepoSettings } from "../settings/types.ts";
import { editFromContents } from "./edit.ts";
import { type Decoded, decodeLosslessly } from "./encoding.ts";
import type { Replacement } from "./types.ts";
import { dynamicVersionOf, type Place, placesIn, type Tree } from "./versions/companions.ts";
import { matchGlobs, mentionsOf } from "./versions/named.ts";
import { belongsTo, isPlaceholder, spelledFor } from "./versions/numbers.ts";
import { workspaceReplacements } from "./versions/workspace.ts";

type TextFile = CommittedFile & Decoded;

const LOCKFILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|\w+\.lock|pnpm-lock\.yaml)$/;
// .NET and Helm keep their manifests in a folder for each project or chart.
const NESTED_PROJECT = /^(?!.*(example|sample|test))(src\/)?[^/]+\/[^/]+\.((cs|fs|vb)proj|props)$/i;
const NESTED_CHART = /^(charts?|helm|deploy)\/([^/]+\/|(helm|charts)\/[^/]+\/)?Chart\.yaml$/;

/** One edit for each file, however many packages it concerns. */
export async function planVersionFiles(
  dir: string,
  release: Release,
  settings: RepoSettings,
): Promise<{ edits: FileEdit[]; warnings: Said[] }> {
  if (leadOf(release).tagged) return { edits: [], warnings: [] };
  const { tree, opened, unreadable } = await openTree(dir, release.commit);
  const replacements: Replacement[] = [];
  const warnings: Said[] = [];
  for (const bumped of release.packages) {
    const own = await placesOf(tree, partOf(release, bumped), settings);
    replacements.push(...own.places.map((place) => replacing(place, bumped.version)));
    warnings.push(...own.warnings);
  }
  const following = await workspaceReplacements(tree, release, replacements);
  replacements.push(...following.replacements);
  warnings.push(...following.warnings);
  for (const [path, problem] of unreadable) warnings.push(say("bump.unreadable", { path, problem }));
  return { edits: [...opened.values()].flatMap((file) => editOf(file, replacements)), warnings };
}

async function placesOf(
  tree: Tree<TextFile>,
  release: PackageRelease,
  settings: RepoSettings,
): Promise<{ places: Place[]; warnings: Said[] }> {
  const prefix = release.path && `${release.path}/`;
  const inPackage = tree.paths.filter((path) => path.startsWith(prefix));
  const { named, unmatched } = await matchGlobs(inPackage, settings.version.files ?? []);
  // The setting serves every package of the repository, so one package need not match all of it.
  const warnings: Said[] = prefix ? [] : unmatched.map((glob) => say("bump.no_match", { glob }));
  // The charts below a chart are its dependencies.
  const nested = inPackage.includes(`${prefix}Chart.yaml`) ? [NESTED_PROJECT] : [NESTED_PROJECT, NESTED_CHART];
  const usual = inPackage.filter((path) => {
    const relative = path.slice(prefix.length);
    return relative.includes("/")
      ? nested.some((form) => form.test(relative)) && canHoldVersion(path)
      : canHoldVersion(path) || LOCKFILE.test(path);
  });
  const places: Place[] = [];
  // A lockfile changes only with its manifest. Reading it now saves a git process then.
  for (const file of await tree.read([...new Set([...usual, ...named])])) {
    const found = LOCKFILE.test(file.path) ? [] : await placesFor(file, tree, release, named.includes(file.path));
    if (Array.isArray(found)) places.push(...found);
    else warnings.push(found);
  }
  return { places, warnings };
}

interface OpenTree {
  tree: Tree<TextFile>;
  opened: Map<string, TextFile>;
  /** What is wrong with each file that could not be parsed. */
  unreadable: Map<string, string>;
}

async function openTree(dir: string, commit: string): Promise<OpenTree> {
  const listing = await listFiles(dir, commit);
  const paths = new Set(listing.paths.filter((path) => !listing.links.has(path)));
  const opened = new Map<string, TextFile>();
  const read = async (wanted: string[]): Promise<TextFile[]> => {
    const unread = wanted.filter((path) => paths.has(path) && !opened.has(path));
    for (const file of await readFiles(dir, commit, unread))
      opened.set(file.path, { ...file, ...decodeLosslessly(file.bytes) });
    return wanted.flatMap((path) => opened.get(path) ?? []);
  };
  const unreadable = new Map<string, string>();
  const tree: Tree<TextFile> = {
    paths: [...paths],
    read,
    unreadable: (path, problem) => unreadable.set(path, problem),
  };
  return { tree, opened, unreadable };
}

/** Where one file holds the version, or a warning that says why it is left alone. */
async function placesFor(
  { path, text }: TextFile,
  tree: Tree,
  release: PackageRelease,
  named: boolean,
): Promise<Place[] | Said> {
  const manifest = await readManifest(path, text);
  const stated = [...manifest.versions, manifest.workspace?.version ?? []].flat();
  const found = placesIn(path, stated).filter(({ value }) => parseVersion(value));
  if (found.length === 0) found.push(...(await dynamicVersionOf(tree, manifest)));
  if (found.length === 0 && manifest.problem && canHoldVersion(path)) tree.unreadable(path, manifest.problem);
  const main = named || (posix.dirname(path) === (release.path || ".") && !manifest.isPrivate);
  const ours = found.filter(({ value }) => belongsTo(release, value, main));
  if (ours[0]) return ours;
  if (found[0] && main && !isPlaceholder(found[0].value)) {
    const why = say("untouched.other_version", { version: found[0].value, since: release.previous?.tag ?? null });
    return say("untouched.file", { path: found[0].path, why });
  }
  if (!named)
    return found.length === 0 && manifest.inheritsVersion
      ? say("untouched.file", { path, why: say("untouched.inherited") })
      : [];
  // In a manifest with no version of its own, a mention of ours is some dependency's.
  if (canHoldVersion(path) && !/(version(\.txt)?|\.properties)$/i.test(path)) return [];
  const mentions = release.previous?.version ? await mentionsOf(release.previous.version, path, text) : [];
  if (mentions.length > 0 || text.includes(release.version)) return placesIn(path, mentions);
  return say("bump.no_mention", { path });
}

const replacing = (place: Place, version: string): Replacement => ({
  ...place,
  text: (place.value.startsWith("v") ? "v" : "") + spelledFor(place.path, version),
});

function editOf({ path, bytes, text, encode }: TextFile, replacements: Replacement[]): FileEdit[] {
  const own = new Map(replacements.filter((each) => each.path === path).map((each) => [each.at, each]));
  let edited = text;
  for (const { at, value, text: replacement } of [...own.values()].sort((a, b) => b.at - a.at))
    edited = edited.slice(0, at) + replacement + edited.slice(at + value.length);
  return edited === text ? [] : [editFromContents(path, bytes, encode(edited))];
}
