import { escapeMarkdown } from "../../src/base/markdown.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Author } from "../../src/record/release.ts";

/** The people behind the changes that are `described`. */
export function credits({ changes, previous }: PackageRelease, described: Set<string>): string[] {
  const authors = changes.flatMap(({ id, authors }) => (described.has(id) ? authors : [])).filter(({ bot }) => !bot);
  // One person may have a login on a pull request and none on a direct commit.
  const logins = new Map(authors.flatMap(({ name, login }) => (login ? [[name, login]] : [])));
  const people = new Map<string, Author>();
  for (const author of authors) {
    const login = author.login ?? logins.get(author.name) ?? null;
    const key = login ? `@${login.toLowerCase()}` : author.name;
    people.set(key, { ...author, login, firstTime: author.firstTime && people.get(key)?.firstTime !== false });
  }
  return [...people.values()].map(({ name, login, firstTime }) => {
    const who = login && /^[\w-]+$/.test(login) ? `@${login}` : escapeMarkdown(name);
    // In a first release everyone is new.
    return `- ${who}${firstTime && previous ? " (first contribution)" : ""}`;
  });
}
