import { posix } from "node:path";
import type { Said } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { RepoSettings } from "../settings/types.ts";
import type { CiJob } from "./ci/jobs.ts";
import { type Guess, guessAll } from "./guess.ts";
import type { Project } from "./project.ts";
import { callsIn, type Line, parseLine } from "./scripts.ts";

/** How a commit is tested. */
export interface TestPlan extends Omit<Guess, "kind" | "command"> {
  kind: Guess["kind"] | null;
  command: string;
  line: Line;
  /** What CI runs between the set-up and the tests, from the root. */
  build: string | null;
  /** The workflow's variables. */
  env: Record<string, string>;
  /** CI's jobs for these tests. Steps are taken from the first. */
  jobs: CiJob[];
  /** Whether all that CI does before its tests is known. */
  isAsInCi: boolean;
  /** Whether the command is one that the user may not expect to run in their checkout. */
  mayOverwrite: boolean;
  warnings: Said[];
}

/** The plan for a command of which nothing else is known. */
export const barePlan = (project: Project, command: string, folder: string): TestPlan => ({
  ...{ kind: null, setup: null, setupFolder: folder, installed: [], warnings: [] },
  ...{ build: null, env: {}, jobs: [], isAsInCi: false, mayOverwrite: false },
  ...{ command, folder, line: parseLine(project, folder, command) },
});

/** How to set up and test a package (`path`) or the whole repository (""), or null if nothing shows how. */
export function detectTests(project: Project, path = "", settings: RepoSettings["tests"] = {}): TestPlan | null {
  // The settings are the repository's, so its commands run at its root.
  const guesses = guessAll(project, settings.command ? "" : path)
    .map((guess) => ({ ...guess, line: parseLine(project, guess.folder, settings.command ?? guess.command ?? "") }))
    .filter(({ command }) => settings.command || command);
  // The folder nearest the package wins, and then a command whose results can be counted.
  const rank = ({ folder, line, kind }: (typeof guesses)[number]): number =>
    2 * folder.length + Number(starts(line, kind));
  const [best, ...others] = guesses.sort((a, b) => rank(b) - rank(a));
  const command = settings.command ?? best?.command;
  if (!command) return null;
  const bare = barePlan(project, command, "");
  const plan = best
    ? { ...bare, ...best, command, warnings: settings.command ? [] : gapsOf(project, path, best, others) }
    : bare;
  // Reports that the repository names come from its command as it stands.
  if (settings.reports?.length) plan.line = [command];
  return settings.setup ? { ...plan, setup: settings.setup, setupFolder: "" } : plan;
}

const KINDS: Record<string, Guess["kind"]> = {
  cargo: "Cargo",
  go: "Go",
  pytest: "Python",
  maven: "Maven",
  gradle: "Gradle",
};

const UNKNOWN_MANIFESTS = ["Gemfile", "composer.json", "mix.exs", "Package.swift"];

const starts = (line: Line, kind: Guess["kind"]): boolean =>
  callsIn(line).some(({ runner }) => (KINDS[runner] ?? "Node") === kind);

function gapsOf({ files }: Project, path: string, best: Guess & { line: Line }, others: Guess[]): Said[] {
  const below = (file: string): boolean =>
    file.endsWith("/go.mod") && posix.dirname(file) !== best.setupFolder && (!path || file.startsWith(`${path}/`));
  const modules = best.kind === "Go" ? files.filter((file) => below(file) && !file.includes("testdata/")) : [];
  const left = [
    ...others
      .filter(({ folder, kind }) => folder === best.folder && !starts(best.line, kind))
      .map(({ kind }) => say("suite.of_kind", { kind })),
    ...UNKNOWN_MANIFESTS.filter((name) => files.includes(posix.join(best.folder, name))).map((name) =>
      say("suite.of_manifest", { path: name }),
    ),
    ...modules.slice(0, 10).map((file) => say("suite.go_module", { path: posix.dirname(file) })),
  ];
  return [
    ...(left.length > 0 ? [say("suite.partial", { left })] : []),
    ...(best.folder === path ? [] : [say("suite.borrowed", { path, from: best.folder })]),
  ];
}
