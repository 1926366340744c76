// Which packages a query names.
import { failureOf, ReleaseError } from "../../base/errors.ts";
import type { Said } from "../../base/said.ts";
import { listSome } from "../../base/text.ts";
import type { ReleaseQuery } from "../../record/inputs.ts";
import { readPackage } from "../packages.ts";
import { findSubject, parseRequest, type Request } from "../range.ts";
import { ownerOf, parseTag, type TagName } from "../tags.ts";
import { compareVersions } from "../version.ts";
import { firstScheme } from "./claims.ts";
import { subjectOf } from "./layout.ts";
import type { Inquiry, Layout, Subject } from "./types.ts";

export interface Wanted {
  subject: Subject;
  request: Request;
  /** As the person wrote it. */
  typed: string;
  /** Where a footer or a branch asks for the version. */
  why?: Said;
}

/** What `tags`, `path` or a tag in the query names. It is empty when the packages are for Slipway to find. */
export async function findWanted(inquiry: Inquiry): Promise<Wanted[]> {
  const { query, layout, ends } = inquiry;
  if (query.tags?.length) return withoutFollowers(await findTagged(inquiry, query.tags));
  const { request, named } = parseRequest(query.version);
  const typed = query.version?.trim() ?? "";
  const tags = [named, parseTag(ends.to.tag ?? ""), parseTag(ends.from?.tag ?? "")];
  const isNamed = query.path || layout.members.length === 0 || tags.some((tag) => tag && ownerOf(tag.prefix));
  if (isNamed) return [{ subject: await findNamed(inquiry, query), request, typed }];
  return layout.main && request ? [{ subject: layout.main, request, typed }] : [];
}

/** The one package that a query's path or tags lead to, which need not be in a workspace. */
export async function findNamed({ repo, ends, root, layout }: Inquiry, query: ReleaseQuery): Promise<Subject> {
  const tags = [parseRequest(query.version).named, parseTag(ends.to.tag ?? ""), parseTag(ends.from?.tag ?? "")];
  const owned = tags.find((tag) => tag && ownerOf(tag.prefix));
  const member = owned && !query.path ? memberTagged(layout, owned) : undefined;
  if (member) return member;
  const { path, scheme } = await findSubject(repo, query, ends);
  const { main, separate } = layout;
  const known = [main ?? [], separate].flat().find((subject) => subject.path === path);
  if (known) return scheme.tags.length > 0 && (owned || (known === main && !path)) ? { ...known, scheme } : known;
  const members = layout.members.filter((each) => each.path === path);
  const isMain = main && scheme.tags[0] && scheme.tags[0].name === main.scheme.tags[0]?.name;
  if (isMain && !path) return { ...main, scheme };
  // The shared tag is a release of all that share it.
  const followers =
    isMain && main.followers.some((each) => each.member.path === path)
      ? [
          ...main.members
            .filter(({ version }) => version === members[0]?.version)
            .map((root) => ({ member: root, scheme: null })),
          ...main.followers,
        ]
      : [];
  return { ...(path ? await readPackage(repo.dir, ends.to.commit, path) : root), scheme, members, followers };
}

function memberTagged({ main, separate, memberNamed }: Layout, { prefix }: TagName): Subject | undefined {
  const member = memberNamed(ownerOf(prefix));
  if (!member) return undefined;
  const own = separate.find(({ members }) => members.includes(member));
  const follower = main?.followers.find((each) => each.member === member);
  if (main && !own && (main.members.includes(member) || (follower && !follower.scheme))) return main;
  const subject = own ?? subjectOf(member, follower?.scheme ?? firstScheme(member, new Map()));
  // `ui@2.0.0` is short for `@acme/ui@2.0.0` where the tags so far are spelled so.
  const isShort = subject.scheme.tags.length > 0 && ownerOf(subject.scheme.prefix) !== ownerOf(prefix);
  return isShort ? subject : { ...subject, scheme: { ...subject.scheme, prefix } };
}

/** The package and version of each tag. */
export async function findTagged(inquiry: Inquiry, tags: string[]): Promise<Wanted[]> {
  const wanted = new Map<string, Wanted>();
  for (const typed of tags.map((tag) => tag.trim())) {
    const tag = parseTag(typed);
    const subject = tag && (await subjectTagged(inquiry, typed, tag));
    if (!tag || !subject) throw unknownTag(typed, inquiry.layout);
    const earlier = wanted.get(subject.path);
    if (earlier) {
      throw new ReleaseError("repeated_package", {
        problem: `${earlier.typed} and ${typed} both name ${subject.name ?? (subject.path || "the whole repository")}.`,
        fix: "Name each package once.",
      });
    }
    wanted.set(subject.path, { subject, request: tag.version, typed });
  }
  return [...wanted.values()];
}

async function subjectTagged(inquiry: Inquiry, typed: string, tag: TagName): Promise<Subject | null> {
  const { main, members, separate } = inquiry.layout;
  if (!ownerOf(tag.prefix) && members.length > 0) {
    const plain = main ?? separate.find(({ scheme }) => !ownerOf(scheme.prefix));
    if (plain) return plain;
    throw ambiguous(typed, separate);
  }
  try {
    return await findNamed(inquiry, { version: typed });
  } catch (error) {
    if (failureOf(error).code !== "bad_version") throw error;
    return null;
  }
}

/** A tag that follows from another named one says nothing more. */
function withoutFollowers(wanted: Wanted[]): Wanted[] {
  const led = new Map(
    wanted.flatMap(({ subject, request }) => subject.followers.map(({ member }) => [member.path, request])),
  );
  return wanted.filter(({ subject, request }) => {
    const shared = led.get(subject.path);
    return !(shared instanceof Object && request instanceof Object && compareVersions(shared, request) === 0);
  });
}

function unknownTag(typed: string, { main, separate }: Layout): ReleaseError {
  const forms = [main ?? [], separate].flat().map(({ scheme }) => `${scheme.prefix}VERSION`);
  return new ReleaseError("unknown_tag", {
    problem: `"${typed}" is not the tag of a package in this repository.`,
    fix: `Write a package's name and its new version${forms.length > 0 ? `: ${listSome(forms, 8)}` : ", such as ui@1.2.0"}.`,
  });
}

export function ambiguous(typed: string, subjects: Subject[]): ReleaseError {
  const manifests = subjects.map(({ name, path, members }) => `${name} (${members[0]?.manifest.path ?? path})`);
  return new ReleaseError("ambiguous_version", {
    problem: `${typed} is ambiguous: it could be the version of ${listSome(manifests, 8)}.`,
    fix: `Name the whole tag, such as ${subjects[0]?.scheme.prefix}${parseTag(typed)?.version.text ?? "1.2.0"}, or the package with --path.`,
  });
}
