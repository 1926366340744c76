import {
  applyRules,
  itemsOf,
  type Keys,
  keysOf,
  listing,
  messageRule,
  type Outcome,
  presetRule,
  type Rule,
  rulesFor,
  SAME,
  sectionsRule,
  type Tool,
  textsOf,
  UPLOADS,
  unlessFalse,
} from "./rules.ts";

const DEFAULT_PLUGINS = ["commit-analyzer", "release-notes-generator", "npm", "github"];

const READING: Record<string, Rule> = {
  preset: presetRule,
  presetConfig: (config, key) => applyRules(config, { types: sectionsRule }, `${key}.`),
  writerOpts: "The changelog keeps the form of its last sections.",
  releaseRules: (rules, key) => {
    const all = itemsOf(rules).map(keysOf);
    const types = all.flatMap(({ type, release }) => (release ? type : []));
    const usual = (type: unknown): string => (type === "feat" ? "minor" : "patch");
    const isPlain = all.every(({ type, release, breaking, revert, ...rest }) =>
      breaking ? release === "major" : Object.keys(rest).length === 0 && (revert || release === usual(type)),
    );
    return [...listing(types, key), ...(isPlain ? [] : [{ key, why: "Which bump a change calls for cannot be set." }])];
  },
};

const PLUGINS: Record<string, Record<string, Rule>> = {
  "commit-analyzer": READING,
  "release-notes-generator": READING,
  changelog: { changelogFile: (path) => ({ changelog: String(path) }), changelogTitle: SAME },
  npm: rulesFor("npmPublish pkgRoot tarballDir", SAME),
  git: {
    assets: SAME,
    message: messageRule("commit", { "nextRelease.version": "$VERSION", "nextRelease.gitTag": "$TAG" }),
  },
  github: {
    assets: "Slipway uploads no file. Attach them in a workflow, once it has released.",
    draftRelease: (draft) => (draft ? { finish: "draft" } : []),
    ...rulesFor("successComment failComment failTitle", unlessFalse("Slipway's own comments cannot be reworded.")),
    ...rulesFor("labels releasedLabels assignees", unlessFalse("Slipway sets no label or assignee.")),
  },
};

export const semanticRelease: Tool = {
  name: "semantic-release",
  files: /^(\.config\/releaserc|\.releaserc|release\.config)(\.(json|ya?ml|[cm]?[jt]s))?$/,
  manifestKey: "release",
  // Python's tool of the same name takes a command.
  runs: /\/(semantic-release-action|action-for-semantic-release|semantic-release)@v?\w+$|(^|\s)semantic-release(@\S+)?(?! +(version|publish))(\s|$)/,
  read(settings, { inputs, branch, manifest }) {
    const all: Keys = { ...(inputs.extends ? { extends: inputs.extends } : {}), ...settings };
    const usual = all.extends || all.prepare ? {} : { plugins: DEFAULT_PLUGINS };
    return applyRules(
      { ...usual, ...all },
      {
        ...READING,
        ...rulesFor("tagFormat repositoryUrl ci dryRun debug", SAME),
        ...rulesFor("branch branches", (branches) => itemsOf(branches).flatMap((each) => branchOf(each, branch))),
        extends: "A shared configuration is not read.",
        plugins: (plugins) => pluginsOf(itemsOf(plugins), manifest.private === true || !manifest.name),
      },
    );
  },
};

function branchOf(branch: unknown, usual: string): Outcome[] {
  const { name = branch, prerelease, channel } = keysOf(branch);
  if (typeof name !== "string") return [];
  // Maintenance branches. A workflow's filter has no such patterns, and Slipway knows them by their names.
  if (/[(|]/.test(name))
    return /\.x$/.test(name) ? [{ branches: ["*.x"] }] : [{ key: `branches: ${name}`, why: "Name each branch." }];
  const word = prerelease === true ? name : textsOf(prerelease)[0];
  if (word && /^[a-z]+$/.test(word)) return [{ branches: [name], prereleases: { [name]: word } }];
  if (word) return [{ key: `branches: ${name}`, why: "A prerelease's word must be plain letters." }];
  if (name !== usual && (channel || /^next(-major)?$/.test(name)))
    return [{ key: `branches: ${name}`, why: "Slipway has no channels. List it under `prereleases` if that will do." }];
  // Many list both names, of which they have one.
  return /^(main|master)$/.test(name) && name !== usual ? [] : [{ branches: [name] }];
}

function pluginsOf(plugins: unknown[], isPrivate: boolean): Outcome[] {
  const listed = new Map(
    plugins.flatMap((plugin) => {
      const [name, options] = itemsOf(keysOf(plugin).path ?? plugin);
      return typeof name === "string" ? [[name.replace("@semantic-release/", ""), keysOf(options)] as const] : [];
    }),
  );
  const npm = listed.get("npm");
  // With `pkgRoot`, what it uploads has another package.json.
  const isUploaded = npm && npm.npmPublish !== false && (!isPrivate || npm.pkgRoot);
  const isWhole = listed.size >= plugins.length;
  return [
    ...(isWhole && !listed.has("changelog") ? [{ changelog: false as const }] : []),
    ...(isWhole && !listed.has("github") ? [{ finish: "tag" as const }] : []),
    ...(listed.has("git") ? [{ commit: "chore(release): $VERSION" }] : []),
    ...(isUploaded ? [{ key: "plugins: npm", why: UPLOADS }] : []),
    ...[...listed].flatMap(([name, options]) =>
      PLUGINS[name]
        ? applyRules(options, PLUGINS[name], `${name}.`)
        : {
            key: `plugins: ${name}`,
            why: "Slipway has no plugins. For versions in files, see `version` in the settings.",
          },
    ),
  ];
}
