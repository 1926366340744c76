import { posix } from "node:path";
import { ReleaseError } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { testJobsAt } from "../ci/jobs.ts";
import { planTests } from "../ci/plan.ts";
import type { TestPlan } from "../detect.ts";
import type { Finished } from "../process.ts";
import { type Project, readProject } from "../project.ts";
import type { TestJob } from "../types.ts";
import { createShelf, type Shelf } from "./installs.ts";
import { prepare } from "./prepare.ts";
import { openWorkspace, type Workspace } from "./workspace.ts";

/** A commit that is ready to be tested: the user's own checkout, or a copy. */
export interface Site {
  commit: string;
  root: string;
  inPlace: boolean;
  files: string[];
  plan: TestPlan;
  /** How the set-up ended, if it failed. */
  failedSetup: Finished | null;
  /** What it was found to lack while it was prepared. `lacksOf` gives all. */
  lacks: Said[];
  workspace: Workspace;
  /** Runs the plan's build first, until that has passed once. */
  run(line: string, timeoutMs: number): Promise<Finished>;
}

export interface Sites {
  /** Null when nothing shows how to test the commit. Opening another commit ends the use of the last. */
  open(commit: string, options: { timeoutMs: number; copy?: boolean }): Promise<Site | null>;
  close(): Promise<void>;
}

/** Makes sites only when a step asks, so that a replay makes none and a resumed run makes its own. */
export function createSites(job: TestJob): Sites {
  let workspace: Workspace | undefined;
  let shelf: Shelf | undefined;
  let last: Site | undefined;
  return {
    close: async () => workspace?.remove(),
    async open(commit, { timeoutMs, copy = false }) {
      if (last?.commit === commit && !copy) return last;
      last = undefined;
      const dir = await job.dir();
      const project = await readProject(dir, commit);
      const plan = planTests(project, job.release.path, job.settings, await testJobsAt(dir, commit, project));
      if (!plan) return refuseBadManifest(project, job.release.path);
      workspace ??= await openWorkspace(dir, job.sandbox, job.signal);
      shelf ??= createShelf(workspace);
      last = await prepare(job, workspace, shelf, { dir, commit, project, plan, timeoutMs, copy });
      return last;
    },
  };
}

function refuseBadManifest({ manifests }: Project, path: string): null {
  const [broken] = ["package.json", "pnpm-workspace.yaml"]
    .flatMap((name) => manifests.get(posix.join(path, name)) ?? [])
    .filter(({ problem }) => problem);
  if (!broken) return null;
  const problem = `${broken.path} is ${broken.problem}.`;
  throw new ReleaseError("bad_manifest", { problem, fix: "Mend it, so that its test script can be found." });
}

/** A commit that is to be tested. `dir` is the repository that holds it. */
export interface Wanted {
  dir: string;
  commit: string;
  project: Project;
  plan: TestPlan;
  timeoutMs: number;
  copy: boolean;
}
