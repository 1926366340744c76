// What every form of `init` does and says about the repository itself.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeMove, repoSettingsOf, stepsToLeave } from "../moving/report.ts";
import { create } from "./create.ts";
import type { Survey } from "./survey.ts";
import { repoFile } from "./templates.ts";

export const hasCarried = ({ carried }: Survey): boolean => Object.keys(repoSettingsOf(carried)).length > 0;

export function createRepoFile(found: Survey): string {
  const file = join(found.root, ".github/slipway.yml");
  const isThere = [file, file.replace(/yml$/, "yaml")].some(existsSync);
  return create(file, repoFile(found)) + (isThere && hasCarried(found) ? " See that it has the settings below." : "");
}

export const remarksOn = ({ finish, moves, carried }: Survey): string[] => [
  ...(finish && !carried.finish ? [`${finish.why} That suggests \`finish: ${finish.step}\`.`] : []),
  ...moves.map((move) => `\n${describeMove(move)}`),
];

export const stepsToMove = ({ moves }: Survey): string[] => [
  ...(moves.length > 0
    ? ["Run `slipway prepare --check 3`, to see how Slipway would have made your last releases."]
    : []),
  ...moves.flatMap(stepsToLeave),
];

export const numbered = (steps: (string | false | null)[]): string =>
  ["\nNext:", ...steps.filter(Boolean).map((step, i) => `${i + 1}. ${step}`)].join("\n");
