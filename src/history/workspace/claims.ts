// Which tags are which member's.
import { posix } from "node:path";
import type { Ecosystem, Member } from "../../packages/types.ts";
import type { Repository } from "../repository.ts";
import { findScheme, ownerOf, prefixLike, type Scheme, schemeLike, type Tag, versionTags } from "../tags.ts";

export interface Claims {
  memberNamed(owner: string): Member | undefined;
  /** Only members below the root, and only those that have tags. */
  schemes: Map<Member, Scheme>;
  /** The repository's own tags, which name no member. */
  plain: Scheme;
}

const USUAL_PREFIX: Record<Ecosystem, string> = { npm: "@x/x@", cargo: "x-v", python: "x-v", maven: "x-", go: "x/v" };

export async function readClaims(repo: Repository, commit: string, members: Member[]): Promise<Claims> {
  const named = byOwner(members);
  const owned = new Map<Member, Tag[]>();
  const refs = new Map(repo.refs);
  for (const tag of versionTags(repo)) {
    const member = named.get(ownerOf(tag.prefix));
    if (!member?.path) continue;
    if (!owned.has(member)) owned.set(member, []);
    owned.get(member)?.push(tag);
    refs.delete(`refs/tags/${tag.name}`);
  }
  const schemes = new Map(
    [...owned].flatMap(([member, tags]) => {
      // A package that was renamed may have begun again, below the versions of its old name.
      const current = tags.find(({ name }) => name === `${member.name}@${member.version}`) ?? tags[0];
      return current ? [[member, schemeLike(tags, current)]] : [];
    }),
  );
  const rest = await findScheme(owned.size > 0 ? { ...repo, refs } : repo, commit, null);
  const owner = ownerOf(rest.prefix);
  // What is left may be the tags of a package that is gone.
  const isOrphaned = schemes.size > 0 && owner && !named.has(owner) && !repo.webUrl?.endsWith(`/${owner}`);
  return { memberNamed: (wanted) => named.get(wanted), schemes, plain: isOrphaned ? { prefix: "v", tags: [] } : rest };
}

/** Each owner that a tag may have, for the member that has the best claim to it. */
function byOwner(members: Member[]): Map<string, Member> {
  const named = new Map<string, Member>();
  // A private root often bears the name of the package that it exists for.
  const claimants = members
    .filter(({ path, manifest }) => path || !manifest.isPrivate)
    .toSorted((a, b) => Number(b.manifest.isPublishable) - Number(a.manifest.isPublishable));
  const spellings: ((member: Member) => string | null)[] = [
    ({ name }) => name,
    ({ path }) => path,
    ({ name, ecosystem }) => (ecosystem === "go" ? null : name && posix.basename(name)),
    ({ path, ecosystem }) => (ecosystem === "go" ? null : posix.basename(path)),
    ({ name }) => name?.replace(/^@/, "").replace("/", "-") ?? null,
  ];
  for (const spell of spellings) {
    for (const member of claimants) {
      // A name such as `next_version` has one owner before `@`, and another before `-v`.
      const owners = ["@", "-v"].map((separator) => ownerOf((spell(member) ?? "") + separator));
      for (const owner of owners) if (owner && !named.has(owner)) named.set(owner, member);
    }
  }
  return named;
}

/** A package with no tag yet is tagged as its siblings are, or else as is usual in its ecosystem. */
export function firstScheme(member: Member, schemes: Map<Member, Scheme>): Scheme {
  for (const [{ ecosystem, name }, { prefix }] of schemes) {
    if (ecosystem !== member.ecosystem) continue;
    // Where siblings are tagged by their whole names, a scope stays.
    const isWhole = name && member.name && prefix.startsWith(name);
    return {
      prefix: isWhole && !prefix.includes("/v") ? member.name + prefix.slice(name.length) : prefixLike(prefix, member),
      tags: [],
    };
  }
  return { prefix: prefixLike(USUAL_PREFIX[member.ecosystem], member), tags: [] };
}
