// The rule for a range on a sibling, wherever the repository has no tool that says otherwise.
import satisfies from "semver/functions/satisfies.js";
import { say } from "../../../messages/say.ts";
import type { Dependency } from "../../../packages/types.ts";
import type { Replacement } from "../../types.ts";
import { spelledFor } from "../numbers.ts";
import type { Bumping, Move } from "./bumping.ts";

/** An operator that admits the version after it, and that version. */
const ONE_VERSION = /^((?:workspace:)?(?:[\^~=]|[>~=]=)? *v?)(\d(?:[.+-]?(?![xX]\b)\w)*)$/;

/** npm's syntax for an ecosystem's range. */
export type ToSemver = (range: string) => string;

export const admits = (range: string, version: string): boolean =>
  satisfies(spelledFor("package.json", version), range, { loose: true });

export const versionNamedBy = ({ requirement }: Dependency): string | undefined =>
  ONE_VERSION.exec(requirement?.value ?? "")?.[2];

/** A range follows if it named the old version, or no longer admits the new one. */
export function followRange(
  { warnings }: Bumping,
  path: string,
  { name, kind, requirement }: Dependency,
  { from, to }: Move,
  toSemver: ToSemver,
): Replacement[] {
  if (!requirement) return [];
  const range = toSemver(requirement.value);
  const [, operator, named] = ONE_VERSION.exec(requirement.value) ?? [];
  // Raising a peer range that still holds would shut users out for nothing.
  if (admits(range, to) && (named !== from || kind === "peer")) return [];
  if (named) return [{ ...requirement, path, text: operator + to }];
  // A range with two ends or with alternatives is somebody's choice.
  warnings.push(say("ranges.outgrown", { path, name, range: requirement.value, version: to }));
  return [];
}

export const withoutProtocol: ToSemver = (range) => range.replace(/^workspace:/, "");
