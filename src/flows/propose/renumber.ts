import { ReleaseError } from "../../base/errors.ts";
import { listSome } from "../../base/text.ts";
import { ownerOf, parseTag } from "../../history/tags.ts";
import type { ReleaseRequest } from "../../record/inputs.ts";
import { documentedIn } from "../../record/packages.ts";
import type { Release } from "../../record/release.ts";

const prefixOf = (tag: string): string => parseTag(tag)?.prefix ?? "";

/** The request after `make it VERSION`. Among several packages, the version must be the new tag of one of them. */
export function withVersion(request: ReleaseRequest, release: Release, version: string): ReleaseRequest {
  const [lead, ...others] = documentedIn(release);
  const tags = [lead, ...others].flatMap(({ tag }) => tag ?? []);
  if (tags.length === 1 && !request.tags && !request.overrides) {
    // The request may not have said which package it was about.
    const path = request.path ?? (request.version ? undefined : lead.path || undefined);
    return { ...request, version, path };
  }

  const written = parseTag(version);
  const old = tags.length === 1 ? lead.tag : tags.find((tag) => prefixOf(tag) === written?.prefix);
  if (!old || !written)
    throw new ReleaseError("ambiguous_version", {
      problem: `${version} is no tag of one of the packages in ${listSome(tags, 8)}.`,
      fix: `Give the whole new tag, as in \`make it ${lead.tag}\`.`,
    });
  const tag = prefixOf(old) + version.slice(written.prefix.length);
  const isSame = (other = ""): boolean => ownerOf(prefixOf(other)) === ownerOf(prefixOf(old));
  if (request.version && (request.path ? old === lead.tag : isSame(request.version)))
    return { ...request, version: tag };
  if (request.tags?.some(isSame)) return { ...request, tags: request.tags.map((each) => (isSame(each) ? tag : each)) };
  return { ...request, overrides: [...(request.overrides ?? []).filter((each) => !isSame(each)), tag] };
}
