import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tryGit } from "../base/git.ts";
import { initAction } from "./init/action.ts";
import { create } from "./init/create.ts";
import { gitHubAppLink, slackAppLink } from "./init/links.ts";
import { survey } from "./init/survey.ts";
import { configFile, ENV_EXAMPLE, repoFile, UNKNOWN_OWNER } from "./init/templates.ts";
import { printable } from "./terminal.ts";

export interface InitOptions {
  action?: string | true;
}

export async function initCommand({ action }: InitOptions): Promise<void> {
  const found = await survey(process.cwd());
  if (action) return void process.stdout.write(printable(initAction(found, action)));
  const root = found?.root ?? process.cwd();
  const files = {
    "slipway.config.yml": configFile(found),
    ...(found && { ".github/slipway.yml": repoFile(found) }),
    ".env.example": ENV_EXAMPLE,
  };
  const shared = [".env", ".env.example"].find((name) => isAnothers(join(root, name)));
  const written = Object.entries(files).map(([path, text]) => create(join(root, path), text));
  const ignored = !found || (await tryGit(root, ["check-ignore", "-q", ".env"])).exitCode === 0;
  const remarks = [
    !found && "This folder is not a git repository, so slipway.config.yml is a form to fill in.",
    found && !found.origin && `It has no remote named origin: replace ${UNKNOWN_OWNER} in slipway.config.yml.`,
    found?.finish && `${found.finish.why} That suggests \`finish: ${found.finish.step}\`.`,
    shared &&
      `${shared} here is another program's. Slipway would take its DATABASE_URL and PORT, so give the service a folder of its own.`,
  ].filter(Boolean);
  const firstStep = shared
    ? "Move slipway.config.yml to a new folder and run `slipway init` there. Copy its .env.example to .env and fill it in."
    : `Copy .env.example to .env and fill it in.${ignored ? "" : " First add .env and .slipway/ to .gitignore."}`;

  process.stdout.write(
    printable(`${[...written, ...remarks].join("\n")}

Create the Slack app:
${slackAppLink()}

Create the GitHub App, unless you will use a token. For an organisation, put organizations/NAME/ before settings/.
${gitHubAppLink(found?.name ?? null, process.env.GITHUB_API_URL)}

Next:
1. ${firstStep}
2. Put your channels and approvers in slipway.config.yml, and /invite @slipway to each channel.
3. Run \`slipway doctor\`, then \`slipway serve\`.
4. In Slack, write: @slipway prepare
`),
  );
}

/** Whether a file of variables is there, and is not Slipway's. */
function isAnothers(file: string): boolean {
  try {
    const text = readFileSync(file, "utf8");
    return text.includes("=") && !/SLIPWAY_|SLACK_BOT_TOKEN/.test(text);
  } catch {
    return false;
  }
}
