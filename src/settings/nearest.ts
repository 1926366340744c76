import { distance } from "fastest-levenshtein";
import { ReleaseError } from "../base/errors.ts";
import { listSome } from "../base/text.ts";

const bare = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, "");

/** How many letters apart two keys are. Letter case and separators do not count. */
export const keyDistance = (a: string, b: string): number => distance(bare(a), bare(b));

/** The known key that is closest to `key`, however far that is; `key` itself when none is known. */
export const nearestKey = (key: string, known: readonly string[]): string =>
  known.toSorted((a, b) => keyDistance(key, a) - keyDistance(key, b))[0] ?? key;

const shortName = (repo: string): string => repo.slice(repo.lastIndexOf("/") + 1);

/** The repository that a mistyped name, full or short, was probably meant for. */
export function nearestRepo(name: string, repos: string[]): string | undefined {
  const apart = (repo: string): number => keyDistance(name, name.includes("/") ? repo : shortName(repo));
  const slips = Math.ceil(shortName(name).length / 4);
  return repos.filter((repo) => apart(repo) <= slips).sort((a, b) => apart(a) - apart(b))[0];
}

export function unknownRepo(whoHas: string, name: string, repos: string[]): ReleaseError {
  const namesakes = repos.filter((repo) => shortName(repo).toLowerCase() === name.toLowerCase());
  if (namesakes.length > 1)
    return new ReleaseError("unknown_repo", {
      problem: `${name} could be ${namesakes.join(" or ")}.`,
      fix: "Name its owner too.",
    });
  const nearest = nearestRepo(name, repos);
  return new ReleaseError("unknown_repo", {
    problem: `${whoHas} no repository ${name}.`,
    fix: nearest ? `Did you mean ${nearest}?` : `It has ${listSome(repos, 10) || "none"}.`,
  });
}
