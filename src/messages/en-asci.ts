type Workflow = { workflow: string };
const code = (names: string[]): string => names.map((name) => `\`${name}\``).join(", ");

export const ASCI = {
  "suite.ci_steps_left": ({ workflow, commands }: Workflow & { commands: string[] }) =>
    `${workflow} also runs ${code(commands)}, which Slipway did not. Set tests.command in .github/slipway.yml to run more.`,
  "place.old_runtime": ({
    runtime,
    version,
    asked,
    source,
  }: Record<"runtime" | "version" | "asked" | "source", string>) =>
    `${runtime} is ${version} here, and ${source} asks for ${asked}. Put a newer one on the PATH.`,
  "place.services": ({ workflow, services }: Workflow & { services: string[] }) =>
    `${workflow} gives the tests a service that they do not have here: ${code(services)}. Start it and set its variables, or let CI's checks be the evidence.`,
  "place.secrets": ({ workflow, secrets }: Workflow & { secrets: string[] }) =>
    `${workflow} gives the tests ${code(secrets)} from its secrets. Set that here, or let CI's checks be the evidence.`,
  "place.steps": ({ workflow, commands }: Workflow & { commands: string[] }) =>
    `${workflow} first runs ${code(commands)}, which Slipway does not take. Put what the tests need in tests.setup in .github/slipway.yml.`,
  "place.output": ({ folders }: { folders: string[] }) =>
    `The tests use ${code(folders)}, which the checkout may hold from another commit, and nothing shows how it is built. Build it in tests.setup in .github/slipway.yml.`,
  "place.submodules": ({ workflow }: Workflow) =>
    `${workflow} checks out submodules, which a copy lacks. Fetch them in tests.setup in .github/slipway.yml.`,
  "place.packages": ({ packages, command }: { packages: string[]; command: string }) =>
    `The Python here has no current install of ${code(packages)}, and \`${command}\` failed. Install the project, or set tests.setup in .github/slipway.yml.`,
  "place.manager": ({ manager, reason }: { manager: string; reason: string }) =>
    `${manager} is not installed, and Corepack could not start it (${reason}). Install ${manager}.`,
};
