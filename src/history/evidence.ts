import { git, tryGit } from "../base/git.ts";
import { shorten } from "../base/text.ts";
import type { PackageRelease } from "../record/packages.ts";
import type { Change } from "../record/release.ts";
import { PLAIN_DIFF } from "./commits.ts";

const COMMITS_AT_ONCE = 100;
const MOST_CHARACTERS = 200_000;

const lines = (items: string[]): string => items.map((item) => `${item}\n`).join("");
const changesOf = ({ changes }: PackageRelease, ids: string[]): Change[] => {
  const wanted = new Set(ids);
  return changes.filter(({ id }) => wanted.has(id));
};

/** All that was written about each change: its title, its pull request's description and its commits' messages. */
export async function readMessages(dir: string, release: PackageRelease, ids: string[]): Promise<Map<string, string>> {
  const changes = changesOf(release, ids);
  if (changes.length === 0) return new Map();
  const input = lines(changes.flatMap(({ commits }) => commits));
  const log = await git(dir, ["log", "--stdin", "--no-walk=unsorted", "--no-notes", "-z", "--format=%H %B"], { input });
  const messages = new Map(
    log.split("\0").map((entry) => [entry.slice(0, entry.indexOf(" ")), entry.slice(entry.indexOf(" ")).trim()]),
  );
  return new Map(
    changes.map(({ id, title, commits }) => [
      id,
      [title, release.descriptions[id], ...commits.map((sha) => messages.get(sha))].filter(Boolean).join("\n\n"),
    ]),
  );
}

/** The messages of each change, and the paths and lines that it added or removed in the end, without their context. */
export async function readEvidence(
  dir: string,
  release: PackageRelease,
  ids: string[],
  { exclude = [] }: { exclude?: string[] } = {},
): Promise<Map<string, { messages: string; changedLines: string }>> {
  const messages = await readMessages(dir, release, ids);
  const evidence = new Map([...messages].map(([id, text]) => [id, { messages: text, changedLines: "" }]));
  const changes = changesOf(release, ids);
  const owners = new Map(changes.flatMap(({ id, commits }) => commits.map((sha) => [sha, evidence.get(id)])));
  const pathspec = [":(top)", ...exclude.map((path) => `:(top,literal,exclude)${path}`)];
  for await (const [sha, patch] of readPatches(dir, await spansOf(dir, changes), 0, pathspec)) {
    const owner = owners.get(sha);
    if (owner) owner.changedLines = shorten(owner.changedLines + changedLinesOf(patch), MOST_CHARACTERS);
  }
  return evidence;
}

/** A change as a unified diff, of all its files or of one file or folder. */
export async function readDiff(dir: string, change: Change, path?: string): Promise<string> {
  let diff = "";
  for await (const [, patch] of readPatches(dir, await spansOf(dir, [change]), 3, [`:(top,literal)${path ?? ""}`])) {
    diff = shorten(diff + patch, 5 * MOST_CHARACTERS);
  }
  return diff;
}

/** What to compare for the changes' net effect, as `TIP BASE`: a later commit may take back what an earlier one did. */
async function spansOf(dir: string, changes: Change[]): Promise<string[]> {
  const input = lines(changes.flatMap(({ commits }) => (commits.length > 1 ? commits : [])));
  const listed = input && (await git(dir, ["rev-list", "--stdin", "--no-walk=unsorted", "--parents"], { input }));
  const graph = new Map(listed.split("\n").map((line) => [line.split(" ", 1)[0], line.split(" ").slice(1)]));
  const parentsOf = (sha: string): string[] => graph.get(sha) ?? [];
  return changes.flatMap(({ commits }) => {
    if (commits.length === 1) return commits;
    const all = new Set(commits);
    // A merge of the main line into the branch brings other people's work.
    const isOwn = (sha: string): boolean => all.has(sha) && all.has(parentsOf(sha)[1] ?? sha);
    const built = new Set(commits.flatMap(parentsOf));
    const spans = commits
      .filter((sha) => isOwn(sha) && !built.has(sha))
      .map((tip) => {
        let base: string | undefined = tip;
        while (base && isOwn(base)) [base] = parentsOf(base);
        return base && !all.has(base) ? `${tip} ${base}` : null;
      });
    return spans.length > 0 && spans.every((span) => span !== null) ? spans : commits;
  });
}

/**
 * The diff of each commit or span, a batch at a time. A merge alone has none, and one whose files a partial clone lacks
 * only names them.
 */
export async function* readPatches(
  dir: string,
  commits: string[],
  context: number,
  pathspec: string[],
  size = COMMITS_AT_ONCE,
): AsyncGenerator<[string, string]> {
  // Git treats a file above the threshold as binary, which keeps generated files out of memory.
  const command = ["-c", "core.bigFileThreshold=2m", "diff-tree", "--stdin", "-r", "--format=%x00%H", ...PLAIN_DIFF];
  for (let at = 0; at < commits.length; at += size) {
    const batch = commits.slice(at, at + size);
    const input = lines(batch);
    const { exitCode, stdout } = await tryGit(dir, [...command, "-p", `-U${context}`, "--", ...pathspec], { input });
    if (exitCode !== 0 && batch.length > 1) {
      yield* readPatches(dir, batch, context, pathspec, Math.ceil(batch.length / 4));
      continue;
    }
    const text =
      exitCode === 0 ? stdout.toString() : await git(dir, [...command, "--name-status", "--", ...pathspec], { input });
    for (const entry of `\n${text}`.split("\n\0").slice(1)) {
      const patch = `${entry.replace(/^\w+\n*/, "").replace(/\n$/, "")}\n`;
      yield [
        /^\w+/.exec(entry)?.[0] ?? "",
        exitCode === 0
          ? patch
          : patch.replace(/^[A-Z]\t(.*)/gm, "diff --git a/$1 b/$1\nThis clone lacks the contents."),
      ];
    }
  }
}

function changedLinesOf(patch: string): string {
  const files = patch.split(/^diff --git /m).slice(1);
  return lines(
    files.flatMap((file) => {
      const header = file.slice(0, file.indexOf("\n"));
      // Without renames, both halves of the header name the same path.
      const path = header.slice((header.length + 1) / 2).replace(/^"?b\/|"$/g, "");
      const hunks = file.indexOf("\n@@");
      return [path, ...(hunks < 0 ? [] : (file.slice(hunks).match(/(?<=\n)[-+][^\n]*/g) ?? []))];
    }),
  );
}
