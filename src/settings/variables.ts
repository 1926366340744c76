import { keepSecretsOf } from "../base/secrets.ts";
import { nearestKey } from "./nearest.ts";
import type { VariableProblem } from "./problems.ts";

/** Every variable that Slipway reads, with its default. */
const VARIABLES = {
  ANTHROPIC_API_KEY: null,
  ANTHROPIC_BASE_URL: null,
  GITHUB_TOKEN: null,
  GITHUB_APP_ID: null,
  GITHUB_PRIVATE_KEY: null,
  GITHUB_WEBHOOK_SECRET: null,
  GITHUB_API_URL: null,
  SLACK_BOT_TOKEN: null,
  SLACK_APP_TOKEN: null,
  SLACK_SIGNING_SECRET: null,
  SLACK_API_URL: null,
  HOST: "127.0.0.1",
  PORT: "3000",
  DATABASE_URL: null,
  SLIPWAY_DATABASE_URL: null,
  SLIPWAY_DATA_DIR: ".slipway",
  SLIPWAY_SANDBOX: "bubblewrap",
  SLIPWAY_WRITER_MODEL: "claude-sonnet-5-6",
  SLIPWAY_PLANNER_MODEL: "claude-haiku-5-5",
  SLIPWAY_RUN_BUDGET_USD: "5",
  SLIPWAY_DAY_BUDGET_USD: "100",
  SLIPWAY_CHECKS_WAIT_MINUTES: "30",
  SLIPWAY_MAX_RUNS: "8",
  SLIPWAY_MAX_TEST_JOBS: "2",
  SLIPWAY_REQUESTS_PER_MINUTE: "30",
  SLIPWAY_RETENTION_DAYS: null,
  SLIPWAY_GIT_NAME: "Slipway",
  // GitHub credits a commit to whoever holds its address, and nobody can hold this one.
  SLIPWAY_GIT_EMAIL: "slipway@noreply.invalid",
  SLIPWAY_SIGNING_KEY: null,
  SLIPWAY_LOG_LEVEL: "info",
} as const;

type Name = keyof typeof VARIABLES;
type Text<N extends Name> = (typeof VARIABLES)[N] extends null ? string | null : string;

export const VARIABLE_NAMES = Object.keys(VARIABLES);

export interface Reader {
  problems: VariableProblem[];
  insist(holds: unknown, variables: Name[], text: string): void;
  text<N extends Name>(name: N): Text<N>;
  number(name: Name, bounds?: { whole?: boolean; least?: number }): number;
  oneOf(name: Name, choices: string[]): string;
  url(name: Name): string | null;
}

/** Reads variables and collects their problems, so that one attempt reveals them all. */
export function readerOf(env: NodeJS.ProcessEnv): Reader {
  keepSecretsOf(env);
  const problems = Object.keys(env)
    .filter((name) => name.startsWith("SLIPWAY_") && !VARIABLE_NAMES.includes(name))
    .map((name): VariableProblem => {
      const nearest = nearestKey(name, VARIABLE_NAMES);
      return { text: `${name} is not a setting. The nearest is ${nearest}.`, variables: [name, nearest] };
    });
  const insist: Reader["insist"] = (holds, variables, text) => void (holds || problems.push({ text, variables }));
  const text = <N extends Name>(name: N): Text<N> => (env[name]?.trim() || VARIABLES[name]) as Text<N>;
  return {
    problems,
    text,
    insist,
    number(name, { whole = false, least = 0 } = {}) {
      const value = Number(text(name)?.replace(/^\$(?=\d)/, ""));
      const fits = value >= least && (whole ? Number.isInteger(value) : Number.isFinite(value));
      insist(
        fits,
        [name],
        `${name} is "${text(name)}", and must be a ${whole ? "whole " : ""}number from ${least} up.`,
      );
      return value;
    },
    oneOf(name, choices) {
      const value = text(name)?.toLowerCase() ?? "";
      insist(choices.includes(value), [name], `${name} is "${text(name)}", and must be ${choices.join(" or ")}.`);
      return value;
    },
    url(name) {
      const value = text(name);
      insist(
        !value || (/^https?:\/\//.test(value) && URL.canParse(value)),
        [name],
        `${name} must be an http or https address.`,
      );
      return value?.replace(/\/+$/, "") ?? null;
    },
  };
}
