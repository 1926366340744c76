/** A value as a file has it, and the offset of its first character, so that an edit is a splice. */
export interface Found {
  at: number;
  value: string;
}

export interface Dependency {
  /** The package's own name, even where the manifest gives it another. */
  name: string;
  /** Such as `^1.2.0`. Read for npm and Cargo. */
  requirement: Found | null;
  /** Whether it is taken from a folder, and not from a registry. */
  isLocal: boolean;
}

export interface Workspace {
  /** Globs of folders, from the manifest's own. One that starts with `!` excludes. */
  members: string[];
  /** The version that its members may inherit. */
  version: Found | null;
}

export interface PythonProject {
  isInstallable: boolean;
  extras: string[];
  groups: string[];
  /** Where the build backend looks for a dynamic version, from the manifest's folder: the first file that exists. */
  versionSource: { files: string[]; holds: "code" | "version" } | null;
}

/** What a manifest says. Whatever its kind has no place for is empty. */
export interface Manifest {
  path: string;
  /** Such as "not valid TOML (…)". The other fields then hold what the parser could still make out. */
  problem: string | null;
  name: string | null;
  /** Each place that states the package's own version. */
  versions: Found[];
  /** Whether it takes its workspace's version. */
  inheritsVersion: boolean;
  isPrivate: boolean;
  /** What it needs to be built and tested. */
  dependencies: Dependency[];
  scripts: Record<string, string>;
  workspace: Workspace | null;
  /** Such as `pnpm@9.1.0`. */
  packageManager: string | null;
  /** A Maven module's. */
  parent: { name: string | null; version: Found | null } | null;
  python: PythonProject | null;
}

/** The part of a manifest that the reader of one kind fills in. */
export type Facts = Partial<Omit<Manifest, "path" | "problem">>;
