import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { listFiles, readFiles } from "../../base/tree.ts";
import { readConfig, type Settings } from "../../history/changesets/config.ts";
import type { PackageRelease } from "../../record/packages.ts";
import { blocksOf, readOutline } from "../changelog/outline.ts";
import type { EntryForm } from "./entry.ts";
import { UPDATED } from "./precedent.ts";
import { PLAIN, SLOTS } from "./references.ts";

const { issue: PULL, commit: COMMIT, login: LOGIN } = SLOTS;
const CHANGELOGS_READ = 8;
const LINES_READ = 80;

/** How the generator that `.changeset/config.json` names would write, for a changelog that does not show it yet. */
export interface Generator {
  entry: EntryForm;
  /** What opens the list of updated dependencies. */
  updates: string;
  /** A blank line stands between entries. */
  spaced: boolean;
  /** The latest entries of the repository's changelogs, if the generator is the project's own. */
  examples: string[];
}

// Every package of a release asks.
let latest: { key: string; generator: Promise<Generator> } | undefined;

export function readGenerator(dir: string, { commit, webUrl }: PackageRelease): Promise<Generator> {
  const key = `${dir} ${commit}`;
  if (latest?.key !== key) latest = { key, generator: read(dir, commit, webUrl) };
  latest.generator.catch(() => (latest = undefined));
  return latest.generator;
}

async function read(dir: string, commit: string, webUrl: string | null): Promise<Generator> {
  // It is a module's name, or that and its options.
  const [module, given] = [(await readConfig(dir, commit)).changelog].flat();
  const name = typeof module === "string" && module ? module : "@changesets/cli/changelog";
  const options: Settings = given instanceof Object ? { ...given } : {};
  const examples = name.startsWith("@changesets/") ? [] : await examplesAt(dir, commit);
  if (!name.includes("github")) {
    const entry = { before: `${COMMIT}: `, after: "", spellings: PLAIN };
    return { entry, updates: `Updated dependencies [${COMMIT}]`, spaced: false, examples };
  }
  const repo = typeof options.repo === "string" && options.repo;
  const host = /^https?:\/\/[^/]+/.exec(webUrl ?? "")?.[0] ?? "https://github.com";
  const base = repo ? `${host}/${repo}` : webUrl;
  const linked = {
    issue: `[#{}](${base}/pull/{})`,
    commit: `[\`{short}\`](${base}/commit/{})`,
    login: `[@{}](${host}/{})`,
  };
  const thanks = options.disableThanks === true ? "" : `Thanks ${LOGIN}! `;
  const entry = { before: `${PULL} ${COMMIT} ${thanks}- `, after: "", spellings: { ...PLAIN, ...(base && linked) } };
  return { entry, updates: `Updated dependencies [${COMMIT}]:`, spaced: true, examples };
}

async function examplesAt(dir: string, commit: string): Promise<string[]> {
  const files = new Set((await listFiles(dir, commit)).paths);
  const changelogs = [...files].filter(
    (path) => path.endsWith("/CHANGELOG.md") && files.has(posix.join(path, "../package.json")),
  );
  const entries: string[] = [];
  for (const { path, bytes } of await readFiles(dir, commit, changelogs.slice(0, CHANGELOGS_READ))) {
    const outline = await readOutline(path, Buffer.from(decodeText(bytes).split("\n", LINES_READ).join("\n")));
    const blocks = blocksOf(outline, { start: 0, end: outline.lines.length });
    entries.push(
      ...blocks
        .flatMap(({ kind, text }) => (kind === "entry" ? text : []))
        .filter((text, i) => i < 4 || UPDATED.test(text)),
    );
  }
  return entries;
}
