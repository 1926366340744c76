import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ReleaseError } from "../../base/errors.ts";
import { tryGit } from "../../base/git.ts";
import { findConfig, repoName } from "../../settings/config.ts";
import { addEntries } from "./add.ts";
import { create } from "./create.ts";
import { gitHubAppLink, slackAppLink } from "./links.ts";
import { createRepoFile, hasCarried, numbered, remarksOn, stepsToMove } from "./repository.ts";
import { type Survey, survey } from "./survey.ts";
import { configFile, ENV_EXAMPLE, entryOf, FORM, nameOf, UNKNOWN_OWNER } from "./templates.ts";

const CONFIG = "slipway.config.yml";

const OWN_FOLDER = `Give the bot a folder of its own, so that it shares no .env with an application: move ${CONFIG} to an empty one, and run \`slipway init\` there.`;

/** A bare `init`: settings for the repository that this is, or else a form to fill in. */
export async function initHere(found: Survey | null): Promise<string[]> {
  const root = found?.root ?? process.cwd();
  const isForm = !found && !findConfig(root);
  const isShared = found !== null || hasAnothersVariables(root);
  return [
    create(join(root, CONFIG), configFile([entryOf(found ?? FORM)])),
    ...(found ? [createRepoFile(found)] : []),
    create(join(root, ".env.example"), ENV_EXAMPLE),
    ...(isForm ? ["This folder is not a git repository. Name yours with `slipway init OWNER/NAME`."] : []),
    ...(found && !found.origin ? [`It has no remote named origin: replace ${UNKNOWN_OWNER} in ${CONFIG}.`] : []),
    ...(found ? remarksOn(found) : []),
    ...(await setUp(found?.name ?? null, found ? stepsToMove(found) : [], isShared)),
  ];
}

/** `init` with repositories, each a clone or a name on GitHub. This folder is the bot's. */
export async function initFor(named: string[]): Promise<string[]> {
  const all: (Survey | string)[] = [];
  for (const typed of named) all.push(await lookUp(typed));
  const entries = new Map(all.map((each) => [typeof each === "string" ? each : nameOf(each), entryOf(each)]));
  const clones = all.filter((each) => typeof each !== "string");
  const steps = clones.flatMap((found) => stepsToMove(found).map((step) => `In ${nameOf(found)}: ${step}`));
  const existing = findConfig(".");
  const isShared = hasAnothersVariables(".");
  const written = existing
    ? addEntries(existing, entries)
    : [create(CONFIG, configFile([...entries.values()])), create(".env.example", ENV_EXAMPLE)];
  return [
    ...written,
    ...clones.filter(hasCarried).map(createRepoFile),
    ...clones.flatMap(remarksOn),
    ...(existing
      ? [numbered([...steps, "Run `slipway doctor`. A bot that is running takes the change up by itself."])]
      : await setUp([...entries.keys()][0] ?? null, steps, isShared)),
  ];
}

async function lookUp(typed: string): Promise<Survey | string> {
  const found = existsSync(typed) ? await survey(typed) : repoName.safeParse(typed).data;
  if (found) return found;
  throw new ReleaseError("no_repository", {
    problem: `"${typed}" is neither a clone nor the name of a repository on GitHub.`,
    fix: "Give a clone's folder, or OWNER/NAME.",
  });
}

async function setUp(repo: string | null, first: string[], isShared: boolean): Promise<string[]> {
  return [
    `\nCreate the Slack app:\n${slackAppLink()}`,
    "\nCreate the GitHub App, unless you will use a token. For an organisation, put organizations/NAME/ before settings/.",
    gitHubAppLink(repo, process.env.GITHUB_API_URL),
    numbered([
      ...first,
      isShared ? OWN_FOLDER : await fillInVariables(),
      `Put your channels and approvers in ${CONFIG}, and /invite @slipway to each channel.`,
      "Run `slipway doctor`, then `slipway serve`.",
      "In Slack, write: @slipway prepare",
    ]),
  ];
}

async function fillInVariables(): Promise<string> {
  const isTracked = (await tryGit(".", ["check-ignore", "-q", ".env"])).exitCode === 1;
  const step = existsSync(".env")
    ? "Add to .env what it lacks of .env.example."
    : "Copy .env.example to .env and fill it in.";
  return isTracked ? `${step} First add .env and .slipway/ to .gitignore.` : step;
}

/** Slipway would take an application's DATABASE_URL and PORT for its own. */
const hasAnothersVariables = (dir: string): boolean =>
  [".env", ".env.example"].some((name) => {
    try {
      const text = readFileSync(join(dir, name), "utf8");
      return text.includes("=") && !/SLIPWAY_|SLACK_BOT_TOKEN/.test(text);
    } catch {
      return false;
    }
  });
