// The real readers refuse a whole file for one fault. Here the fault is reported, and the sound part is read on.
import { existsSync } from "node:fs";
import { parse, stringify } from "yaml";
import { failureOf } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { loadConfig, parseConfig } from "../../settings/config.ts";
import { examineSettings, SETTINGS_FIX, type ServiceSettings } from "../../settings/service.ts";
import type { RepoConfig } from "../../settings/types.ts";
import { readNamed } from "../files.ts";
import { type Finding, problem, unset, well } from "./finding.ts";

const VARIABLES_OF = {
  Slack: /SLACK_/i,
  GitHub: /GITHUB_/i,
  Model: /ANTHROPIC_|SLIPWAY_\w+_MODEL/i,
  Sandbox: /SLIPWAY_SANDBOX/i,
  Database: /DATABASE_URL|SLIPWAY_DATA_DIR/i,
};

export type Area = keyof typeof VARIABLES_OF | "Repositories";

function eachProblem(error: unknown): Finding[] {
  const failure = failureOf(error);
  return failure.problem.split("\n").map((text) => problem(text, failure.fix));
}

/** `broken` lists the areas that a fault touches, whose settings must not be used. */
export function readEnvironment(): { settings: ServiceSettings; broken: Area[]; findings: Finding[] } {
  const { settings, problems } = examineSettings(process.env);
  const faulty = problems.flatMap(({ variables }) => variables);
  const broken = Object.entries(VARIABLES_OF).flatMap(([area, names]) =>
    faulty.some((variable) => names.test(variable)) ? (area as Area) : [],
  );
  const valid = well(`The environment${existsSync(".env") ? " and .env are" : " is"} valid.`);
  return {
    settings: broken.includes("GitHub") ? { ...settings, github: null } : settings,
    broken,
    findings:
      problems.length > 0
        ? problems.map(({ text }) => problem(text, SETTINGS_FIX))
        : [valid, ...settings.warnings.map(unset)],
  };
}

export function readConfig(): { repos: RepoConfig[]; findings: Finding[] } {
  try {
    const { repos } = loadConfig(process.cwd());
    return {
      repos,
      findings: [well(`slipway.config.yml lists ${count(repos.length, "repository", "repositories")}.`)],
    };
  } catch (error) {
    return { repos: soundRepos(), findings: eachProblem(error) };
  }
}

/** The entries that are valid by themselves. */
function soundRepos(): RepoConfig[] {
  const orNone = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  const file = existsSync("slipway.config.yml") ? "slipway.config.yml" : "slipway.config.yaml";
  const options = { schema: "failsafe", merge: true, logLevel: "error" } as const;
  return orNone((): unknown[] => [parse(readNamed(file), options).repos].flat()).flatMap((entry) =>
    orNone(() => parseConfig(Buffer.from(stringify({ repos: [entry] }))).repos),
  );
}
