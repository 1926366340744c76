// What becomes of each setting of a tool that a team is leaving.

import { z } from "zod";
import { withoutNoise } from "../../flows/publish/messages.ts";
import type { RepoConfig, Topic } from "../../settings/types.ts";

/** Slipway's equivalents. Lists add up, and otherwise the last one counts. */
export interface Carried {
  changelog?: string | false;
  include?: string[];
  files?: string[];
  commit?: string;
  tagMessage?: string;
  prereleases?: Record<string, string>;
  /** Those that are released, prereleases' included. */
  branches?: string[];
  finish?: RepoConfig["finish"];
}

/** A setting with no equivalent, and what happens instead. */
export interface Lost {
  key: string;
  why: string;
}

export type Outcome = Carried | Lost;

/** A sentence says why a setting is lost. */
export type Rule = string | ((value: unknown, key: string) => Outcome | string | Outcome[]);

export type Keys = Record<string, unknown>;

export interface Context {
  /** Those of the tool's action. */
  inputs: Keys;
  /** The lines of scripts and workflows that run it. */
  commands: string;
  branch: string;
  /** What package.json holds. */
  manifest: Keys;
  hasChangelog: boolean;
}

export interface Tool {
  name: string;
  /** The files that may hold its settings. */
  files: RegExp;
  /** The key that holds them in package.json. */
  manifestKey?: string;
  /** Matches a step's `uses`, or a command, that releases with it. */
  runs: RegExp;
  read(settings: Keys, context: Context): Outcome[];
}

/** Slipway does the same unasked, or has no need of it. */
export const SAME: Rule = () => [];

export const UPLOADS = "Slipway uploads no package. Do that in a workflow, once it has released.";

/** What a settings file computes, which only running it would tell. */
export const COMPUTED = Symbol("computed");

export const unlessFalse =
  (why: string): Rule =>
  (value) =>
    value === false || value === "false" ? [] : why;

export const keysOf = (value: unknown): Keys => z.record(z.string(), z.unknown()).catch({}).parse(value);

export const itemsOf = (value: unknown): unknown[] => [value ?? []].flat();

export const textsOf = (value: unknown): string[] => itemsOf(value).filter((item) => typeof item === "string");

export const rulesFor = (keys: string, rule: Rule): Record<string, Rule> =>
  Object.fromEntries(
    keys
      .trim()
      .split(/\s+/)
      .map((key) => [key, rule]),
  );

/** No setting goes unmentioned: one with no rule is lost. */
export function applyRules(settings: unknown, rules: Record<string, Rule>, prefix = ""): Outcome[] {
  return Object.entries(keysOf(settings)).flatMap(([name, value]) => {
    const key = prefix + name;
    const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (name === "$schema" || rule === SAME || value === null) return [];
    const outcome = typeof rule !== "function" ? (rule ?? "Slipway has nothing like it.") : rule(value, key);
    const unread = typeof rule === "function" && itemsOf(value).includes(COMPUTED);
    return [
      ...(typeof outcome === "string" ? [{ key, why: outcome }] : value === COMPUTED ? [] : [outcome].flat()),
      ...(unread ? [{ key, why: "It is computed, and Slipway does not run the file." }] : []),
    ];
  });
}

/** The first line of a template, with Slipway's variables in place of the tool's. */
export const messageRule =
  (setting: "commit" | "tagMessage", variables: Record<string, string>): Rule =>
  (value) => {
    const [line = ""] = String(value).split("\n");
    const form = line.replace(/\$\{ *([\w.]+) *\}|<%= *([\w.]+) *%>/g, (whole, a, b) => variables[a ?? b] ?? whole);
    if (/\$(?!VERSION|TAG)[A-Za-z{]|<%/.test(form)) return "Only the version and the tag can stand in a message.";
    // With `[skip ci]`, the merge would start no job to publish it.
    return { [setting]: withoutNoise(form.replace(/ +/g, " ")) };
  };

const USUAL_TYPES = ["feat", "feature", "fix", "perf", "revert"];
const TOPIC_OF: Record<string, Topic> = {
  docs: "documentation",
  deps: "dependencies",
  ci: "CI",
  test: "tests",
  refactor: "refactoring",
  chore: "chore",
  build: "build",
  style: "style",
};

/** Conventional Commits types that the tool lists in its changelog, or releases for. */
export function listing(types: unknown[], key: string): Outcome[] {
  const unusual = textsOf(types).filter((type) => !USUAL_TYPES.includes(type));
  const unknown = unusual.filter((type) => !Object.hasOwn(TOPIC_OF, type));
  return [
    { include: unusual.flatMap((type) => (unknown.includes(type) ? [] : (TOPIC_OF[type] ?? []))) },
    ...(unknown.length > 0 ? [{ key, why: `Slipway judges ${unknown.join(", ")} by their words and paths.` }] : []),
  ];
}

/** The `types` of conventional-changelog's preset, which release-please takes too. */
export const sectionsRule: Rule = (sections, key) =>
  listing(
    itemsOf(sections)
      .map(keysOf)
      .flatMap(({ type, hidden }) => (hidden ? [] : type)),
    key,
  );

export const presetRule: Rule = (preset, key) => {
  const { name = preset, types } = keysOf(preset);
  if (!["angular", "conventionalcommits"].includes(String(name)))
    return "Slipway reads Conventional Commits and gitmoji, and otherwise goes by a title's words.";
  return types ? applyRules({ types }, { types: sectionsRule }, `${key}.`) : [];
};
