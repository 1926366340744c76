import {
  applyRules,
  COMPUTED,
  type Context,
  itemsOf,
  type Keys,
  keysOf,
  messageRule,
  type Outcome,
  presetRule,
  type Rule,
  rulesFor,
  SAME,
  type Tool,
  textsOf,
  UPLOADS,
  unlessFalse,
} from "./rules.ts";

const VARIABLES = { version: "$VERSION", tagName: "$TAG" };

const group =
  (rules: Record<string, Rule>): Rule =>
  (settings, key) =>
    applyRules(settings, rules, `${key}.`);

const GIT: Record<string, Rule> = {
  // Slipway releases a commit that is pushed, under a tag like the last.
  ...rulesFor("tagName tagMatch requireCleanWorkingDir requireUpstream requireCommits addUntrackedFiles", SAME),
  ...rulesFor("commit push", (on) => (on === false ? "What is approved is committed and pushed." : [])),
  commitMessage: messageRule("commit", VARIABLES),
  tagAnnotation: messageRule("tagMessage", VARIABLES),
  requireBranch: (branches) => ({ branches: textsOf(branches) }),
  tag: (on) => (on === false ? { finish: "commit" } : []),
  changelog: unlessFalse("Slipway writes the notes itself."),
};

const GITHUB: Record<string, Rule> = {
  ...rulesFor("release tokenRef host skipChecks web", SAME),
  ...rulesFor("releaseNotes autoGenerate", unlessFalse("Slipway writes the notes itself.")),
  draft: (on) => (on ? { finish: "draft" } : []),
  preRelease: unlessFalse("A release is marked as a prerelease only if its version is one."),
  releaseName: "A release is named by its tag.",
  assets: "Slipway uploads no file. Attach them in a workflow, once it has released.",
  comments: "Slipway's own comments cannot be set.",
};

const pathsIn = (files: unknown): string[] => itemsOf(files).flatMap((file) => textsOf(keysOf(file).file ?? file));

const PLUGINS: Record<string, Record<string, Rule>> = {
  "@release-it/conventional-changelog": {
    infile: (path) => ({ changelog: textsOf(path)[0] ?? false }),
    preset: presetRule,
    header: SAME,
  },
  "@release-it/keep-a-changelog": {
    filename: (path) => ({ changelog: String(path) }),
    ...rulesFor("addUnreleased keepUnreleased addVersionUrl head strictLatest", SAME),
  },
  "@release-it/bumper": rulesFor("in out", (files) => ({ files: pathsIn(files) })),
  "@release-it-plugins/workspaces": {},
};

export const releaseIt: Tool = {
  name: "release-it",
  files: /^\.release-it\.(json|ya?ml|toml|[cm]?[jt]s)$/,
  manifestKey: "release-it",
  runs: /(^|\s)release-it(@\S+)?(\s|$)|\/release-it[\w-]*@v?\w+$/,
  read: (settings, context) => [
    ...unsaid(settings, context),
    ...applyRules(settings, {
      git: group(GIT),
      github: group(GITHUB),
      ...rulesFor("npm ci verbose", SAME),
      gitlab: "Slipway makes releases only on GitHub.",
      ...rulesFor(
        "preRelease preReleaseId",
        unlessFalse("Ask with `prepare beta`, or name a branch under `prereleases`."),
      ),
      hooks: (hooks) =>
        Object.keys(keysOf(hooks)).map((name) => ({
          key: `hooks.${name}`,
          why: /bump/.test(name)
            ? "Slipway runs no hooks. If it edits files, see `version.command`."
            : "Slipway runs no hooks. It finds the tests itself, and the rest belongs in a workflow.",
        })),
      plugins: (plugins) =>
        Object.entries(keysOf(plugins)).flatMap(([name, options]) =>
          PLUGINS[name]
            ? applyRules(options, PLUGINS[name], `${name}.`)
            : { key: `plugins: ${name}`, why: "Slipway has no plugins." },
        ),
    }),
  ],
};

/** Unless it is told otherwise, it publishes to npm, and makes no GitHub release and no changelog. */
function unsaid(
  { npm, github, plugins, extends: shared }: Keys,
  { manifest, commands, hasChangelog }: Context,
): Outcome[] {
  const isUploaded = manifest.name && !manifest.private && npm !== false && keysOf(npm).publish !== false;
  const hasRelease = shared || github === COMPUTED || keysOf(github).release || commands.includes("--github.release");
  const mayWrite = shared || plugins === COMPUTED || Object.entries(keysOf(plugins)).some(mayWriteChangelog);
  return [
    ...(isUploaded ? [{ key: "npm", why: UPLOADS }] : []),
    ...(hasRelease ? [] : [{ finish: "tag" as const }]),
    ...(mayWrite || hasChangelog ? [] : [{ changelog: false as const }]),
  ];
}

const mayWriteChangelog = ([name, options]: [string, unknown]): boolean =>
  name !== "@release-it/conventional-changelog" || "infile" in keysOf(options);
