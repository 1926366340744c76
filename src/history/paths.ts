import { remembering } from "../base/remember.ts";
import type { Noise } from "./kinds.ts";

/** The parts of a repository that its users never run. The first that fits names a path. */
const BACKSTAGE: [reason: Noise, path: RegExp][] = [
  [
    "tests",
    /(^|\/)(tests?|specs?|testdata|test[-_]\w+|\w+[-_]tests?|__\w*(test|snapshot|mock|fixture)\w*__|fixtures?|e2e|cypress|bench(es|marks?)?|fuzz)\/|[._-](test|spec|bench|test-d)\.\w+$|(^|\/)(test_[^/]*|conftest)\.py$|\.snap$/i,
  ],
  [
    "CI",
    /(^|\/)\.(github|circleci|buildkite|gitlab|travis|cirrus)|^\.?ci\/|^(\.?appveyor|azure-pipelines|\.?codecov|Jenkinsfile)/i,
  ],
  [
    "documentation",
    /^(?!(.*\/)?src\/)(.*\/)?(docs?|documentation|examples?|samples?|demos?|playgrounds?)\/|^(website|site|guides|man)\/|\.(mdx?|markdown|rst|adoc|rdoc|[1-9](\.in)?)$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CODEOWNERS|CHANGES|CHANGELOG|NEWS|HISTORY)(-\w+)?(\.txt)?$|^mkdocs\./i,
  ],
  [
    "dependencies",
    /(^|\/)([\w-]+[.-]lock(\.json|\.yaml|b)?|go(\.work)?\.sum|[\w-]*requirements[\w-]*\.(txt|in)|Gemfile)$|^requirements\//,
  ],
  [
    "tooling",
    /^(scripts?|tools|hack|xtask|tasks)\/|(^|\/)\.[\w.-]+$|^\.\w+\/|^(tox\.ini|noxfile\.py|justfile|Makefile(\.\w+)?|tsconfig[\w.]*\.json|renovate\.json5?|biome\.jsonc?|(clippy|rustfmt|deny|rust-toolchain)\.toml|(eslint|prettier|jest|vitest|playwright)\.config\.\w+)$/,
  ],
];
/** These only look like it: what a model is told, an installer, and code for a specification. */
const SHIPPED =
  /^(src\/([\w-]+\/)*)?(prompts|skills|agents)\/(?!.*README).*\.md$|^scripts?\/install\.(sh|ps1)$|^(src|pkg|internal)\/([\w-]+\/)*specs?\/[^/]+(?<!_test)\.(go|rs)$/;
const MANIFEST =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|Cargo\.toml|pyproject\.toml|setup\.(py|cfg)|go\.mod|pom\.xml|build\.gradle(\.kts)?|composer\.json|[\w-]+\.(gemspec|csproj))$/;

/** Other files that name the version of something that the product is built on. */
const PINS =
  /(^|\/)(Dockerfile[\w.-]*|[\w.-]*compose\.ya?ml|libs\.versions\.toml|mix\.exs|pubspec\.yaml|[\w.]+\.props)$/;

export const isChangelog = (path: string): boolean =>
  /(^|\/)(change-?log|changes|history|news|releases|release[-_]notes)(\.(md|markdown|rst|txt))?$/i.test(path);

/** A changelog entry in a file of its own, as Changesets and Towncrier keep them. */
export const isFragment = (path: string): boolean =>
  /(^|\/)(\.changeset|\.changes|changelog\.d|changelog|changes|news|newsfragments)\/(?!readme|config)[^/]+\.(md|rst|txt|ya?ml|[a-z]{5,})$/i.test(
    path,
  );

const MOST_ROLES = 50_000;

// A release asks about the same files many times.
const roleOf = remembering((path) => {
  const role = BACKSTAGE.find(([, pattern]) => pattern.test(path))?.[0];
  return role && !SHIPPED.test(path) ? role : null;
}, MOST_ROLES);

/** Why users need not care about these paths; null if one of them is part of the product. */
export function backstageOf(paths: string[]): Noise | null {
  if (!paths.every(roleOf)) return null;
  const roles = paths.map(roleOf);
  return BACKSTAGE.find((role) => roles.includes(role[0]))?.[0] ?? null;
}

export const touchesVersion = (paths: string[]): boolean =>
  paths.some((path) => MANIFEST.test(path) || isChangelog(path) || /version[^/]*$|__init__\.py$/i.test(path));

export const touchesPins = (paths: string[]): boolean =>
  paths.some((path) => MANIFEST.test(path) || PINS.test(path) || roleOf(path) === "dependencies");

export const touchesNoCode = (paths: string[]): boolean =>
  paths.length > 0 && paths.every((path) => roleOf(path) || MANIFEST.test(path));

/** It has no code but what holds a version. */
export const onlyVersions = (paths: string[]): boolean => paths.every((path) => roleOf(path) || touchesVersion([path]));
