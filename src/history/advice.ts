import { clip } from "../base/text.ts";
import type { PackageRelease } from "../record/packages.ts";
import { readOnly } from "./commits.ts";
import { readDescription, withListed } from "./message/description.ts";

const LONGEST_ADVICE = 1000;

/** What the authors of breaking changes tell users to do, by change. */
export async function readAdvice(dir: string, release: PackageRelease, ids: string[]): Promise<Record<string, string>> {
  const changes = release.changes.filter(({ id }) => ids.includes(id));
  const commits = await readOnly(
    dir,
    changes.flatMap((change) => change.commits),
  );
  const bySha = new Map(commits.map((commit) => [commit.sha, commit]));
  return Object.fromEntries(
    changes.map(({ id, title, commits: shas }) => {
      const texts = [
        readDescription(release.descriptions[id] ?? "", title),
        ...shas.flatMap((sha) => bySha.get(sha) ?? []),
      ];
      const footers = withListed(texts).flatMap(({ breaks }) => breaks);
      return [id, asAdvice([...new Set(footers)].join(" "))];
    }),
  );
}

export const asAdvice = (footers: string): string => clip(footers.trim(), LONGEST_ADVICE);
