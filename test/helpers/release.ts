import { readRelease } from "../../src/history/release.ts";
import { partOf } from "../../src/record/packages.ts";

/** A copy in which each of Slipway's messages is its English text. */
export function inEnglish(value) {
  if (Array.isArray(value)) return value.map(inEnglish);
  if (value?.constructor !== Object) return value;
  if ("id" in value && "en" in value) return value.en;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inEnglish(each)]));
}

/** A release of one package as a flat record in English, which is shorter to assert on. */
export function flat(release) {
  const { previous, why, ...lead } = partOf(release);
  const { tag: previousTag = null, version: previousVersion = null, commit: previousCommit = null } = previous ?? {};
  return inEnglish({ ...lead, previous, previousTag, previousVersion, previousCommit, versionReason: why });
}

/** A release as the writers and the file editors get it. */
export const readLead = async (...args) => partOf(await readRelease(...args));
