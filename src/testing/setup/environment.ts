import { join } from "node:path";
import { manifestOf, upFrom } from "../project.ts";
import type { TestJob } from "../types.ts";
import type { Wanted } from "./site.ts";
import type { Workspace } from "./workspace.ts";

/** Where a commit's commands run, and with what. */
export interface Setting {
  root: string;
  /** Whether the dependencies are those of the user's checkout. */
  borrows: boolean;
  toolchain: string[];
}

export function environmentOf(
  job: TestJob,
  { copy, outbox }: Workspace,
  { dir, project, plan }: Wanted,
  { root, borrows, toolchain }: Setting,
): { env: Record<string, string>; programs: string[] } {
  const folder = join(root, plan.folder);
  const pnpm = plan.jobs[0]?.versions.find(({ tool, version }) => tool === "pnpm" && /^\d[\d.]*$/.test(version));
  const isPinned = !!manifestOf(project, plan.setupFolder).packageManager;
  return {
    programs: [
      ...upFrom(plan.folder).map((above) => join(root, above, "node_modules/.bin")),
      join(borrows ? dir : root, plan.folder, ".venv/bin"),
      ...toolchain,
    ],
    env: {
      RELEASE_PATH: job.release.path || ".",
      PYTHONDONTWRITEBYTECODE: "1",
      // This moves pytest's cache out of the checkout. The option for that is an error where the cache is turned off.
      TOX_ENV_DIR: outbox,
      // pnpm would reinstall what it finds moved, even through a link into the checkout.
      pnpm_config_verify_deps_before_run: "false",
      ...(pnpm && !isPinned && plan.manager === "pnpm" && { COREPACK_WANTS: `@${pnpm.version}` }),
      // The package may be installed too, from another commit.
      ...(plan.kind === "Python" && borrows && { PYTHONPATH: `${join(folder, "src")}:${folder}` }),
      ...(plan.kind === "Cargo" &&
        root === copy &&
        !job.settings.command &&
        !plan.build && { CARGO_TARGET_DIR: join(outbox, "target") }),
      ...(!job.settings.setup && plan.setup?.includes("bundle install") && { BUNDLE_PATH: join(outbox, "gems") }),
    },
  };
}
