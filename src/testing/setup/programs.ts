import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";

export const foldersOnPath = (): string[] => (process.env.PATH ?? "").split(":").filter(isAbsolute);

export const findProgram = (name: string): string | undefined =>
  foldersOnPath()
    .map((folder) => join(folder, name))
    .find(existsSync);

/** Whether only Corepack, which comes with Node, can start this package manager here. */
export const needsCorepack = (manager: string): boolean => !findProgram(manager) && !!findProgram("corepack");

/** Does what `corepack enable` would, in a folder of Slipway's own. `COREPACK_WANTS` is a version, as in `@9`. */
export async function writeShims(folder: string): Promise<void> {
  await mkdir(folder);
  for (const manager of ["pnpm", "yarn"].filter(needsCorepack)) {
    const script = `#!/bin/sh\nexec corepack "${manager}$COREPACK_WANTS" "$@"\n`;
    await writeFile(join(folder, manager), script, { mode: 0o755 });
  }
}
