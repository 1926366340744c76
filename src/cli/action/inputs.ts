import { z } from "zod";
import { ReleaseError } from "../../base/errors.ts";
import { type RunSettings, readRunSettings, type SlackAccess } from "../../settings/service.ts";
import type { RepoConfig } from "../../settings/types.ts";
import { readerOf } from "../../settings/variables.ts";
import { flag, oneOf, text } from "../../settings/yaml.ts";

export interface Inputs {
  settings: RunSettings;
  version?: string;
  tests: boolean;
  /** The token is the job's own. */
  hasJobToken: boolean;
  override?: string;
  finish: RepoConfig["finish"];
  slack: { access: SlackAccess; channel: string } | null;
}

const given = z.object({
  version: text.optional(),
  tests: flag.default(true),
  override: text.optional(),
  finish: oneOf("commit", "tag", "draft", "release").default("release"),
  "slack-channel": text.optional(),
  "job-token": flag.default(false),
});

/** The inputs of action.yml, which hands them over as variables. One that was left out is empty. */
export function readInputs(env: NodeJS.ProcessEnv): Inputs {
  const settings = readRunSettings(env);
  const variableFor = (name: string): string => `INPUT_${name.toUpperCase().replace("-", "_")}`;
  const values = Object.keys(given.shape).map((name) => [name, env[variableFor(name)]?.trim() || undefined]);
  const { data, error } = given.safeParse(Object.fromEntries(values));
  if (!data) throw badInputs(error.issues.map(({ path, message }) => `The input ${path.join(".")} ${message}.`));
  if (!settings.github) throw badInputs(["The input github-token is empty."]);

  const { "slack-channel": channel, "job-token": hasJobToken, ...named } = data;
  const rest = { ...named, hasJobToken };
  const read = readerOf(env);
  const botToken = read.text("SLACK_BOT_TOKEN");
  // A channel without a token is no mistake: a pull request from a fork gets no secrets.
  if (!botToken) return { ...rest, settings, slack: null };
  if (!channel) throw badInputs(["The input slack-token needs slack-channel."]);
  const access = { botToken, appToken: null, signingSecret: null, apiUrl: read.url("SLACK_API_URL") };
  return { ...rest, settings, slack: { access, channel } };
}

const badInputs = (problems: string[]): ReleaseError =>
  new ReleaseError("bad_settings", {
    problem: problems.join("\n"),
    fix: "Correct `with:` in the workflow; docs/action.md lists every input.",
  });
