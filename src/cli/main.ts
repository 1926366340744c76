import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { failureOf, Interrupted } from "../base/errors.ts";
import { redact } from "../base/secrets.ts";
import type { ApiOptions } from "./api.ts";
import type { InitOptions } from "./init.ts";
import { type PrepareOptions, prepareCommand } from "./prepare.ts";
import type { ReplayOptions } from "./replay.ts";
import type { ListOptions } from "./runs.ts";
import type { ShowOptions } from "./show.ts";
import { printable } from "./terminal.ts";
import type { UnreleasedOptions } from "./unreleased.ts";

declare const SLIPWAY_VERSION: string;

const program = new Command("slipway")
  .description("Prepares release proposals with three parallel agents, and publishes them once approved.")
  .version(SLIPWAY_VERSION)
  .exitOverride()
  .showHelpAfterError("Add --help for the options and an example.")
  .addHelpText("after", "\nExample:\n  slipway prepare v2.3");

const command = (parent: Command, usage: string, description: string, example: string, isDefault = false): Command =>
  parent
    .command(usage, { isDefault })
    .description(description)
    .addHelpText("after", `\nExample:\n  slipway ${example}`);

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function whole(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

// Commands other than `prepare` are loaded only when they are used.
command(program, "prepare", "Propose a release of a local repository.", "prepare v2.3 --write")
  .argument(
    "[version...]",
    "2.3.0, v2.3, major, minor, patch, alpha, beta or rc, or a tag for each package; inferred if left out",
  )
  .option("--repo <dir>", "the repository", ".")
  .option("--from <ref>", "where the release starts; the previous release if left out")
  .option("--to <ref>", "the commit to release; HEAD if left out")
  .option("--path <dir>", "release one package, by its folder or name")
  .option("--no-model", "let rules write everything")
  .option("--no-tests", "run no tests")
  .option("--no-changelog", "leave the changelog alone, and make none")
  .option("--no-api", "do not compare the public API")
  .option("--dismiss <name>", "set aside an API finding that breaks nobody; may be repeated", collect)
  .option("--test-report <file>", "read a report instead of running tests; may be repeated", collect)
  .addOption(
    new Option("--check <n>", "make the last N releases again in a temporary copy, and show what differs")
      .argParser(whole)
      .conflicts(["write", "publish", "record", "from", "path"]),
  )
  .option("--write", "edit the changelog and version files in the working tree")
  .option("--json", "print the proposal as JSON")
  .option("--record <file>", "write the run's log, for `slipway replay`")
  .addOption(new Option("--publish", "publish the proposal to origin, after a confirmation").conflicts("write"))
  .option("--yes", "with --publish: do not ask")
  .option("--override <reason>", "with --publish: publish a blocked or unverified proposal")
  .addOption(
    new Option("--mode <mode>", "with --publish: how the release commit lands").choices(["direct", "pull-request"]),
  )
  .addOption(
    new Option("--finish <step>", "with --publish: where to stop").choices(["commit", "tag", "draft", "release"]),
  )
  .action((named: string[], options: PrepareOptions) => prepareCommand(named, options));

command(program, "api", "Compare the public API with the previous release's.", "api --from v2.2.0")
  .option("--repo <dir>", "the repository", ".")
  .option("--from <ref>", "what to compare with; the previous release if left out")
  .option("--to <ref>", "the commit to check; HEAD if left out")
  .option("--path <dir>", "only one package, by its folder or name")
  .option("--json", "print the findings as JSON")
  .action(async (options: ApiOptions) => (await import("./api.ts")).apiCommand(options));

command(program, "unreleased", "List what waits to be released, most urgent first.", "unreleased --json")
  .argument("[repositories...]", "in the bot's folder, their names; elsewhere, clones")
  .option("--repo <dir>", "a clone, even in the bot's folder; may be repeated", collect)
  .option("--json", "print the list as JSON")
  .action(async (names: string[], options: UnreleasedOptions) =>
    (await import("./unreleased.ts")).unreleasedCommand(names, options),
  );

command(
  program,
  "replay",
  "Run a recording, a saved Slack event or a webhook body again.",
  "replay examples/mention.json --repo .",
)
  .argument("<file>")
  .option("--repo <dir>", "the repository, for a saved event or --live", ".")
  .option("--no-model", "never contact a model")
  .option("--live", "keep a recording's facts, ask the model afresh, and show what differs")
  .option("--json", "print the proposal as JSON")
  .action(async (file: string, options: ReplayOptions) => (await import("./replay.ts")).replayCommand(file, options));

async function service(role: "serve" | "worker", port?: number): Promise<void> {
  await (await import("../service/serve.ts")).runService(role, port);
  // A socket that is still closing must not hold up a redeployment.
  process.exit(0);
}

command(program, "serve", "Answer Slack and GitHub.", "serve").action(() => service("serve"));

command(program, "worker", "Work on the runs in the database at SLIPWAY_DATABASE_URL.", "worker --port 3001")
  .option("--port <port>", "serve /healthz and /metrics here", whole)
  .action(({ port }: { port?: number }) => service("worker", port));

command(program, "doctor", "Check the settings and all that they point to.", "doctor").action(async () =>
  (await import("./doctor.ts")).doctorCommand(),
);

command(program, "init", "Write settings, and carry over those of another release tool.", "init --action")
  .argument("[repositories...]", "add these to the bot in this folder, each as OWNER/NAME or a clone")
  .option("--action [uses]", "write a workflow for the GitHub Action, which is at OWNER/REPO@REF")
  .action(async (named: string[], options: InitOptions) => (await import("./init.ts")).initCommand(named, options));

program
  .command("action", { hidden: true })
  .description("The GitHub Action's own step.")
  .action(async () => (await import("./action.ts")).actionCommand());

const runs = command(program, "runs", "Read what `serve` has stored.", "runs list --repo acme/widgets");

command(runs, "list", "List the latest runs.", "runs list --repo acme/widgets", true)
  .option("--repo <name>", "only this repository's; the owner may be left out")
  .option("--state <state>", "only those in this state, such as published; may be repeated", collect)
  .option("--releases", "only those that proposed a release, and no questions or reviews")
  .option("--limit <n>", "how many", whole, 20)
  .option("--json", "print them as JSON")
  .action(async (options: ListOptions) => (await import("./runs.ts")).listRuns(options));

command(runs, "show", "Print a run's timeline.", "runs show v2.3.0 --html trace.html")
  .argument("<run>", "a run's id, a release's tag, or a recording")
  .option("--repo <name>", "where several repositories have that tag")
  .addOption(
    new Option("--call <n>", "print exactly what the model was sent in call N").argParser(whole).conflicts("html"),
  )
  .option("--html [file]", "write one self-contained page; to standard output if no file is named")
  .action(async (run: string, options: ShowOptions) => (await import("./show.ts")).showRun(run, options));

command(
  runs,
  "export",
  "Print one run as a recording, or else the whole database.",
  "runs export 3f9a1c2b7d10 > run.jsonl",
)
  .argument("[run]", "a run's id")
  .action(async (run?: string) => (await import("./runs.ts")).exportRuns(run));

command(runs, "import", "Load a whole database that `runs export` printed.", "runs import everything.jsonl")
  .argument("<file>", "a file, or - for standard input")
  .action(async (file: string) => (await import("./runs.ts")).importRuns(file));

// `slipway … | head` closes the pipe, which is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? process.exitCode : 2),
);

/** Waits only for the output: an orderly end would also wait for Node to tidy up, and for any socket to close. */
function exit(code = process.exitCode, message = ""): void {
  process.stdout.write("", () => process.stderr.write(message, () => process.exit(code)));
}

program.parseAsync().then(
  () => exit(),
  (error: unknown) => {
    if (error instanceof CommanderError) return exit(error.exitCode === 0 ? 0 : 2);
    if (error instanceof Interrupted && error.why === "shutdown") return exit(130);
    const { problem, fix } =
      error instanceof Interrupted ? { problem: error.message, fix: "Try again." } : failureOf(error);
    exit(2, printable(redact(`slipway: ${problem}\n${fix}\n`)));
  },
);
