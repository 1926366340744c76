import { applyRules, itemsOf, messageRule, rulesFor, SAME, type Tool, UPLOADS, unlessFalse } from "./rules.ts";

const FORMS = /^@changesets\/(cli\/changelog|changelog-git(hub)?)$/;

/** Slipway reads changesets and their config.json at each release, so little is left to carry over. */
export const changesets: Tool = {
  name: "changesets",
  files: /^\.changeset\/config\.json$/,
  runs: /^changesets\/action(\/(version|publish))?@|(^|\s)changeset (version|publish|tag)\b(?!.*snapshot)/,
  read: (settings, { inputs }) => [
    { key: "changeset publish", why: UPLOADS },
    ...applyRules(settings, {
      ...rulesFor(
        `fixed linked ignore access privatePackages updateInternalDependencies bumpVersionsWithWorkspaceProtocolOnly
        changedFilePatterns prettier format commit ___experimentalUnsafeOptions_WILL_CHANGE_IN_PATCH`,
        SAME,
      ),
      baseBranch: (branch) => ({ branches: [String(branch).replace(/^origin\//, "")] }),
      changelog: (generator) =>
        generator === false || FORMS.test(String(itemsOf(generator)[0]))
          ? []
          : "Your own generator is not run. Entries take the form of the last ones.",
      snapshot: "Slipway makes no snapshot releases. `changeset version --snapshot` still works beside it.",
    }),
    ...applyRules(
      inputs,
      {
        ...rulesFor(
          "publish publish-script title pr-title cwd setupGitUser commitMode github-token pack-dir-artifact-id",
          SAME,
        ),
        ...rulesFor("commit commit-message", messageRule("commit", {})),
        ...rulesFor("version script", (command) =>
          /^(\S+ ){0,2}changeset version$/.test(String(command))
            ? []
            : `\`${command}\` is not run. Slipway updates lock files, and repeats the version edits of your last releases.`,
        ),
        ...rulesFor("createGithubReleases create-github-releases", (on) =>
          String(on) === "false" ? { finish: "tag" } : [],
        ),
        prDraft: unlessFalse("The pull request is never a draft."),
      },
      "with.",
    ),
  ],
};
