import { listSome } from "../base/text.ts";

export const PLAN = {
  "skip.no_changeset": () => "has no changeset",
  "skip.other_package": () => "concerns another package",
  "version.changeset": ({ bump, path, pre }: { bump: string; path: string; pre: string | null }) =>
    `A ${bump} release, as ${path} says${pre ? `, in pre mode "${pre}"` : ""}.`,
  "version.dependent": ({ name, version }: { name: string; version: string }) =>
    `It must now require ${name} ${version}.`,
  "version.shared": ({ name }: { name: string | null }) => `It keeps step with ${name ?? "the other packages"}.`,
  "version.follows": () => "A package that it depends on is released.",
  "version.pre_exit": () => "It ends the prereleases, as .changeset/pre.json says.",
  "version.stated": () => "Its manifest already states this version.",
  "history.no_changesets": () =>
    "No changeset asks for a release. Add one with `changeset add`, or name a version to release without one.",
  "history.never_released": ({ names }: { names: string[] }) =>
    `Left out for having no tag yet: ${listSome(names, 8)}. To release one for the first time, name its tag.`,
  "history.broken_member": ({ path, problem }: { path: string; problem: string | null }) =>
    `${path} is ${problem}, so its package is left out. Mend the file to release it.`,
};
