import { connect } from "node:net";
import type { Said } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import { say } from "../../messages/say.ts";
import { isWithheld } from "../ci/commands.ts";
import type { CiJob } from "../ci/jobs.ts";
import { isLocalAddress } from "../ci/plan.ts";
import type { Site } from "./site.ts";

const TIMEOUT_MS = 10_000;

/**
 * What this place lacks that the repository's CI has, each as a sentence: a service, a secret, a step, submodules,
 * a package, or a runtime that is new enough. It runs commands, so it belongs inside a step.
 */
export async function lacksOf(site: Site): Promise<Said[]> {
  const [job] = site.plan.jobs;
  if (!job) return site.lacks;
  const workflow = job.path;
  const services = await missingServices(site, job);
  const secrets = await missingSecrets(site, job);
  const withheld = job.commands.filter(isWithheld).map(({ text }) => clip(text.replaceAll("\n", "; "), 80));
  const hasNoSubmodules = job.hasSubmodules && !site.inPlace && !/submodule/.test(site.plan.setup ?? "");
  return [
    ...site.lacks,
    ...(services.length > 0 ? [say("place.services", { workflow, services })] : []),
    ...(secrets.length > 0 ? [say("place.secrets", { workflow, secrets })] : []),
    ...(withheld.length > 0 ? [say("place.steps", { workflow, commands: withheld.slice(0, 3) })] : []),
    ...(hasNoSubmodules && site.files.includes(".gitmodules") ? [say("place.submodules", { workflow })] : []),
  ];
}

/** A service is here if something listens on its ports, and the tests are told of it as they are in CI. */
async function missingServices(site: Site, { services, env }: CiJob): Promise<string[]> {
  const addresses = Object.keys(env).filter((name) => isLocalAddress(env[name] ?? ""));
  const canReach = services.length > 0 && site.workspace.hasNetwork && (await unset(site, addresses)).length === 0;
  const missing = services.map(async ({ name, ports }) => {
    const isHere = canReach && ports.length > 0 && (await Promise.all(ports.map(isListening))).every(Boolean);
    return isHere ? [] : [name];
  });
  return (await Promise.all(missing)).flat();
}

const isListening = (port: number): Promise<boolean> =>
  new Promise((resolve) => {
    if (port > 65_535) return resolve(false);
    const socket = connect({ host: "127.0.0.1", port, timeout: 1000 });
    for (const event of ["connect", "error", "timeout"]) {
      socket.on(event, () => {
        socket.destroy();
        resolve(event === "connect");
      });
    }
  });

/** Only those that the code reads: most secrets are for an upload or a cache. */
async function missingSecrets(site: Site, { secrets }: CiJob): Promise<string[]> {
  const missing = [];
  for (const name of await unset(site, secrets)) {
    if (await holds(site, `git grep -qw ${name} -- ':!.*' ':!*.md' ':!*.yml' ':!*.yaml'`)) missing.push(name);
  }
  return missing;
}

async function unset(site: Site, names: string[]): Promise<string[]> {
  const missing = [];
  for (const name of names.filter((name) => /^[A-Za-z_]\w*$/.test(name)).slice(0, 20)) {
    if (!(await holds(site, `test -n "$${name}"`))) missing.push(name);
  }
  return missing;
}

const holds = async ({ workspace, root }: Site, line: string): Promise<boolean> =>
  (await workspace.run(line, { cwd: root, timeoutMs: TIMEOUT_MS })).exitCode === 0;
