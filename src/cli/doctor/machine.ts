import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { failureOf, messageOf } from "../../base/errors.ts";
import { gitVersion } from "../../base/git.ts";
import { clip, count } from "../../base/text.ts";
import { createClient } from "../../model/client.ts";
import type { ServiceSettings } from "../../settings/service.ts";
import { openStore } from "../../store/open.ts";
import { sandboxProblem } from "../../testing/sandbox.ts";
import { attempt, type Finding, problem, unset, well } from "./finding.ts";

/** Looking a model up costs nothing. */
export async function checkModel(access: ServiceSettings["model"]): Promise<Finding[]> {
  if (!access) return [unset("ANTHROPIC_API_KEY is not set, so rules will write everything.")];
  const { models } = createClient(access).withOptions({ timeout: 10_000, maxRetries: 1 });
  const found = await Promise.all(
    Object.entries(access.names).map(async ([role, name]) => {
      try {
        await models.retrieve(name);
        return well(`The ${role}'s model, ${name}, is available.`);
      } catch (error) {
        const { status } = error as { status?: number };
        if (status === 401) return problem("ANTHROPIC_API_KEY was refused.", "Make a new key in the Claude Console.");
        return status === 404
          ? problem(
              `There is no model ${name}.`,
              `Set SLIPWAY_${role.toUpperCase()}_MODEL to one that the key can use.`,
            )
          : problem(
              `The model's API failed (${status ?? clip(messageOf(error), 200)}).`,
              "Check the network, ANTHROPIC_BASE_URL and the key's permissions.",
            );
      }
    }),
  );
  return [...new Map(found.map((finding) => [finding.text, finding])).values()];
}

export const checkGit = async (): Promise<Finding[]> => [well(`Git ${await gitVersion()} is recent enough.`)];

export async function checkSandbox({ sandboxed }: ServiceSettings): Promise<Finding[]> {
  if (!sandboxed) return [unset("SLIPWAY_SANDBOX is none, so a repository's tests can read all that Slipway can.")];
  const why = await sandboxProblem();
  if (!why) return [well("Tests will run in bubblewrap.")];
  const fix =
    "Install bubblewrap and allow user namespaces (docs/setup.md covers containers), or set SLIPWAY_SANDBOX=none if you trust every commit.";
  return [problem(`Tests cannot be sandboxed: ${why}.`, fix)];
}

export const checkDatabase = async (settings: ServiceSettings): Promise<Finding[]> => [
  ...(await attempt(() => checkStore(settings))),
  checkDataDir(settings.dataDir),
];

async function checkStore(settings: ServiceSettings): Promise<Finding> {
  const kind = settings.databaseUrl ? "PostgreSQL" : "SQLite";
  try {
    const store = await openStore({ ...settings, readOnly: true });
    const runs = Object.values(await store.countByState().finally(store.close)).reduce((sum, n) => sum + n, 0);
    return well(`${kind} holds ${count(runs, "run")}.`);
  } catch (error) {
    if (failureOf(error).code !== "store_missing") throw error;
    return unset(`\`slipway serve\` will set up the tables in ${kind} when it starts.`);
  }
}

function checkDataDir(dataDir: string): Finding {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is a file`);
    accessSync(nearest, constants.W_OK | constants.X_OK);
    return well(`${dataDir} can be written to.`);
  } catch (error) {
    const fix = "Set SLIPWAY_DATA_DIR to a folder that this user can write to.";
    return problem(`${dataDir} cannot be written to (${messageOf(error)}).`, fix);
  }
}
