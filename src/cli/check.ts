import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ReleaseError } from "../base/errors.ts";
import { clip, count, listSome } from "../base/text.ts";
import { openRepository, resolve } from "../history/repository.ts";
import { parseRepoSettings } from "../settings/repo-schema.ts";
import { readRunSettings } from "../settings/service.ts";
import { BUILT, type Difference } from "./check/compare.ts";
import { rewind, todaysSettings } from "./check/copy.ts";
import { pastReleases, releaseCommits } from "./check/past.ts";
import { type Remade, remake } from "./check/remake.ts";
import { findCheckout, localWorld } from "./local.ts";
import type { PrepareOptions } from "./prepare.ts";
import { jsonText, paint, printable } from "./terminal.ts";

const MOST_DIFFERENCES = 8;
const MOST_LINES = 3;

/** `prepare --check N`. It asks no model, runs no tests and writes only to a temporary folder. */
export async function checkCommand(most: number, { repo: dir, to = "HEAD", json }: PrepareOptions): Promise<void> {
  const settings = { ...readRunSettings(process.env), model: null };
  const checkout = await findCheckout(dir);
  const repo = await openRepository(checkout.dir);
  const own = await todaysSettings(repo);
  // A fault in it is the person's to mend, and no difference between releases.
  if (own) parseRepoSettings(own.path, own.bytes);
  const { commit, branch } = await resolve(repo, to);
  const releases = await pastReleases(repo, commit, most);
  if (releases.length === 0)
    throw new ReleaseError("no_releases", {
      problem: `${branch ?? to} has no tagged release to make again.`,
      fix: "Fetch the tags with `git fetch --tags`, or run `slipway prepare` for a first release.",
    });

  const scratch = await mkdtemp(join(tmpdir(), "slipway-check-"));
  const results: Remade[] = [];
  try {
    for (const [place, release] of releases.entries()) {
      const copy = join(scratch, String(place));
      const commits = await releaseCommits(repo.dir, release);
      await rewind(repo, copy, {
        commit: commits.before,
        branch: branch ?? "main",
        tags: release.earlier,
        settings: own,
      });
      const world = await localWorld({ ...checkout, dir: copy }, settings);
      const remade = await remake({ copy, world, release, ...commits });
      results.push(remade);
      if (!json) process.stdout.write(describe(remade));
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  process.stdout.write(json ? `${jsonText(results)}\n` : printable(conclusion(results)));
  process.exitCode = results.every(isSame) ? 0 : 1;
}

const isSame = ({ differences }: Remade): boolean => differences.length === 0;

function describe(remade: Remade): string {
  const { tags, same, unrelated, unasked } = remade;
  const differences = withOneForBuilds(remade.differences);
  const verdict = isSame(remade) ? paint(process.stdout, "green", "same") : paint(process.stdout, "yellow", "differs");
  const more = differences.length - MOST_DIFFERENCES;
  const lines = [
    ...(same.length > 0 ? [`Alike: ${listSome(same, 4)}`] : isSame(remade) ? ["Only a tag."] : []),
    ...(unrelated.length > 0 ? [`Other work in your release commit: ${listSome(unrelated, 4)}`] : []),
    ...differences.slice(0, MOST_DIFFERENCES).flatMap(linesFor),
    ...(more > 0 ? [`And ${more} more, which --json lists.`] : []),
    ...(unasked
      ? [`Unasked, Slipway would have chosen ${listSome(unasked.tags, 3) || "no release"}. ${unasked.why}`]
      : []),
  ];
  return `${printable(listSome(tags, 3))}: ${verdict}\n${printable(lines.map((line) => `  ${line}\n`).join(""))}\n`;
}

/** A committed bundle is many files with one cause. */
function withOneForBuilds(differences: Difference[]): Difference[] {
  const built = differences.filter(({ path, ours }) => path && BUILT.test(path) && ours.length === 0);
  if (built.length < 2) return differences;
  const what = `Slipway would not have built ${listSome(
    built.flatMap(({ path }) => path ?? []),
    2,
  )}`;
  const together = { path: null, what, theirs: [], ours: [], mend: built[0]?.mend ?? null };
  return [...differences.filter((each) => !built.includes(each)), together];
}

function linesFor({ path, what, theirs, ours, mend }: Difference): string[] {
  const quoted = (label: string, lines: string[]): string[] => [
    ...lines.slice(0, MOST_LINES).map((line) => `  ${label.padEnd(9)}${clip(line.trim(), 160)}`),
    ...(lines.length > MOST_LINES ? [`  ${"".padEnd(9)}and ${lines.length - MOST_LINES} more`] : []),
  ];
  const heading = `${path ? `${path}: ` : ""}${what.replace(/\.?$/, ".")}`;
  return [heading, ...quoted("yours", theirs), ...quoted("Slipway", ours), ...quoted("setting", mend ? [mend] : [])];
}

function conclusion(results: Remade[]): string {
  const [same, chosen] = [results.filter(isSame), results.filter(({ unasked, isRefused }) => !unasked && !isRefused)];
  const choice = results.some(({ followsCalendar }) => followsCalendar)
    ? "Versions follow the calendar, so their choice is not compared."
    : `Unasked, Slipway chose the same version for ${chosen.length}.`;
  const canMend = results.some(({ differences }) => differences.some(({ mend }) => mend));
  return `${same.length} of ${count(results.length, "release")} came out the same, dates and wording aside. ${choice}
Nothing was changed. Next: ${canMend ? "put a setting above in .github/slipway.yml, and check again" : "slipway prepare"}
`;
}
