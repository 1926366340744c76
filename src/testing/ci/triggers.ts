// What starts a GitHub Actions workflow.

import { type CommittedFile, listFiles, readFiles } from "../../base/tree.ts";

export type Filters = Record<string, string[] | undefined>;

/** The events that start a workflow, each with its filters, such as `{push: {tags: ["v*"]}}`. */
export type Triggers = Record<string, Filters | undefined>;

const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.entries(value)
    : [value ?? []].flat().map((name) => [String(name), null]);

const filtersOf = (value: unknown): Filters =>
  Object.fromEntries(entriesOf(value).map(([key, values]) => [key, [values ?? []].flat().map(String)]));

/** A workflow's `on`, whether it is a name, a list or a map. */
export const eventsOf = (on: unknown): Triggers =>
  Object.fromEntries(entriesOf(on).map(([event, filters]) => [event, filtersOf(filters)]));

export async function workflowFiles(dir: string, commit: string): Promise<CommittedFile[]> {
  const paths = (await listFiles(dir, commit)).paths.filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path));
  return readFiles(dir, commit, paths);
}

/** GitHub's filter patterns: `?`, `+` and `[]` are as in a regular expression, and the last match decides. */
function matches(patterns: string[], name: string): boolean {
  const translate = (part: string): string =>
    ({ "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*" })[part] ??
    (/^(\[.+\]|[?+])$/.test(part) ? part : `\\${part.at(-1)}`);
  const last = patterns.findLast((pattern) => {
    const source = pattern.replace(/^!/, "").replace(/\*\*\/?|\[[\w.-]+\]|\\\W|\W/g, translate);
    try {
      return new RegExp(`^${source}$`).test(name);
    } catch {
      return false;
    }
  });
  return last !== undefined && !last.startsWith("!");
}

export function passes(filters: Filters, kind: string, name: string): boolean {
  const only = filters[kind];
  return only ? matches(only, name) : !matches(filters[`${kind}-ignore`] ?? [], name);
}

export function pushStarts(filters: Filters | undefined, kind: "branches" | "tags", name: string): boolean {
  if (!filters) return false;
  const names = (of: string): boolean => of in filters || `${of}-ignore` in filters;
  // Filtering only tags turns branches off, and the other way round.
  return (names(kind) || !names(kind === "tags" ? "branches" : "tags")) && passes(filters, kind, name);
}
