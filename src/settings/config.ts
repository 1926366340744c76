import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import type { Config } from "./types.ts";
import { flag, group, listOf, oneOf, parseYaml, text } from "./yaml.ts";

const FILE = "slipway.config.yml";
const BETWEEN_NAMES = /[\s,;]+/;

const matching = (form: RegExp, wanted: string) =>
  text.regex(form, { error: (issue) => `must be ${wanted}, not "${issue.input}"` });

// Slack's events carry ids. A name would match nobody, and nothing would say why.
const slackIds = (wanted: string) => listOf(matching(/^[A-Z][A-Z\d_-]+$/, wanted), BETWEEN_NAMES);

const repo = group({
  repo: text
    .transform((name) => name.replace(/^(?:https:\/\/|git@)github\.com[/:](.+?)(?:\.git)?\/?$/, "$1"))
    .pipe(matching(/^\w[\w.-]*\/(?!\.+$)[\w.-]+$/, "owner/name")),
  url: text.nullable().default(null),
  github: flag.nullable().default(null),
  branch: text.nullable().default(null),
  channels: slackIds("a Slack channel id such as C0123 (see the channel's details)"),
  approvers: slackIds("a Slack user or group id such as U0123 (see Copy member ID in a profile)"),
  githubApprovers: listOf(
    text.transform((login) => login.replace(/^@/, "")).pipe(matching(/^[\w-]+(\[bot\])?$/, "a GitHub login")),
    BETWEEN_NAMES,
  ),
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
});

const config = group({
  repos: listOf(repo).superRefine((repos, context) => {
    const names = repos.map((entry) => entry.repo.toLowerCase());
    if (names.length === 0) context.addIssue("must list at least one repository");
    for (const [i, name] of names.entries()) {
      if (names.indexOf(name) < i) context.addIssue({ code: "custom", path: [i], message: `lists ${name} twice` });
    }
  }),
});

export const parseConfig = (bytes: Uint8Array): Config => parseYaml(FILE, bytes, config);

export function loadConfig(dir: string): Config {
  const name = [FILE, FILE.replace(/yml$/, "yaml")].find((name) => existsSync(join(dir, name)));
  if (name) return parseYaml(name, readFileSync(join(dir, name)), config);
  throw new ReleaseError("no_config", {
    problem: `There is no ${FILE} in ${dir}.`,
    fix: "Run `slipway init` to write one, or start Slipway in the folder that has it.",
  });
}
