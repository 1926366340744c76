// The changelog and the version files.

import { english, type Said } from "../base/said.ts";
import { clip, count, listSome } from "../base/text.ts";
import { type Path, type Problem, SETTINGS, type Tag, type Trouble } from "./parts.ts";

type Learned = Path & Tag;

const start = (tag: string | null): string => tag ?? "the start of this release";
const BY_HAND = "Change it by hand if it is still needed, or name its file in version.files.";

export const FILES = {
  // A file that the release commit leaves alone, and why.
  "untouched.file": ({ path, why }: Path & { why: Said }) => `${path} is left as it is: ${english(why)}.`,
  "untouched.has_section": ({ version }: { version: string }) => `it already has a section for ${version}`,
  "untouched.retired": () => "it says that it is no longer kept up",
  "untouched.pointer": () => "it lists no releases, and points elsewhere",
  "untouched.no_headings": () => "no release headings were recognised in it",
  "untouched.abandoned": ({ last, missed }: { last: string; missed: number }) =>
    `it looks abandoned, since it ends at ${last} and lacks the ${missed} releases after that. ` +
    "To take it up again, name it in the `changelog` setting. To hear no more of it, set `changelog: false`",
  "untouched.behind": ({ version }: { version: string }) =>
    `it has no section for ${version}, so it seems to be kept up no longer`,
  "untouched.taken": ({ by, tag }: { by: string; tag: string }) =>
    `it takes the section of ${by}, so ${tag} gets none. Give each package a changelog in its own folder`,
  "untouched.other_version": ({ version, since }: { version: string; since: string | null }) =>
    `its version, ${version}, does not follow from ${start(since)}`,
  "untouched.inherited": () => "its version is the workspace's",

  // Warnings about the changelog.
  "changelog.gap": ({ path, previous }: Path & { previous: string }) =>
    `${path} has no section for ${previous}. Check that it is still kept up.`,
  "changelog.held": ({
    path,
    entries,
    since,
    example,
  }: Path & { entries: number; since: string | null; example: string }) =>
    `${path}: ${count(entries, "entry stays", "entries stay")} under Unreleased, held back since ${start(since)} (${entries > 1 ? "such as " : ""}"${example}").`,
  "changelog.fragments_stay": ({ path }: Path) =>
    `The fragments are not removed, because their words did not go into ${path}.`,
  "changelog.bump_only": () => "Version bump only.",
  "changelog.updates": () => "Update dependencies",
  "changelog.update": ({ name, version }: { name: string; version: string }) => `Update \`${name}\` to ${version}`,
  "changelog.renamed": ({ path, from, to }: Path & { from: string | null; to: string }) =>
    `${path}: the unreleased section for ${from} becomes ${to}.`,

  // Warnings about version files.
  "bump.lock": ({ path }: { path: string }) =>
    `${path} is in version.files, but the package's own entry was not found there. Update it with version.command.`,
  "bump.no_match": ({ glob }: { glob: string }) => `No file matches ${glob} in version.files.`,
  "bump.unreadable": ({ path, problem }: Path & Problem) =>
    `${path} is ${problem}, so a version in it may be left as it is.`,
  "bump.no_mention": ({ path }: Path) => `${path} is named in version.files, but the previous version is not in it.`,
  "bump.forgotten": ({ tags, paths }: { tags: (string | null)[]; paths: string[] }) =>
    `The release commits of ${tags[0]} and ${tags[1]} changed ${listSome(paths, 10)}, and this one does not. If that is needed, set version.files or version.command ${SETTINGS}.`,
  "bump.clash": ({ path }: Path) => `The version step also changed ${path}; that change is left out.`,
  "bump.no_change": () => "version.command changed no file.",
  "bump.failed": ({ problem, fix }: Trouble) => `No version file is bumped. ${problem} ${fix}`,

  // Where an edit was learned, and what could not follow the new version.
  "learn.as_in": ({ tag }: Tag) => `as in ${tag}`,
  "learn.build_number": ({ path, tag, value }: Learned & { value: string }) =>
    `${tag} raised a number in ${path} to ${value}, and the next one cannot be worked out. Raise it by hand, or with version.command.`,
  "learn.marked": () => "marked for release-please",
  "learn.usual": () => "the usual place for the version",
  "learn.no_file": ({ path, tag }: Learned) =>
    `${tag} set the version in ${path}, which is gone. If the version has moved to another file, name that in version.files.`,
  "learn.no_line": ({ path, tag, line }: Learned & { line: string }) =>
    `${tag} set the version in ${path}, but its line is no longer there: ${clip(line, 80)}. ${BY_HAND}`,
  "learn.doubtful": ({ path, tag, line }: Learned & { line: string }) =>
    `A line of ${path} moved to the version with ${tag}, perhaps by chance: ${line}. It is left as it is. If it should follow, name the file in version.files.`,
  "learn.other_value": ({ path, tag, value }: Learned & { value: string }) =>
    `${tag} set the version in ${path}, but that line now holds ${value}, which does not follow from it. The line is left as it is: change it by hand if it should follow.`,
  "ranges.outgrown": ({ path, name, range, version }: { path: string; name: string; range: string; version: string }) =>
    `${path} asks for ${name} ${range}, which does not admit ${version}. Widen that range, and prepare the release again.`,
  "ranges.fetched": ({ path, name, lock }: { path: string; name: string; lock: string }) =>
    `${path} keeps its range on ${name}, because ${lock} takes ${name} from the registry. Update it once the release is published, or use a workspace: range.`,
};
