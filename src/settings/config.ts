import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ReleaseError } from "../base/errors.ts";
import { LANGUAGES } from "../messages/languages.ts";
import { schedule } from "./schedule.ts";
import type { Config } from "./types.ts";
import { flag, group, listOf, oneOf, parseYaml, text } from "./yaml.ts";

const FILE = "slipway.config.yml";
const BETWEEN_NAMES = /[\s,;]+/;

const matching = (form: RegExp, wanted: string) =>
  text.regex(form, { error: (issue) => `must be ${wanted}, not "${issue.input}"` });

// Slack's events carry ids. A name would match nobody, and nothing would say why.
const slackIds = (wanted: string) => listOf(matching(/^[A-Z][A-Z\d_-]+$/, wanted), BETWEEN_NAMES);

const owners = {
  channels: slackIds("a Slack channel id such as C0123 (see the channel's details)"),
  approvers: slackIds("a Slack user or group id such as U0123 (see Copy member ID in a profile)"),
  githubApprovers: listOf(
    text
      .transform((login) => login.replace(/^@/, ""))
      .pipe(matching(/^[\w-]+(\[bot\]|\/[\w.-]+)?$/, "a GitHub login, or a team such as acme/releasers")),
    BETWEEN_NAMES,
  ),
};

export const repoName = text
  .transform((name) => name.replace(/^(?:https:\/\/|git@)github\.com[/:](.+?)(?:\.git)?\/?$/, "$1"))
  .pipe(matching(/^\w[\w.-]*\/(?!\.+$)[\w.-]+$/, "owner/name"));

/** The keys that `defaults` can hold. */
const shared = {
  github: flag.nullable().default(null),
  branch: text.nullable().default(null),
  ...owners,
  packages: z.record(text, group(owners), { error: 'must hold packages by name, such as "ui: …"' }).optional(),
  approvals: matching(/^[1-9]$/, "a number from 1 to 9")
    .transform(Number)
    .default(1),
  selfApproval: flag.default(true),
  people: z
    .record(
      text,
      text.transform((login) => login.replace(/^@/, "")),
      { error: 'must hold Slack ids and logins, such as "U0123: octocat"' },
    )
    .default({}),
  announce: owners.channels,
  commentOnShipped: flag.default(false),
  watchMinutes: matching(/^\d{1,3}(\.\d+)?$/, "a number of minutes below 1000")
    .transform(Number)
    .default(30),
  schedule: schedule.optional(),
  language: oneOf(...LANGUAGES).default("en"),
  publish: oneOf("direct", "pull-request").nullable().default(null),
  finish: oneOf("commit", "tag", "draft", "release").default("release"),
  triggers: group({
    tag: flag.default(true),
    push: flag.default(true),
    merge: flag.default(true),
    checks: flag.default(true),
    comment: flag.default(true),
    preview: flag.default(false),
    review: flag.default(false),
  }).prefault({}),
  sandbox: group({
    network: flag.default(false),
    env: listOf(matching(/^[A-Za-z_]\w*$/, "the name of a variable"), BETWEEN_NAMES),
    paths: listOf(matching(/^\//, "an absolute path")),
  }).prefault({ env: [], paths: [] }),
};

const repo = group({ repo: repoName, url: text.nullable().default(null), ...shared });

const config = group({
  repos: listOf(repo).superRefine((repos, context) => {
    const names = repos.map((entry) => entry.repo.toLowerCase());
    if (names.length === 0) context.addIssue("must list at least one repository");
    for (const [i, name] of names.entries()) {
      if (names.indexOf(name) < i) context.addIssue({ code: "custom", path: [i], message: `lists ${name} twice` });
    }
  }),
  defaults: group(shared).optional(),
});

type Keys = Record<string, unknown>;

const isGroup = (value: unknown): value is Keys => value instanceof Object && !Array.isArray(value);

/** A group is merged key by key. A list is replaced, so that a repository can have fewer approvers than the rest. */
function over(defaults: unknown, own: unknown): unknown {
  if (!isGroup(defaults) || !isGroup(own)) return own ?? defaults;
  return Object.fromEntries(Object.keys({ ...defaults, ...own }).map((key) => [key, over(defaults[key], own[key])]));
}

const withDefaults = ({ defaults, repos }: Keys): Keys => ({ repos: [repos].flat().map((own) => over(defaults, own)) });

export function parseConfig(bytes: Uint8Array, file = FILE): Config {
  // First as it is written, so that a faulty default is reported once, at its own line.
  const { defaults, repos } = parseYaml(file, bytes, config);
  return defaults ? parseYaml(file, bytes, z.preprocess(withDefaults, config)) : { repos };
}

export const findConfig = (dir: string): string | undefined =>
  [FILE, FILE.replace(/yml$/, "yaml")].find((name) => existsSync(join(dir, name)));

export function loadConfig(dir: string): Config {
  const name = findConfig(dir);
  if (name) return parseConfig(readFileSync(join(dir, name)), name);
  throw new ReleaseError("no_config", {
    problem: `There is no ${FILE} in ${dir}.`,
    fix: "Run `slipway init` to write one, or start Slipway in the folder that has it.",
  });
}
