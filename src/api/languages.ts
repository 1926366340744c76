import type { Said } from "../base/said.ts";
import type { ReadSurface, Tree } from "./types.ts";

export interface Language {
  /** A folder with one of these files may hold a package. */
  manifests: string[];
  /** The other files that can change its API, by their paths from its folder. If none differs, nothing is parsed. */
  sources: RegExp;
  load(): Promise<Reader>;
}

export interface Reader {
  read: ReadSurface;
  /** Why a package has no API. It is asked only of releases: some are marked private in between, against accidents. */
  whyOff(tree: Tree, folder: string): Promise<Said | null>;
  /** Whether the files that have changed show by themselves that the API has not, so that no others need be parsed. */
  isSame?(trees: [before: Tree, after: Tree], folder: string, changed: string[]): Promise<boolean>;
}

export const LANGUAGES: Language[] = [
  {
    manifests: ["package.json"],
    sources: /^(?!(tests?|__tests__|docs?|examples?)\/).*(?<!\.test|\.spec)\.[cm]?[jt]sx?$/,
    load: () => import("./javascript.ts"),
  },
  {
    manifests: ["pyproject.toml", "setup.cfg", "setup.py"],
    sources: /^(?!(tests?|docs?|examples?)\/).*\.py[ix]?$/,
    load: () => import("./python.ts").then(({ readPython, whyOff }) => ({ read: readPython, whyOff })),
  },
  {
    manifests: ["go.mod"],
    sources: /(?<!_test)\.go$|\/go\.mod$/,
    load: () => import("./go.ts").then(({ readGo, whyOff }) => ({ read: readGo, whyOff })),
  },
  {
    manifests: ["Cargo.toml"],
    sources: /^(?!(tests|benches|examples)\/).*\.rs$/,
    load: () => import("./rust.ts").then(({ readRust, whyOff }) => ({ read: readRust, whyOff })),
  },
];
