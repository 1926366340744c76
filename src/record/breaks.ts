import type { Api, ApiBreak } from "./api.ts";

export const findingsIn = (api: Api | null | undefined): ApiBreak[] => (api ? [...api.removed, ...api.changed] : []);

/** The findings that stand. */
export const breaksIn = (api: Api | null | undefined): ApiBreak[] =>
  findingsIn(api).filter(({ dismissed }) => !dismissed);

export function withDismissed(api: Api, names: string[]): Api {
  const mark = <T extends ApiBreak>(found: T): T =>
    names.includes(found.name) ? { ...found, dismissed: true } : found;
  return { ...api, removed: api.removed.map(mark), changed: api.changed.map(mark) };
}
