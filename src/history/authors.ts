import { git } from "../base/git.ts";
import { listFiles } from "../base/tree.ts";
import type { Author } from "../record/release.ts";
import { isBot } from "./bots.ts";
import type { Commit } from "./commits.ts";
import { type Group, isMerge } from "./group.ts";
import { trailersOf } from "./message/description.ts";

const QUICK_LOOK = 1_000;

type Identity = Pick<Commit, "name" | "email">;

/** One person, under all the names and addresses that they wrote with. */
interface Person extends Omit<Author, "firstTime"> {
  keys: string[];
}

export type People = (identity: Identity) => Person | undefined;

/** The names and addresses of all who wrote `commit` or its ancestors; null if a quick look could not reach them all. */
export async function earlierAuthors(
  dir: string,
  commit: string,
  mailmapAt: string,
  thorough: boolean,
): Promise<Set<string> | null> {
  const limit = thorough ? [] : [`--max-count=${QUICK_LOOK + 1}`];
  const format = "--format=%x00%aN%n%aE%n%(trailers:key=Co-authored-by,valueonly)";
  const log = await git(dir, [...withMailmap(mailmapAt), "log", format, ...limit, commit, "--"]);
  if (!thorough && log.split("\0").length > QUICK_LOOK + 1) return null;
  return new Set([...new Set(log.toLowerCase().split(/[\0\n<>]/))].map((part) => part.trim()));
}

const withMailmap = (commit: string): string[] => ["-c", `mailmap.blob=${commit}:.mailmap`];
const asContact = ({ name, email }: Identity): string => `${name} <${email}>`;

function fromContact(contact: string): Identity[] {
  const [name = "", email] = contact.split(/[<>]/);
  return email === undefined ? [] : [{ name: name.trim(), email }];
}

/** Those who wrote a change. Whoever only merged it is not among them. */
function writersOf({ commits }: Group): Identity[] {
  const onlyMerges = commits.every(isMerge);
  const writers: Identity[] = [];
  for (const commit of commits) {
    if (isMerge(commit) && !onlyMerges) continue;
    writers.push(commit);
    if (commit.trailers.length > 0) writers.push(...trailersOf([commit], "co-authored-by").flatMap(fromContact));
  }
  return writers;
}

/** Who is who among the writers of `groups`, by the `.mailmap` of `commit` and by the names and addresses that they share. */
export async function readPeople(dir: string, commit: string, groups: Group[]): Promise<People> {
  const identities = new Map<string, Identity>();
  for (const group of groups) for (const identity of writersOf(group)) identities.set(asContact(identity), identity);
  const input = [...identities.keys()].map((contact) => `${contact}\n`).join("");
  const hasMailmap = input && (await listFiles(dir, commit)).paths.includes(".mailmap");
  const mapped = hasMailmap ? await git(dir, [...withMailmap(commit), "check-mailmap", "--stdin"], { input }) : "";
  return peopleAmong(
    [...identities.values()],
    mapped.split("\n").map((line) => fromContact(line)[0]),
  );
}

/** `proper` has what the mailmap makes of each identity. */
export function peopleAmong(identities: Identity[], proper: (Identity | undefined)[] = []): People {
  const byKey = new Map<string, Person>();
  for (const [place, written] of identities.entries()) {
    const { email } = proper[place] ?? written;
    const name = proper[place]?.name || written.name || email;
    const login = loginIn(email) ?? loginIn(written.email);
    const bot = isBot(name, email) || isBot(written.name, written.email) || isBot(login ?? "");
    // An address such as noreply@github.com is anyone's, and an assistant may have a person's name.
    const own = [name, login ?? "", /^no-?reply@|^[^@]*$/i.test(email) ? "" : email].filter(Boolean);
    const keys = [asContact(written), ...(bot ? [] : [...own, unaccented(name)].map((key) => key.toLowerCase()))];
    // Two accounts under one first name are two people.
    const isOther = (other: Person): boolean =>
      !name.includes(" ") && !!login && !!other.login && other.login.toLowerCase() !== login.toLowerCase();
    const known = [...new Set(keys.flatMap((key) => byKey.get(key) ?? []))].filter((other) => !isOther(other));
    const all = [...known, { name, login, bot, keys }];
    const person: Person = {
      name: all.find((each) => each.name.includes(" "))?.name ?? all[0]?.name ?? name,
      login: all.find((each) => each.login)?.login ?? null,
      bot,
      keys: [...new Set(all.flatMap((each) => each.keys))],
    };
    for (const key of person.keys) byKey.set(key, person);
  }
  return (identity) => byKey.get(asContact(identity));
}

const unaccented = (name: string): string => name.normalize("NFD").replace(/[\u0300-\u036f]/g, "");

const loginIn = (email: string): string | null =>
  /^(?:\d+\+)?([^@]+)@users\.noreply\.github\.com$/i.exec(email)?.[1] ?? null;

export function authorsOf(group: Group, people: People, earlier: Set<string> | null): Author[] {
  const writers = new Set(
    writersOf(group)
      .map(people)
      .filter((person) => person !== undefined),
  );
  const authors = [...writers].map(({ name, login, bot, keys }) => ({
    name,
    login,
    bot,
    firstTime: !bot && earlier !== null && !keys.some((key) => earlier.has(key)),
  }));
  const opener = group.pull?.author;
  if (authors[0] && opener && !isBot(opener) && !authors.some(({ login }) => login === opener))
    authors[0].login ??= opener;
  return authors;
}
