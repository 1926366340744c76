// Whole texts for the main agent to read. Call these inside a step.

import type { ProposalPart } from "../../../agents/main.ts";
import { failureOf, ReleaseError } from "../../base/errors.ts";
import { english } from "../../base/said.ts";
import { listSome, shorten } from "../../base/text.ts";
import { configuredPath } from "../../files/changelog/find.ts";
import { changelogsIn } from "../../files/changelog/home.ts";
import { sectionOf } from "../../files/changelog/sections.ts";
import { readDiff } from "../../history/evidence.ts";
import { readTags, releaseThatShipped } from "../../history/lookup.ts";
import { findPackage } from "../../history/packages.ts";
import { diffBetween } from "../../history/pull-diff.ts";
import { openRepository, type Repository } from "../../history/repository.ts";
import { ownerOf, parseTag, type Tag, versionTags } from "../../history/tags.ts";
import { compareVersions, isStable } from "../../history/version.ts";
import { findingsIn } from "../../record/breaks.ts";
import { readRepoSettings } from "../../settings/repo.ts";
import { joinNotes } from "../../views/notes.ts";
import { findChange } from "../propose/facts.ts";
import { dirWith, placeOf, readPull } from "../review/pull.ts";
import type { Run } from "../run.ts";
import { proposalOf } from "./answers.ts";

// Two of them fit in a tool's output.
const LONGEST_PART = 5500;

export function partOfProposal(run: Run, part: ProposalPart): string {
  const { documents, release } = proposalOf(run);
  if (part === "notes") return joinNotes(documents);
  if (part === "changelog") {
    const sections = documents.flatMap(({ changelog }) =>
      changelog ? `${changelog.path}:\n${changelog.section}` : [],
    );
    return sections.join("\n\n") || "This release has no changelog section.";
  }
  if (!release.api) return "The public API was not compared.";
  const findings = findingsIn(release.api).map(({ name, change, dismissed, ...found }) => {
    const what = "how" in found ? english(found.how) : "is removed";
    return `${name} ${what}${change ? ` (${change})` : ""}${dismissed ? ", which is dismissed" : ""}`;
  });
  return [findings.join("\n") || "No break was found.", ...release.api.unseen.map(english)].join("\n");
}

/** Of a change in the proposal, or anywhere in the history, or else of a pull request that git does not know. */
export async function diffOf(run: Run, repo: string, name: string, path?: string): Promise<string> {
  const dir = await run.world.repository(repo).dir();
  const { proposal } = run.before;
  const change = proposal?.repo === repo && findChange(proposal.release, name);
  if (change) return readDiff(dir, change, path);
  const { commit } = (await releaseThatShipped(dir, name)) ?? {};
  if (commit) return diffBetween(dir, { base: `${commit}^`, head: commit }, path);
  const number = /^#?(\d{1,9})$/.exec(name)?.[1];
  if (!number)
    throw new ReleaseError("unknown_change", { problem: `${repo} has no commit ${name}.`, fix: "Tell the person." });
  const pull = await readPull(run, repo, Number(number));
  const { ends } = await placeOf(await dirWith(run, repo, pull), pull);
  return diffBetween(dir, ends, path);
}

export async function pastRelease(run: Run, repo: string, wanted?: string): Promise<string> {
  const { dir, github } = run.world.repository(repo);
  const repository = await openRepository(await dir());
  const tag = findTag(versionTags(repository), wanted);
  const [{ date = "", message = "" } = {}] = await readTags(repository.dir, [tag.name]);
  const onGitHub = await github?.releases.of(tag.name).then(
    (found) => found.flatMap(({ draft, url, body }) => (draft ? [] : `Its release on GitHub, ${url}:\n${body}`))[0],
    (error: unknown) => `Its release on GitHub could not be read: ${failureOf(error).problem}\n${message}`,
  );
  return [
    `${tag.name} was tagged on ${date}.`,
    onGitHub ?? (message ? `Its tag's message:\n${message}` : "It has no notes."),
    (await sectionFor(repository, tag)) ?? "No changelog section was found for it.",
  ]
    .map((part) => shorten(part, LONGEST_PART))
    .join("\n\n");
}

/** By its name or its version. With neither, it is the highest stable one, of the whole repository if it has such. */
function findTag(tags: Tag[], wanted: string | undefined): Tag {
  const asked = parseTag(wanted ?? "");
  const owned = tags.filter(({ prefix }) => ownerOf(prefix) === ownerOf(asked?.prefix ?? ""));
  const candidates = owned.length > 0 || ownerOf(asked?.prefix ?? "") ? owned : tags;
  const found = wanted
    ? (tags.find(({ name }) => name === wanted) ??
      candidates.find(({ version }) => asked && compareVersions(version, asked.version) === 0))
    : (candidates.find(({ version }) => isStable(version)) ?? candidates[0]);
  if (found) return found;
  const names = tags.map(({ name }) => name);
  throw new ReleaseError("unknown_tag", {
    problem: wanted ? `There is no release ${wanted}.` : "Nothing has been released yet.",
    fix: names.length > 0 ? `The releases are ${listSome(names, 10)}.` : "Tell the person.",
  });
}

/** As the default branch has it, where it may have been corrected, or else as it was tagged. */
async function sectionFor(repository: Repository, { prefix, version, commit }: Tag): Promise<string | null> {
  const { dir, refs } = repository;
  const owner = ownerOf(prefix);
  // A prefix that names no package is the whole repository's.
  const found = owner ? await findPackage(repository, commit, owner).catch(failureOf) : {};
  const folder = "path" in found ? String(found.path) : "";
  for (const at of new Set([refs.get("HEAD") ?? commit, commit])) {
    const configured = configuredPath(folder, await readRepoSettings(dir, at));
    for (const { outline, sections } of await changelogsIn(dir, at, folder, configured, version.text)) {
      const section = sectionOf(sections, version.text);
      if (section)
        return `Its section in ${outline.path}:\n${outline.lines.slice(section.start, section.end).join("\n")}`;
    }
  }
  return null;
}
