import type { Api, ApiBreak } from "./api.ts";

export const findingsIn = (api: Api | null | undefined): ApiBreak[] => (api ? [...api.removed, ...api.changed] : []);

/** The findings that stand. */
export const breaksIn = (api: Api | null | undefined): ApiBreak[] =>
  findingsIn(api).filter(({ dismissed }) => !dismissed);

/** `names` are those of findings, or the ids of the changes that caused them. */
export function withDismissed(api: Api, names: string[]): Api {
  const mark = <T extends ApiBreak>(found: T): T => ({
    ...found,
    dismissed: names.includes(found.name) || names.includes(found.change ?? "") || undefined,
  });
  return { ...api, removed: api.removed.map(mark), changed: api.changed.map(mark) };
}
