import { git } from "../base/git.ts";
import type { Author } from "../record/release.ts";
import { type Group, isMerge } from "./group.ts";

const QUICK_LOOK = 1_000;

export const isBot = (name: string): boolean =>
  /\[bot\]|[-_ ](ro)?bot$|^(dependabot|renovate|greenkeeper|github[- ]actions|pre-commit-ci)/i.test(name);

/** The names and addresses of all who wrote `commit` or its ancestors; null if a quick look could not reach them all. */
export async function earlierAuthors(dir: string, commit: string, thorough: boolean): Promise<Set<string> | null> {
  const limit = thorough ? [] : [`--max-count=${QUICK_LOOK + 1}`];
  const format = "--format=%x00%an%n%ae%n%(trailers:key=Co-authored-by,valueonly)";
  const commits = (await git(dir, ["log", format, ...limit, commit, "--"])).split("\0").slice(1);
  if (!thorough && commits.length > QUICK_LOOK) return null;
  return new Set(
    commits
      .flatMap((text) =>
        text
          .toLowerCase()
          .split(/[\n<>]/)
          .map((part) => part.trim()),
      )
      .filter(Boolean),
  );
}

const coAuthorsOf = (body: string): { name: string; email: string }[] =>
  (body.match(/^co-authored-by:[^<\n]*<[^>\n]*/gim) ?? []).map((line) => {
    const [name = "", email = ""] = line.slice("co-authored-by:".length).split("<");
    return { name: name.trim(), email };
  });

/** Those who wrote a change. Whoever only merged it is not among them. */
export function authorsOf({ commits, pull }: Group, earlier: Set<string> | null): Author[] {
  const written = commits.filter((commit) => !isMerge(commit));
  const people = (written.length > 0 ? written : commits).flatMap((commit) => [commit, ...coAuthorsOf(commit.body)]);
  const authors: Author[] = [];
  const seen = new Set<string>();
  for (const { name, email } of people) {
    const byName = name.toLowerCase();
    const byEmail = email.toLowerCase() || byName;
    if (seen.has(byName) || seen.has(byEmail)) continue;
    seen.add(byName).add(byEmail);
    const login = /^(?:\d+\+)?([^@]+)@users\.noreply\.github\.com$/i.exec(email)?.[1] ?? null;
    const bot = isBot(name) || isBot(login ?? "");
    const firstTime = !bot && earlier !== null && !earlier.has(byName) && !earlier.has(byEmail);
    authors.push({ name, login, bot, firstTime });
  }
  if (authors[0] && pull && !authors.some(({ login }) => login === pull.author)) authors[0].login ??= pull.author;
  return authors;
}
