import { git } from "../../base/git.ts";
import { dayOf } from "../../base/text.ts";
import { wholeVersion } from "../../history/version.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { documentedIn, partOf } from "../../record/packages.ts";
import type { Release } from "../../record/release.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import { releaseName } from "../../views/proposal.ts";

const RELEASE_WORDS =
  /^(v|release[sd]?|releasing|bump(ed|s)?|versions?|packages?|prep(are|aring|aration)?|chore|build|ci|publish|tag(ged|ging)?|update|changelog|cut|new|main|master|for|to|the|and|of|a)$/i;

/** The release commit's subject: as set, or else in the form of the previous release's. */
export async function commitSubject(dir: string, repo: string, whole: Release): Promise<string> {
  const release = partOf(whole);
  const { previous } = release;
  const [settings, subjects] = await Promise.all([
    readRepoSettings(dir, release.commit),
    // A tag may stand on the merge of a release commit, or just after one.
    previous ? git(dir, ["log", "-3", "--topo-order", "--format=%s", previous.commit, "--"]) : "",
  ]);
  const earlier = subjects.split("\n");
  const several = documentedIn(whole).length > 1;
  const withVersion = several ? undefined : earlier.map((subject) => inFormOf(subject, repo, release)).find(Boolean);
  const timeless = several || whole.fragments.length > 0 ? earlier.map(withoutNoise).find(namesNoVersion) : undefined;
  const plain = `Release ${several ? releaseName(whole) : release.tag}`;
  return filled(settings.release.commit, release) ?? withVersion ?? timeless ?? plain;
}

/** A tag's message: as set, or else in the form of the previous tag's. */
export async function tagMessage(dir: string, repo: string, release: PackageRelease): Promise<string> {
  const tag = release.previous?.tag;
  const [settings, earlier] = await Promise.all([
    readRepoSettings(dir, release.commit),
    tag ? git(dir, ["for-each-ref", "--format=%(if)%(tag)%(then)%(subject)%(end)", `refs/tags/${tag}`]) : "",
  ]);
  return filled(settings.release.tagMessage, release) ?? inFormOf(earlier, repo, release) ?? release.tag;
}

const filled = (form: string | undefined, { tag, version }: PackageRelease): string | undefined =>
  form?.replace(/\$(VERSION|TAG)/g, (_, name) => (name === "TAG" ? tag : version));

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+|\p{L}+/gu) ?? [];

// Skipping CI would silence the workflows that the proposal says will run.
export const withoutNoise = (subject: string): string =>
  subject.replace(/(?<! ) *(\(#\d+\)|\(backport [^)]*\)|\[(skip[ -]\w+|ci[ -]skip|no ci)\])/gi, "").trim();

/** Such as "Version Packages", which is true of any release. */
const namesNoVersion = (subject: string): boolean =>
  /release|version|publish/i.test(subject) && wordsIn(subject).every((word) => RELEASE_WORDS.test(word));

/** Nothing, if the earlier message says more than that a version was released: that would not be true of this one. */
function inFormOf(earlier: string, repo: string, { previous, version, tag, path }: PackageRelease): string | undefined {
  if (!previous?.version) return undefined;
  const parts = withoutNoise(earlier).split(wholeVersion(previous.version));
  const DATE = /\d{4}-\d\d-\d\d/g;
  const names = wordsIn(`${repo} ${path} ${tag.replace(version, "")}`);
  const others = wordsIn(
    parts
      .join(" ")
      .replace(DATE, "")
      .replace(/^:\w+:/, ""),
  );
  if (parts.length < 2 || !others.every((word) => RELEASE_WORDS.test(word) || names.includes(word))) return undefined;
  return parts.map((part) => part.replace(DATE, dayOf(Date.now()))).join(version);
}
