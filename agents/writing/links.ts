import { pageOf } from "../../src/history/repository.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Change } from "../../src/record/release.ts";

/** What follows an entry, such as " (#12, #13)". */
export function citing(changes: Change[], webUrl: string | null): string {
  const references = changes.map(({ id, pr, commits }) => {
    if (!webUrl) return id;
    return `[${id}](${pageOf(webUrl, pr === null ? (commits.at(-1) ?? id) : `#${pr}`)})`;
  });
  return references.length > 0 ? ` (${references.join(", ")})` : "";
}

export function compareLink({ webUrl, previous, tag }: PackageRelease): string[] {
  if (!webUrl) return [];
  const inUrl = (ref: string): string => encodeURIComponent(ref).replaceAll("%2F", "/");
  const start = previous?.tag ?? previous?.commit;
  return [`**Full changelog:** ${webUrl}/${start ? `compare/${inUrl(start)}...` : "commits/"}${inUrl(tag)}`];
}
