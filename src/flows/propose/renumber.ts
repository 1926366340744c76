import { ReleaseError } from "../../base/errors.ts";
import { listSome } from "../../base/text.ts";
import { ownerOf, parseTag } from "../../history/tags.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { documentedIn } from "../../record/packages.ts";
import type { Release } from "../../record/release.ts";

const prefixOf = (tag: string): string => parseTag(tag)?.prefix ?? "";

const isSamePackage = (tag: string, other = ""): boolean => ownerOf(prefixOf(tag)) === ownerOf(prefixOf(other));

/** The request after `make it VERSION`. Among several packages, the version must be the new tag of one of them. */
export function withVersion(request: ReleaseRequest, release: Release, version: string): ReleaseRequest {
  const [lead, ...others] = documentedIn(release);
  const tags = [lead, ...others].flatMap(({ tag }) => tag ?? []);
  if (tags.length === 1 && !request.tags && !request.overrides) {
    // The request may not have said which package it was about.
    const path = request.path ?? (request.version ? undefined : lead.path || undefined);
    return { ...request, version, path };
  }
  const tag = wholeTag(version, tags);
  const isAskedFor = request.path ? prefixOf(tag) === prefixOf(lead.tag) : isSamePackage(tag, request.version);
  return request.version && isAskedFor ? { ...request, version: tag } : withTag(request, tag);
}

/** `version` in the form of the one tag among `tags` that it is meant to replace. */
function wholeTag(version: string, tags: string[]): string {
  const written = parseTag(version);
  const old = tags.length === 1 ? tags[0] : tags.find((tag) => prefixOf(tag) === written?.prefix);
  if (old && written) return prefixOf(old) + version.slice(written.prefix.length);
  throw new ReleaseError("ambiguous_version", {
    problem: `${version} is no tag of one of the packages in ${listSome(tags, 8)}.`,
    fix: `Give the whole new tag, as in \`make it ${tags[0]}\`.`,
  });
}

/** A package that the request names gets the tag in place. One that only came along gets an override. */
function withTag(request: ReleaseRequest, tag: string): ReleaseRequest {
  const { tags, overrides = [] } = request;
  const isReplaced = (other: string): boolean => isSamePackage(tag, other);
  return tags?.some(isReplaced)
    ? { ...request, tags: tags.map((each) => (isReplaced(each) ? tag : each)) }
    : { ...request, overrides: [...overrides.filter((each) => !isReplaced(each)), tag] };
}
