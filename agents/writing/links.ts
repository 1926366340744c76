import { comparisonOf, historyOf, linkTo } from "../../src/history/hosts.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Change } from "../../src/record/release.ts";

/** What follows an entry, such as " (#12, #13)". */
export function citing(changes: Change[], webUrl: string | null): string {
  const references = changes.map(({ id, pr, commits }) => {
    const name = pr === null || id.startsWith("!") ? id : `#${pr}`;
    return linkTo(webUrl, pr === null ? (commits.at(-1) ?? id) : name, name);
  });
  return references.length > 0 ? ` (${references.join(", ")})` : "";
}

/** The commits of those changes that the project's changelog cites by their hashes. */
export function citingCommits(changes: Change[], webUrl: string | null): string {
  const references = changes.flatMap(({ commits, listedAs }) => {
    const [sha, hash] = [commits.at(-1), listedAs?.hash];
    return sha && hash ? linkTo(hash.isLinked ? webUrl : null, sha, sha.slice(0, hash.digits)) : [];
  });
  return references.length > 0 ? ` (${references.join(", ")})` : "";
}

export function compareLink({ webUrl, previous, tag }: PackageRelease): string[] {
  if (!webUrl) return [];
  const start = previous?.tag ?? previous?.commit;
  return [`**Full changelog:** ${start ? comparisonOf(webUrl, start, tag) : historyOf(webUrl, tag)}`];
}
