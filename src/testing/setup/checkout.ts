// How far the user's own checkout can be trusted.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, tryGit } from "../../base/git.ts";
import { isWithheld, reachesOut } from "../ci/commands.ts";
import type { Run } from "../process.ts";
import { manifestOf, readTexts, upFrom } from "../project.ts";
import { quote } from "../shell.ts";
import type { TestJob } from "../types.ts";
import { hasFreshModules } from "./node-modules.ts";
import { missingFromPython } from "./python-env.ts";
import type { Wanted } from "./site.ts";

const OUTPUTS = ["dist", "build", "lib", "out"];
const NOT_OUTPUT = /^(node_modules|coverage|te?mp|logs?|reports?)$/;
const NOT_DEPENDENCIES = [":/", ":!node_modules", ":!.venv"];

/** What is uncommitted, apart from installed dependencies, which not everyone ignores. */
export const uncommitted = (dir: string): Promise<string> =>
  git(dir, ["status", "--porcelain", "--untracked-files=normal", "--", ...NOT_DEPENDENCIES]);

export async function isCleanAt(dir: string, commit: string): Promise<boolean> {
  const { stdout } = await tryGit(dir, ["rev-parse", "--is-inside-work-tree", "HEAD"]);
  return `${stdout}` === `true\n${commit}\n` && !(await uncommitted(dir));
}

/** The packages that the user's checkout lacks for this commit, or null if its dependencies cannot be used at all. */
export async function missingFromCheckout(job: TestJob, wanted: Wanted, run: Run): Promise<string[] | null> {
  const { dir, plan } = wanted;
  // Nothing shows whether an unknown set-up has been done.
  if (plan.installed.length === 0) return plan.setup ? null : [];
  const isThere = plan.installed.every((path) => existsSync(join(dir, path)));
  if (plan.kind === "Node") return (await hasFreshModules(wanted)) ? [] : null;
  if (plan.kind === "Python" && !job.settings.setup) return missingFromPython(wanted, run);
  // The other build tools notice for themselves what is stale.
  return isThere && !(job.settings.setup && (plan.kind === "Go" || plan.kind === "Python")) ? [] : null;
}

/** Whether it has ignored files besides its dependencies, which a set-up may have made from another commit. */
export const hasIgnoredFiles = async (dir: string): Promise<boolean> =>
  (await git(dir, ["ls-files", "-oi", "--directory", "--exclude-standard"]))
    .split("\n")
    .some((path) => path && !/(^|\/)(node_modules|\.venv|\.env.*|\.DS_Store)\/?$/.test(path));

/** The folders that a Node package's tests or entry points name and that are not committed, and so must be built. */
export async function buildOutputOf({ dir, commit, project, plan }: Wanted): Promise<string[]> {
  if (plan.kind !== "Node") return [];
  const [ignored = ""] = (await readTexts(dir, commit, [".gitignore"])).values();
  const listed = ignored.split("\n").flatMap((line) => /^\/?([\w-]+)\/?\s*$/.exec(line)?.[1] ?? []);
  const isCommitted = (name: string): boolean =>
    project.files.some((file) => `/${file}`.includes(`/${name}/`) && !/(^|\/)(tests?|fixtures?)\//.test(file));
  const candidates = [...new Set([...OUTPUTS, ...listed.slice(0, 50)])];
  const names = candidates.filter((name) => !NOT_OUTPUT.test(name) && !isCommitted(name)).join("|");
  if (!names) return [];
  const pattern = `(\\./|["'])(${names})/|\\./(${names})["']|"test":.* (${names})[/"]`;
  const places = ["*test*", "*spec*", "*package.json"].map((glob) => `:(top)${glob}`);
  const { stdout } = await tryGit(dir, ["grep", "-ohIE", pattern, commit, "--", ...places]);
  return [...new Set(`${stdout}`.split("\n").flatMap((found) => /([\w-]+)\W$/.exec(found.slice(-100))?.[1] ?? []))];
}

const buildsItself = ({ project, plan }: Wanted): boolean => {
  const { pretest, test } = manifestOf(project, plan.folder).scripts;
  return /\bbuild\b/.test(`${pretest} ${test} ${plan.command}`);
};

/** Those of `outputs` that the checkout has from a build which Slipway knows nothing of. */
export const builtByHand = (wanted: Wanted, outputs: string[]): string[] =>
  wanted.plan.isAsInCi || buildsItself(wanted)
    ? []
    : outputs.filter((name) => existsSync(join(wanted.dir, wanted.plan.folder, name)));

/** The build script, for where no workflow shows what comes before the tests. They may not need it, so it may fail. */
export function guessBuild(wanted: Wanted): string | null {
  const { project, plan } = wanted;
  const folders = upFrom(plan.folder).filter((folder) => manifestOf(project, folder).scripts.build);
  const folder = folders.includes(plan.setupFolder) ? plan.setupFolder : folders[0];
  if (folder === undefined || plan.isAsInCi || plan.jobs[0]?.commands.some(isWithheld)) return null;
  const command = `${plan.manager} run build`;
  if (buildsItself(wanted) || reachesOut({ ...project, scripts: new Map() }, folder, command)) return null;
  return `${folder ? `cd ${quote(folder)} && ` : ""}${command} || true`;
}
