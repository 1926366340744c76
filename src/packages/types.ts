/** A value as a file has it, and the offset of its first character, so that an edit is a splice. */
export interface Found {
  at: number;
  value: string;
}

export interface Dependency {
  /** The package's own name, even where the manifest gives it another. */
  name: string;
  /** `shared` is declared for a workspace's members to take, as in `[workspace.dependencies]` or `<dependencyManagement>`. */
  kind: "runtime" | "dev" | "peer" | "optional" | "build" | "shared";
  /** As its ecosystem writes it: `workspace:^1.2.0`, `>=1.2,<2`, `v1.2.0`. Null where it is left open or inherited. */
  requirement: Found | null;
  /** Whether it is taken from a folder, and not from a registry. */
  isLocal: boolean;
  /** Maven's `groupId`. */
  group?: string;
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
  /** npm's `private`, which often marks a manifest that only holds tooling. */
  isPrivate: boolean;
  /** Whether its manifest lets it go to a registry. */
  isPublishable: boolean;
  dependencies: Dependency[];
  scripts: Record<string, string>;
  workspace: Workspace | null;
  /** Such as `pnpm@9.1.0`. */
  packageManager: string | null;
  /** A Maven module's. */
  parent: { name: string | null; version: Found | null } | null;
  /** Its `groupId`, or else its parent's. */
  group?: string | null;
  /** Its `<properties>`. */
  properties?: Map<string, Found>;
  python: PythonProject | null;
}

export type Ecosystem = "npm" | "cargo" | "python" | "maven" | "go";

/** A package of a workspace, or the workspace's root. */
export interface Member {
  ecosystem: Ecosystem;
  /** Its folder; empty for the repository's root. */
  path: string;
  name: string | null;
  /** Its own, or the one that it inherits. */
  version: string | null;
  manifest: Manifest;
  /** The folder of its workspace, where that is below the repository's root. */
  home?: string;
}

/** The part of a manifest that the reader of one kind fills in. */
export type Facts = Partial<Omit<Manifest, "path" | "problem">>;
