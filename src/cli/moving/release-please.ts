import { posix } from "node:path";
import {
  applyRules,
  itemsOf,
  type Keys,
  keysOf,
  messageRule,
  type Outcome,
  type Rule,
  rulesFor,
  SAME,
  sectionsRule,
  type Tool,
  textsOf,
  unlessFalse,
} from "./rules.ts";

const isOn = (value: unknown): boolean => value === true || value === "true";

const PLUGINS = ["node-workspace", "cargo-workspace", "maven-workspace", "linked-versions", "sentence-case"];

export const releasePlease: Tool = {
  name: "release-please",
  files: /^(\.github\/)?\.?release-please-config\.json$|^\.github\/release-please\.yml$/,
  runs: /\/release-please-action@|(^|[\s/])release-please(@\S+)? +(release-pr|github-release|manifest-)/,
  read(settings, { inputs, branch }) {
    const { packages = { ".": {} }, ...shared } = inKebabCase({ ...inputs, ...settings });
    const folders = Object.entries(keysOf(packages));
    const target = textsOf(shared["target-branch"] ?? shared["primary-branch"]).find((name) => !name.includes("$"));
    return folders.flatMap(([folder, own]) => {
      const all = { ...shared, ...keysOf(own) };
      return applyRules(all, rulesOf(all, folder, folders.length === 1, target ?? branch));
    });
  },
};

/** The GitHub App's file spells the same keys in camel case. */
const inKebabCase = (settings: Keys): Keys =>
  Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key.replace(/[A-Z]+(?![a-z])|[A-Z]/g, "-$&").toLowerCase(), value]),
  );

function rulesOf(all: Keys, folder: string, isOnly: boolean, branch: string): Record<string, Rule> {
  const fromRoot = (path: string): string => (path.startsWith("/") ? path.slice(1) : posix.join(folder, path));
  const title = messageRule("commit", { version: "$VERSION", scope: `(${branch})`, branch, component: "" });
  return {
    // The tags, manifests and release commits that are there show all of these.
    ...rulesFor(
      `release-type package-name component include-component-in-tag include-v-in-tag tag-separator monorepo-tags
      bootstrap-sha last-release-sha initial-version release-search-depth commit-search-depth sequential-calls
      always-link-local always-update changelog-host group-pull-request-title-pattern component-no-space
      prerelease-type token config-file manifest-file manifest manifest-config command handle-gh-release path`,
      SAME,
    ),
    ...rulesFor("label release-label extra-label", "Slipway puts no label on its pull request."),
    ...rulesFor("pull-request-header pull-request-footer", "The pull request's description is the release notes."),
    ...rulesFor("target-branch primary-branch default-branch", () => ({ branches: [branch] })),
    ...rulesFor("changelog-sections changelog-types", sectionsRule),
    branches: (others) => ({ branches: [branch, ...itemsOf(others).flatMap((each) => textsOf(keysOf(each).branch))] }),
    "pull-request-title-pattern": isOnly ? title : SAME,
    "changelog-path": (path) =>
      isOnly
        ? { changelog: fromRoot(String(path)) }
        : path === "CHANGELOG.md"
          ? []
          : "Each package's changelog is found by its name.",
    "skip-changelog": (skip) =>
      !isOn(skip) ? [] : isOnly ? { changelog: false } : "It holds for all packages or none.",
    "version-file": (path) => ({ files: textsOf(path).map(fromRoot) }),
    "extra-files": (files, key) => itemsOf(files).flatMap((file) => extraFile(file, key, fromRoot)),
    draft: (draft) => (isOn(draft) ? { finish: "draft" } : []),
    "skip-github-release": (skip) => (isOn(skip) ? { finish: "commit" } : []),
    prerelease: (on) =>
      isOn(on) && all.versioning === "prerelease"
        ? { prereleases: { [branch]: /^[a-z]+/.exec(String(all["prerelease-type"] ?? ""))?.[0] ?? "beta" } }
        : isOn(on)
          ? "A release is marked as a prerelease only if its version is one."
          : [],
    versioning: (kind) => (["default", "prerelease"].includes(String(kind)) ? [] : "The changes decide the bump."),
    "bump-minor-pre-major": (on) => (isOn(on) ? [] : "Before 1.0, a breaking change is always a minor bump."),
    "bump-patch-for-minor-pre-major": unlessFalse("Before 1.0, a feature is still a minor bump."),
    "separate-pull-requests": unlessFalse("The packages that are due share one pull request."),
    "draft-pull-request": unlessFalse("The pull request is never a draft."),
    "release-as": "Put a `Release-As:` footer in a commit instead.",
    plugins: (plugins) =>
      itemsOf(plugins)
        .map((plugin) => String(keysOf(plugin).type ?? plugin))
        .flatMap((key) => (PLUGINS.includes(key) ? [] : { key: `plugins: ${key}`, why: "Slipway has no plugins." })),
  };
}

/** A plain file has markers, which Slipway follows as they are. In a structured one, only `version` is sure to be found. */
function extraFile(file: unknown, key: string, fromRoot: (path: string) => string): Outcome[] {
  const { path = file, jsonpath, xpath, type } = keysOf(file);
  if (typeof path !== "string" || type === "generic" || !(type || /\.(json|ya?ml|toml|xml)$/.test(path))) return [];
  if (/version\W*$/i.test(String(jsonpath ?? xpath ?? "version"))) return [{ files: [fromRoot(path)] }];
  return [{ key: `${key}: ${path}`, why: `${jsonpath ?? xpath} is bumped only if the last releases show how.` }];
}
