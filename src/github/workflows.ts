import { parseDocument } from "yaml";
import { decodeText } from "../base/decode.ts";
import { git } from "../base/git.ts";
import type { Said } from "../base/said.ts";
import { say, says } from "../messages/say.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { RepoConfig } from "../settings/types.ts";
import { eventsOf, type Filters, passes, pushStarts, type Triggers, workflowFiles } from "../testing/ci/triggers.ts";

export interface Workflow {
  path: string;
  on: Triggers;
  createsReleases: boolean;
  createsTags: boolean;
  /** It would never tag a release commit of Slipway's. */
  isRival: boolean;
}

// These tools make the tag as well as the release.
const RELEASE_TOOLS = /semantic-release|release-please|changesets\/action|\brelease-it\b|release-plz/;
const MAKES_RELEASES =
  /gh release create|action-gh-release|create-(gh-)?release|release-action|goreleaser|release-drafter|createRelease\b|dist host/;
const MAKES_TAGS = /\bgit tag +(?!-l|--list|--sort|--points-at|--contains|--merged|-d|\|)\S|tag-action|action-autotag/;

/** The GitHub Actions workflows in a commit. One that GitHub could not parse either has no events. */
export async function readWorkflows(dir: string, commit: string): Promise<Workflow[]> {
  return (await workflowFiles(dir, commit)).map(({ path, bytes }) => {
    const text = decodeText(bytes);
    const code = text.replace(/(^|\s)#.*/g, "");
    // Only the triggers are parsed, unless they borrow from elsewhere: the jobs are most of the file.
    const triggers = /^["']?on["']? *:.*(?:\n(?:[ \t#\]}-].*)?)*/m.exec(text)?.[0];
    const document = parseDocument(triggers && !/[:-] \*\w/.test(triggers) ? triggers : text, { schema: "core" });
    return {
      path,
      on: eventsOf(document.errors.length > 0 ? null : document.toJS()?.on),
      createsReleases: RELEASE_TOOLS.test(code) || MAKES_RELEASES.test(code),
      createsTags: RELEASE_TOOLS.test(code) || MAKES_TAGS.test(code),
      isRival: /release-please-action@/.test(code),
    };
  });
}

// GitHub sends neither `push` nor `create` for more tags than this in one push.
const MOST_TAG_EVENTS = 3;

const awaitsTag = (on: Triggers, tags: string[]): boolean =>
  !!on.create || tags.some((tag) => pushStarts(on.push, "tags", tag));

interface Setting {
  config: Pick<RepoConfig, "publish" | "finish" | "branch">;
  onGitHub: boolean;
  signs: boolean;
  hasJobToken?: boolean;
  /** What the release commit changes. Without it, a workflow's path filter is taken to pass. */
  paths?: string[];
  /** All that are pushed together, where there is more than the release's own. */
  tags?: string[];
}

/** What, of all that approval does, starts this workflow. */
function causesOf(
  { on }: Workflow,
  release: PackageRelease,
  { config, onGitHub, paths, tags = [release.tag] }: Setting,
): Said[] {
  const { finish } = config;
  const branch = release.branch ?? config.branch ?? "main";
  const commits = (filters?: Filters): boolean =>
    !release.tagged && filters !== undefined && (paths?.some((path) => passes(filters, "paths", path)) ?? true);
  const pull = on.pull_request ?? on.pull_request_target;
  const byPull = onGitHub && config.publish !== "direct" && commits(pull) && passes(pull ?? {}, "branches", branch);
  // A release that began as a draft fires neither `created` nor `prereleased`.
  const types = release.prerelease ? ["published"] : ["published", "released"];
  const causes = [
    byPull && (pull?.types?.some((type) => /^(opened|closed)$/.test(type)) ?? true) && say("trigger.pull"),
    commits(on.push) && pushStarts(on.push, "branches", branch) && say("trigger.push", { branch }),
    !release.tagged &&
      finish !== "commit" &&
      tags.length <= MOST_TAG_EVENTS &&
      awaitsTag(on, tags) &&
      say("trigger.tag"),
    onGitHub &&
      finish === "release" &&
      on.release &&
      (on.release.types ?? types).some((type) => types.includes(type)) &&
      say("trigger.release"),
  ];
  return causes.filter((cause) => !!cause);
}

export interface Automation {
  workflows: Said[];
  /** The paths of those that deliver the release: they start on its tag or its GitHub release, or make those. */
  watched: string[];
  warnings: Said[];
}

/** The workflows that approval will trigger, a phrase each, and where they or earlier tags clash with the release. */
export async function surveyAutomation(dir: string, release: PackageRelease, setting: Setting): Promise<Automation> {
  const { finish } = setting.config;
  const tags = !release.tagged && finish !== "commit";
  const [all, signature] = await Promise.all([
    readWorkflows(dir, release.commit),
    release.previous?.tag && tags && !setting.signs
      ? git(dir, ["for-each-ref", "--format=%(contents:signature)", `refs/tags/${release.previous?.tag}`])
      : "",
  ]);
  const due = all.map((workflow) => ({ ...workflow, causes: causesOf(workflow, release, setting) }));
  // The push to the branch is the merge, which a person makes.
  const isHeard = (cause: Said): boolean => !setting.hasJobToken || says(cause, "trigger.push");
  const started = due
    .map((workflow) => ({ ...workflow, causes: workflow.causes.filter(isHeard) }))
    .filter(({ causes }) => causes.length > 0);
  const warnings = started.flatMap(({ path, causes, createsTags, createsReleases, isRival }) => {
    if (isRival) return say("workflow.rival", { path });
    const afterTag = causes.some((cause) => says(cause, "trigger.tag"));
    const afterRelease = causes.some((cause) => says(cause, "trigger.release"));
    if (createsTags && tags && !afterTag && !afterRelease) return say("workflow.tags", { path });
    if (createsReleases && ["draft", "release"].includes(finish) && !(afterRelease && causes.length === 1))
      return say("workflow.releases", { path });
    return [];
  });
  for (const { path, causes } of due)
    if (!causes.some(isHeard) && causes.some((cause) => says(cause, "trigger.tag", "trigger.release")))
      warnings.push(say("workflow.job_token", { path }));
  const skipped = release.prerelease ? /^(created|prereleased)$/ : /^created$/;
  for (const workflow of setting.onGitHub && finish === "release" ? all : []) {
    const type = workflow.on.release?.types?.find((name) => skipped.test(name));
    if (type && !causesOf(workflow, release, setting).some((cause) => says(cause, "trigger.release")))
      warnings.push(say("workflow.missed", { path: workflow.path, type }));
  }
  const pushed = (tags && setting.tags) || [];
  // One that runs on every push is not waiting for a tag.
  for (const { path, on } of pushed.length > MOST_TAG_EVENTS ? all : [])
    if ((on.create || on.push?.tags) && awaitsTag(on, pushed))
      warnings.push(say("workflow.many_tags", { path, tags: pushed.length }));
  if (release.previous?.tag && signature.trim())
    warnings.push(say("tag.unsigned", { previous: release.previous.tag, tag: release.tag }));
  return {
    workflows: started.map(({ path, causes }) => say("workflow.started", { path, triggers: causes })),
    watched: started.flatMap(({ path, causes }) =>
      causes.some((cause) =>
        finish === "commit" ? says(cause, "trigger.push") : says(cause, "trigger.tag", "trigger.release"),
      )
        ? path
        : [],
    ),
    warnings,
  };
}
