import { resolve } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { loadDotEnv } from "./dotenv.ts";
import type { VariableProblem } from "./problems.ts";
import { type Reader, readerOf, VARIABLE_NAMES } from "./variables.ts";

/** What any run needs, in a terminal too. */
export interface RunSettings {
  model: { apiKey: string; baseUrl: string | null; names: { writer: string; planner: string } } | null;
  github: { apiUrl: string | null; token: string | null; app: { id: string; privateKey: string } | null } | null;
  limits: { runUsd: number; dayUsd: number; checksWaitMs: number };
  committer: { name: string; email: string; signingKey: string | null };
}

export interface SlackAccess {
  botToken: string;
  /** Set for Socket Mode. */
  appToken: string | null;
  signingSecret: string | null;
  apiUrl: string | null;
}

export interface ServiceSettings extends RunSettings {
  slack: SlackAccess | null;
  webhookSecret: string | null;
  host: string;
  port: number;
  dataDir: string;
  databaseUrl: string | null;
  databaseVariable: "SLIPWAY_DATABASE_URL" | "DATABASE_URL";
  sandboxed: boolean;
  maxRuns: number;
  maxTestJobs: number;
  requestsPerMinute: number;
  retentionDays: number | null;
  logLevel: string;
  warnings: string[];
}

/** From the environment alone: the `.env` of the repository being released belongs to its own program. */
export function readRunSettings(env: NodeJS.ProcessEnv): RunSettings {
  const read = readerOf(env);
  return unlessFaulty({ settings: runSettings(read), problems: read.problems });
}

/** From the environment, and from `.env` in the working directory. */
export const readServiceSettings = (env: NodeJS.ProcessEnv): ServiceSettings => unlessFaulty(examineSettings(env));

export const SETTINGS_FIX = "Mend the environment or .env; docs/settings.md lists every variable.";

function unlessFaulty<T>({ settings, problems }: { settings: T; problems: VariableProblem[] }): T {
  if (problems.length === 0) return settings;
  throw new ReleaseError("bad_settings", { problem: problems.map(({ text }) => text).join("\n"), fix: SETTINGS_FIX });
}

/** A setting that one of the problems is about must not be used. */
export function examineSettings(env: NodeJS.ProcessEnv): { settings: ServiceSettings; problems: VariableProblem[] } {
  const { problems, warnings } = loadDotEnv(process.cwd(), env, VARIABLE_NAMES);
  const read = readerOf(env);
  const { text, number, oneOf, url, insist } = read;
  const [botToken, appToken, signingSecret] = [
    text("SLACK_BOT_TOKEN"),
    text("SLACK_APP_TOKEN"),
    text("SLACK_SIGNING_SECRET"),
  ];
  insist(
    !botToken || appToken || signingSecret,
    ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET"],
    "SLACK_BOT_TOKEN needs SLACK_APP_TOKEN (Socket Mode) or SLACK_SIGNING_SECRET (HTTP).",
  );
  insist(botToken || !(appToken || signingSecret), ["SLACK_BOT_TOKEN"], "Slack needs SLACK_BOT_TOKEN too.");
  const database = databaseOf(read);
  const port = number("PORT", { whole: true });
  insist(!(port > 65_535), ["PORT"], "PORT must be at most 65535.");
  const settings = {
    ...runSettings(read),
    slack: botToken ? { botToken, appToken, signingSecret, apiUrl: url("SLACK_API_URL") } : null,
    webhookSecret: text("GITHUB_WEBHOOK_SECRET"),
    host: text("HOST"),
    port,
    dataDir: resolve(text("SLIPWAY_DATA_DIR")),
    ...database,
    sandboxed: oneOf("SLIPWAY_SANDBOX", ["bubblewrap", "none"]) !== "none",
    maxRuns: number("SLIPWAY_MAX_RUNS", { whole: true, least: 1 }),
    maxTestJobs: number("SLIPWAY_MAX_TEST_JOBS", { whole: true, least: 1 }),
    requestsPerMinute: number("SLIPWAY_REQUESTS_PER_MINUTE", { whole: true, least: 1 }),
    retentionDays: text("SLIPWAY_RETENTION_DAYS") ? number("SLIPWAY_RETENTION_DAYS", { least: 1 }) : null,
    logLevel: oneOf("SLIPWAY_LOG_LEVEL", ["debug", "info", "warn", "error"]),
    warnings,
  };
  return { settings, problems: [...problems, ...read.problems] };
}

/** DATABASE_URL may be an application's, so Slipway's own variable overrules it, even to ask for SQLite. */
function databaseOf({ text, insist }: Reader): Pick<ServiceSettings, "databaseUrl" | "databaseVariable"> {
  const own = text("SLIPWAY_DATABASE_URL");
  const databaseVariable = own ? "SLIPWAY_DATABASE_URL" : "DATABASE_URL";
  const databaseUrl = own?.toLowerCase() === "sqlite" ? null : text(databaseVariable);
  insist(
    !databaseUrl || /^postgres(ql)?:\/\//.test(databaseUrl),
    [databaseVariable],
    `${databaseVariable} must start with postgres://. For SQLite, set SLIPWAY_DATABASE_URL=sqlite.`,
  );
  return { databaseUrl, databaseVariable };
}

function runSettings({ text, number, url, insist }: Reader): RunSettings {
  const apiKey = text("ANTHROPIC_API_KEY");
  const names = { writer: text("SLIPWAY_WRITER_MODEL"), planner: text("SLIPWAY_PLANNER_MODEL") };
  const [token, id, privateKey] = [text("GITHUB_TOKEN"), text("GITHUB_APP_ID"), text("GITHUB_PRIVATE_KEY")];
  insist(
    !id === !privateKey,
    ["GITHUB_APP_ID", "GITHUB_PRIVATE_KEY"],
    "GITHUB_APP_ID and GITHUB_PRIVATE_KEY go together.",
  );
  const app = id && privateKey ? { id, privateKey: privateKey.replaceAll("\\n", "\n") } : null;
  return {
    model: apiKey ? { apiKey, baseUrl: url("ANTHROPIC_BASE_URL"), names } : null,
    github: token || app ? { apiUrl: url("GITHUB_API_URL"), token, app } : null,
    limits: {
      runUsd: number("SLIPWAY_RUN_BUDGET_USD"),
      dayUsd: number("SLIPWAY_DAY_BUDGET_USD"),
      checksWaitMs: number("SLIPWAY_CHECKS_WAIT_MINUTES") * 60_000,
    },
    committer: {
      name: text("SLIPWAY_GIT_NAME"),
      email: text("SLIPWAY_GIT_EMAIL"),
      signingKey: text("SLIPWAY_SIGNING_KEY"),
    },
  };
}
