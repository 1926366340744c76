// Words that only hint at housekeeping. They count where a change's files bear them out.
import { setOf } from "../../base/text.ts";
import { type Noise, tableOf } from "../kinds.ts";
import { isVerb } from "./category.ts";
import { tellsOfAnEffect } from "./housekeeping.ts";
import { Phrases, VERSION } from "./sentence.ts";

const MENTIONS = tableOf<Noise>({
  documentation: "doc docs document documentation readme typo typos spelling grammar clarify mention copyright",
  tests: "test tests testing flaky coverage benchmark benchmarks",
  CI: "ci cicd actions codecov dependabot renovate pre-commit",
  style: "lint lints linter linters linting clippy ruff flake8 mypy rubocop eslint prettier",
  refactoring: "refactor cleanup tidy simplify unused unnecessary redundant internal",
});

const NEWS = new Phrases("add, fix, support, allow, implement, introduce, prevent");
const ABOUT_THE_RELEASE = setOf("changelog history bugfix authors contributors myself");
const RAISES = new Phrases("bump, upgrade, pin, unpin, downgrade");
const UPDATES = new Phrases("update, refresh");
const DEPENDENCIES = new Phrases("dep, dependency, dev-dependency, requirement, lockfile, lock file, autoupdate");
/** Users must act when the oldest supported version of something is raised. */
const REQUIREMENTS = new Phrases("msrv, minimum, min, support, peer, require");

/** As "widgets 1.2.0" does, and "Lua 5.4.6" too. */
export const namesRelease = (title: string): boolean => {
  const name = /^([\w@/-]+) v?\d+\.\d+\.\d\S*$/.exec(title)?.[1]?.toLowerCase();
  return name !== undefined && !isVerb(name) && !REQUIREMENTS.at([name]);
};

export const mentionedIn = (words: string[]): Noise | null =>
  words.map((word) => MENTIONS.get(word)).find(Boolean) ?? null;

/** It opens with such a verb, and hints at no housekeeping. */
export const addsOrFixes = (words: string[]): boolean =>
  NEWS.at(words) && !mentionedIn(words) && !words.some((word) => ABOUT_THE_RELEASE.has(word));

/** How surely a title is that of a dependency update: "Bump the timeout" only opens like one. */
export function updateIn(words: string[]): "stated" | "hinted" | null {
  const raises = RAISES.at(words);
  if ((!raises && !UPDATES.at(words)) || REQUIREMENTS.in(words) || tellsOfAnEffect(words)) return null;
  return words.includes(VERSION) || DEPENDENCIES.in(words) ? "stated" : raises ? "hinted" : null;
}
