import { git } from "../base/git.ts";
import type { PackageRelease } from "../record/packages.ts";
import { titleOf } from "./group.ts";
import { type Message, readMessage } from "./message.ts";
import { commitOf, openRepository } from "./repository.ts";
import { ownerOf, parseTag, schemeLike, versionTags } from "./tags.ts";
import { parseTitle } from "./title.ts";
import { compareVersions, isStable } from "./version.ts";

/** The releases of the same package before this one, highest first. A lightweight tag has no message. */
export async function earlierReleases(
  dir: string,
  release: PackageRelease,
  limit: number,
): Promise<{ tag: string; date: string; message: string }[]> {
  const current = parseTag(release.tag);
  if (!current) return [];
  const { tags } = schemeLike(versionTags(await openRepository(dir)), current);
  const names = tags
    .filter(({ version }) => compareVersions(version, current.version) < 0)
    .slice(0, Math.max(limit, 0))
    .map(({ name }) => name);
  return readTags(dir, names);
}

export async function readTags(
  dir: string,
  names: string[],
): Promise<{ tag: string; date: string; message: string }[]> {
  if (names.length === 0) return [];
  const message = "%(if)%(taggerdate)%(then)%(contents:subject)%0a%0a%(contents:body)%(end)";
  const format = `--format=%00%(refname:strip=2)%00%(creatordate:short)%00${message}`;
  const fields = (await git(dir, ["for-each-ref", format, ...names.map((name) => `refs/tags/${name}`)])).split("\0");
  return names.map((tag) => {
    const at = fields.indexOf(tag);
    return { tag, date: fields[at + 1] ?? "", message: fields[at + 2]?.trim() ?? "" };
  });
}

/** The first release with a pull request (`#655`) or commit, backports included. Its tag is null until it ships. */
export async function releaseThatShipped(
  dir: string,
  prOrSha: string,
): Promise<{ commit: string; title: string; tag: string | null } | null> {
  const wanted = prOrSha.trim();
  const number = /^(?:#(\d+)|(\d{1,6}))$/.exec(wanted)?.slice(1).find(Boolean);
  const sha = !number && /^[0-9a-f]{4,64}$/i.test(wanted) ? await commitOf(dir, wanted) : null;
  if (!number && !sha) return null;
  const search = ["--branches", "--remotes", "--tags", "--reverse", "--fixed-strings"];
  const found = number
    ? (await readLog(dir, [...search, `--grep=${number}`])).filter(
        (commit) => Number(commit.pull?.slice(1)) === Number(number) || commit.subject.includes(`(#${number}) (#`),
      )
    : [
        ...(await readLog(dir, ["-1", `${sha}`])),
        ...(await readLog(dir, [...search, `--grep=cherry picked from commit ${sha}`])),
      ];
  const [first] = found;
  if (!first) return null;
  const contains = found.map((commit) => `--contains=${commit.sha}`);
  const names = await git(dir, [
    "for-each-ref",
    "--sort=creatordate",
    "--format=%(refname:strip=2)",
    ...contains,
    "refs/tags",
  ]);
  const tags = names.split("\n").flatMap((name) => {
    const parsed = parseTag(name);
    return parsed ? { ...parsed, name } : [];
  });
  const plain = tags.filter(({ prefix }) => !ownerOf(prefix));
  const own = plain.length > 0 ? plain : tags.filter(({ prefix }) => !/nightly/.test(prefix));
  const tag = own.find(({ version }) => isStable(version)) ?? own[0];
  return { commit: first.sha, title: parseTitle(titleOf([first], first.pull)).text, tag: tag?.name ?? null };
}

async function readLog(dir: string, selection: string[]): Promise<(Message & { sha: string; parents: string[] })[]> {
  const log = await git(dir, ["log", "-z", "--no-notes", "--format=%H %P%n%B", ...selection, "--"]);
  return log
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [sha = "", ...parents] = entry.slice(0, entry.indexOf("\n")).trim().split(" ");
      return { sha, parents, ...readMessage(entry.slice(entry.indexOf("\n"))) };
    });
}
