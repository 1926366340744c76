import { ReleaseError } from "../base/errors.ts";
import { initAction } from "./init/action.ts";
import { initFor, initHere } from "./init/bot.ts";
import { survey } from "./init/survey.ts";
import { printable } from "./terminal.ts";

export interface InitOptions {
  action?: string | true;
}

export async function initCommand(repositories: string[], { action }: InitOptions): Promise<void> {
  if (action && repositories.length > 0)
    throw new ReleaseError("bad_option", {
      problem: "--action is for the current repository, and takes no others.",
      fix: "Run `slipway init --action` in each of them.",
    });
  const here = repositories.length > 0 ? null : await survey(process.cwd());
  const lines = action
    ? initAction(here, action)
    : await (repositories.length > 0 ? initFor(repositories) : initHere(here));
  process.stdout.write(printable(`${lines.join("\n")}\n`));
}
