// Why a change is left out, why the version is this one, and what is odd in a history.

import { english, type Said } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";
import type { Changes, Names, Path, Problem, Tag } from "./parts.ts";

export const HISTORY = {
  // Why users need not read about a change.
  "skip.documentation": () => "documentation",
  "skip.tests": () => "tests",
  "skip.CI": () => "CI",
  "skip.build": () => "build",
  "skip.refactoring": () => "refactoring",
  "skip.chore": () => "chore",
  "skip.release": () => "release preparation",
  "skip.fixup": () => "a correction of another commit",
  "skip.style": () => "code style",
  "skip.dependencies": () => "dependency update",
  "skip.tooling": () => "project tooling",
  "skip.bot": () => "made by a bot",
  "skip.label": ({ label }: { label: string }) => `labelled ${label}`,
  "skip.marker": ({ marker }: { marker: string }) => `marked ${marker}`,
  "skip.by_settings": () => "left out by changes.exclude",
  "skip.excluded": () => "excluded by .github/release.yml",
  "skip.merge": () => "only merges other changes",
  "skip.no_entry": () => "has no changelog entry, unlike the changes around it",
  "skip.reverted": ({ change }: { change: string }) => `reverted by ${change}`,
  "skip.reverts": ({ change }: { change: string }) => `reverts ${change}, which was never released`,
  "skip.shipped": ({ release }: { release: string }) => `already released in ${release}`,
  "skip.unlisted_fragment": () => "its fragment is not for the changelog",
  "skip.no_changeset": () => "has no changeset",
  "skip.other_package": () => "concerns another package",
  "skip.dropped": () => "left out on request",
  "skip.in_notes": ({ why }: { why: Said }) => `not in the notes: ${english(why)}`,
  "skip.in_changelog": ({ why }: { why: Said }) => `not in the CHANGELOG: ${english(why)}`,

  // Why this version.
  "version.tagged": ({ tag }: Tag) => `${tag} is already tagged at this commit.`,
  "version.asked": ({ asked }: { asked: string }) => `The request was for ${asked}.`,
  "version.footer": ({ change, version }: { change: string; version: string }) =>
    `${change} has the footer Release-As: ${version}.`,
  "version.branch_stage": ({ branch, stage }: { branch: string; stage: string }) =>
    `The branch ${branch} makes ${stage} prereleases.`,
  "version.branch_stable": ({ branch }: { branch: string }) => `The branch ${branch} makes stable releases.`,
  "history.stale_footer": ({ change, version }: { change: string; version: string }) =>
    `The footer Release-As: ${version} of ${change} is ignored, since that version is taken or lower than the last.`,
  "version.first": () => "This is the first release.",
  "version.first_stated": () => "This is the first release, and its manifest states this version.",
  "version.prerelease": ({ previous }: { previous: string }) => `It continues the prereleases after ${previous}.`,
  "version.calendar": () => "Versions here follow the calendar.",
  "version.maintained": ({ bump, previous }: { bump: string; previous: string }) =>
    `A ${bump} release, because this branch maintains ${previous}.`,
  "version.bumped": ({ bump, previous, cause }: { bump: string; previous: string; cause: Said }) =>
    `A ${bump} release after ${previous}, because ${english(cause)}.`,
  "version.changeset": ({ bump, path, pre }: { bump: string; path: string; pre: string | null }) =>
    `A ${bump} release, as ${path} says${pre ? `, in pre mode "${pre}"` : ""}.`,
  "version.dependent": ({ name, version }: { name: string; version: string }) =>
    `It must now require ${name} ${version}.`,
  "version.shared": ({ name }: { name: string | null }) => `It keeps step with ${name ?? "the other packages"}.`,
  "version.follows": () => "A package that it depends on is released.",
  "version.pre_exit": () => "It ends the prereleases, as .changeset/pre.json says.",
  "version.stated": () => "Its manifest already states this version.",
  "cause.none": () => "no change concerns users",
  "cause.patch": () => "nothing is added, removed or broken",
  "cause.api": ({ names }: Names) =>
    `the public API changed: ${names.slice(0, 3).join(", ")}${names[3] ? " and more" : ""}`,
  "cause.breaking": ({ change, others, early }: { change: string; others: number; early: boolean }) =>
    `of the breaking change ${change}${others ? ` and ${count(others, "other")}` : ""}${early ? ", before 1.0" : ""}`,
  "cause.category": ({ change, others, category }: { change: string; others: number; category: string }) =>
    `of the change under ${category} ${change}${others ? ` and ${count(others, "other")}` : ""}`,

  // Warnings from the history.
  "history.no_pulls": ({ problem }: Problem) =>
    `Pull requests could not be read, so titles and categories come from commits alone. ${problem}`,
  "history.config_ignored": ({ why }: { why: Said }) =>
    `.github/release.yml was ignored: ${english(why)}. Mend the file to use it.`,
  "history.config_empty": () => "it has no `changelog` section",
  "history.hidden_break": ({ version, previous, changes }: Changes & { version: string; previous: string | null }) =>
    `${version} looks compatible with ${previous}, but it has breaking changes: ${changes.join(", ")}.`,
  "history.go_major": ({ path, module, wanted, version }: Record<"path" | "module" | "wanted" | "version", string>) =>
    `Go cannot fetch ${version} while ${path} names the module ${module}. Change that and its imports to ${wanted} first, or keep the major version.`,
  "history.go_moved": ({
    path,
    module,
    major,
    version,
  }: Record<"path" | "module" | "version", string> & { major: number }) =>
    `Go cannot fetch ${version} while ${path} names the module ${module}. Ask for ${major}.0.0.`,
  "history.other_form": ({ version, usual }: Record<"version" | "usual", string>) =>
    `${version} is not written as the earlier versions are. To keep their form, ask for ${usual}.`,
  "history.apart": ({ path }: Path) =>
    `${path} has its own manifest and tags, so its changes are left out. Name it to release it.`,
  "history.no_commits": () => "There are no commits in this release's range.",
  "news.unknown_type": ({ path, types }: { path: string; types: string[] }) =>
    `${path} was left out, since its name has no known type. Rename it to ISSUE.TYPE, with one of ${types.join(", ")}.`,
  "history.no_changesets": () =>
    "No changeset asks for a release. Add one with `changeset add`, or name a version to release without one.",
  "history.never_released": ({ names }: { names: string[] }) =>
    `Left out for having no tag yet: ${listSome(names, 8)}. To release one for the first time, name its tag.`,
  "history.broken_member": ({ path, problem }: { path: string; problem: string | null }) =>
    `${path} is ${problem}, so its package is left out. Mend the file to release it.`,
  "history.foreign_tags": ({ tag }: Tag) =>
    `Tags such as ${tag} were not counted as releases. If they are a package's, name it with --path; if not, start from one with --from.`,
};
