// What the comparison of public APIs says. The rules at the top of en.ts hold here too.
import { clip, count, listSome } from "../base/text.ts";

type Path = { path: string };
export type Names = { names: string[] };
/** A package's folder; empty for the repository's root. */
type Folder = { folder: string };

const subject = ({ folder }: Folder): string => (folder ? `The package in ${folder}` : "This package");
export const code = ({ names }: Names): string =>
  listSome(
    names.map((name) => `\`${name}\``),
    5,
  );

export const API = {
  // Why there is no API.
  "api.switched_off": () => "The repository's settings have `api: false`.",
  "api.private": (args: Folder) => `${subject(args)} is private, so it has no public API.`,
  "api.application": (args: Folder) => `${subject(args)} is an application, so it has no public API.`,
  "api.cargo_workspace": ({ folder }: Folder) =>
    `${folder ? `${folder}/` : ""}Cargo.toml is a workspace with no crate of its own, so only its members have an API.`,
  "api.unsupported": ({ folder }: Folder) =>
    `There is no TypeScript, JavaScript, Python, Go or Rust package ${folder ? `in ${folder}` : "at the root"}.`,
  "api.first_release": () => "There is no earlier release to compare with.",
  "api.new_package": (args: Folder) => `${subject(args)} had no public API in its folder at the earlier release.`,

  // What could not be seen.
  "api.no_entry": (args: Folder) => `${subject(args)} has no entry point whose source could be found.`,
  "api.lost_entry": ({ path, names }: Path & Names) => `No source was found for ${code({ names })} in ${path}.`,
  "api.empty": (args: Folder) => `${subject(args)} shows no public names, so it could not be compared.`,
  "api.failed": (args: Folder & { problem: string }) =>
    `${subject(args)} could not be compared: ${clip(args.problem, 200)}`,
  "api.unparsed": ({ path }: Path) => `${path} could not be parsed in full.`,
  "api.too_large": ({ path }: Path) => `${path} is too large to parse.`,
  "api.dynamic": ({ path }: Path) => `${path} makes names at run time, which cannot be seen.`,
  "api.computed": ({ entry }: { entry: string }) => `${entry} makes its exports at run time, so some cannot be seen.`,
  "api.macros": ({ path }: Path) => `${path} makes names with macros, which cannot be seen.`,
  "api.outside": ({ path, names }: Path & Names) =>
    `${path} re-exports ${code({ names })}, whose names cannot be seen.`,
  "api.doubtful": (args: Names) => `${code(args)} can no longer be seen, but may come from code that was not read.`,
  "api.more_unseen": ({ more }: { more: number }) => `${count(more, "more thing")} could not be seen.`,

  // How a function's parameters have changed.
  "api.parameters": ({ required, removed, unplaced }: Record<"required" | "removed" | "unplaced", string[]>) =>
    [
      required.length > 0 && `requires ${code({ names: required })}`,
      removed.length > 0 && `no longer takes ${code({ names: removed })}`,
      unplaced.length > 0 && `takes ${code({ names: unplaced })} only by name`,
    ]
      .filter(Boolean)
      .join(", and "),
};
