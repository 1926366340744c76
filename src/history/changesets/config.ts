import { messageOf, ReleaseError } from "../../base/errors.ts";
import { textsAt } from "../workspace/members.ts";

export const CONFIG = ".changeset/config.json";

export type Settings = Record<string, unknown>;

// The plan, the settings and every package's changelog ask for the same commit's.
let latest: { key: string; config: Promise<Settings> } | undefined;

/** What changesets' config.json holds in a commit; empty if there is none. */
export function readConfig(dir: string, commit: string): Promise<Settings> {
  const key = `${dir} ${commit}`;
  if (latest?.key === key) return latest.config;
  const config = textsAt(dir, commit)([CONFIG]).then(([file]) => objectIn(CONFIG, file?.text ?? "{}"));
  latest = { key, config };
  config.catch(() => (latest = undefined));
  return config;
}

export function objectIn(path: string, text: string): Settings {
  let cause = "it holds no object";
  try {
    const value: unknown = JSON.parse(text);
    if (value instanceof Object && !Array.isArray(value)) return { ...value };
  } catch (error) {
    cause = messageOf(error);
  }
  throw new ReleaseError("bad_changesets", {
    problem: `${path} cannot be read: ${cause}.`,
    fix: "Make it a valid JSON object.",
  });
}
