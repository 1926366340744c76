// Which members share the version of the repository's own tags.
import type { Member } from "../../packages/types.ts";
import { backstageOf } from "../paths.ts";
import type { Scheme, Tag } from "../tags.ts";
import { compareVersions, parseVersion } from "../version.ts";
import { firstScheme } from "./claims.ts";
import type { Follower } from "./types.ts";

/** A release, and the version that each manifest stated then. */
export interface Past {
  tag: Tag;
  versions: Map<string, string | null>;
}

export const states = (text: string | null | undefined, { version }: Tag): boolean => {
  const stated = parseVersion(text ?? "");
  return stated !== null && compareVersions(stated, version) === 0;
};

/** Whether others could be meant to use it, unlike an example or a tool of the project's own. */
export const isForUsers = ({ path, name, manifest }: Member): boolean =>
  name !== null && manifest.isPublishable && !backstageOf([`${path}/x`]) && !/(^|\/)internal(\/|$)/.test(path);

/** Those that kept step at the last release, and those that have joined them since. */
export function findFollowers(
  members: Member[],
  { tags: [newest] }: Scheme,
  schemes: Map<Member, Scheme>,
  last: Past,
  before: Past | null,
): Follower[] {
  const kept = members.flatMap((member): Follower[] => {
    const own = schemes.get(member);
    // It has left the shared tags behind.
    if (own?.tags[0] && newest && compareVersions(own.tags[0].version, newest.version) > 0) return [];
    if (own && isTaggedAlong(own, last.tag, before?.tag)) return [{ member, scheme: own }];
    if (own?.tags.some(({ version }) => compareVersions(version, last.tag.version) >= 0)) return [];
    const [then, earlier] = [last, before].map((past) => past?.versions.get(member.manifest.path));
    // One that stood at this number already was only met by the releases.
    return states(then, last.tag) && !(states(earlier, last.tag) && !member.manifest.inheritsVersion)
      ? [{ member, scheme: null }]
      : [];
  });
  const current = new Set(kept.map(({ member }) => `${member.ecosystem} ${member.version}`));
  const tagged = new Map(kept.flatMap(({ member, scheme }) => (scheme ? [[member, scheme]] : [])));
  const joined = members.filter(
    (member) =>
      !last.versions.has(member.manifest.path) &&
      !schemes.has(member) &&
      current.has(`${member.ecosystem} ${member.version}`) &&
      (member.version !== null || isForUsers(member)),
  );
  const getsTag = (member: Member): boolean =>
    isForUsers(member) && [...tagged.keys()].some(({ ecosystem }) => ecosystem === member.ecosystem);
  return [
    ...kept,
    ...joined.map((member) => ({ member, scheme: getsTag(member) ? firstScheme(member, tagged) : null })),
  ];
}

/** Two packages may meet at one version by chance, but hardly twice. */
function isTaggedAlong({ tags }: Scheme, last: Tag, before: Tag | undefined): boolean {
  const twinOf = ({ version }: Tag): Tag | undefined => tags.find((tag) => compareVersions(tag.version, version) === 0);
  const twin = twinOf(last);
  if (!twin) return false;
  const isFirst = twin === tags.at(-1);
  return before && !isFirst
    ? twinOf(before) !== undefined && (twin.commit === last.commit || twin.prefix.endsWith("/v"))
    : twin.commit === last.commit;
}

/** The same for separately tagged packages that share one version: by inheritance, or at each of their last three releases. */
export function groupOf(members: Member[], { tags }: Scheme): string | null {
  if (members.some(({ manifest }) => manifest.inheritsVersion)) return `inherited ${members[0]?.home ?? ""}`;
  return tags.length < 3
    ? null
    : tags
        .slice(0, 3)
        .map(({ version, commit }) => `${version.text} ${commit}`)
        .join();
}
