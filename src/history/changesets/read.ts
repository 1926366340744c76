import { posix } from "node:path";
import { messageOf, ReleaseError } from "../../base/errors.ts";
import { type Changeset, type Changesets, defaultOf } from "../../packages/changesets.ts";
import { textsAt } from "../workspace/members.ts";
import { CONFIG, objectIn, readConfig } from "./config.ts";

const PRE = ".changeset/pre.json";
const CHANGESET = /^\.changeset\/(pre\/)?(?!\.|(readme|agents|claude|gemini)\.md$)[^/]+\.md$/i;

/** What a commit holds for changesets; null if the project does not use it. `exits` is as if `changeset pre exit` had run. */
export async function readChangesets(
  dir: string,
  commit: string,
  paths: string[],
  exits = false,
): Promise<Changesets | null> {
  const own = paths.filter((path) => path === PRE || CHANGESET.test(path));
  // Tools for other languages keep a folder of this name too.
  const roots = paths.filter((path) => path === "package.json" || path === "pnpm-workspace.yaml");
  if (roots.length === 0 || (own.length === 0 && !paths.includes(CONFIG))) return null;
  const [config, files] = await Promise.all([readConfig(dir, commit), textsAt(dir, commit)([...own, ...roots])]);
  const textOf = (wanted: string): string | undefined => files.find(({ path }) => path === wanted)?.text;
  const state = own.includes(PRE) ? objectIn(PRE, textOf(PRE) ?? "") : null;
  const pre = state && preOf(exits ? { ...state, mode: "exit" } : state);

  const spent = new Set(Array.isArray(state?.changesets) ? state.changesets : []);
  const isSpent = (path: string): boolean =>
    path.startsWith(".changeset/pre/") || spent.has(posix.basename(path, ".md"));
  const waiting = files.filter(({ path }) => CHANGESET.test(path) && !(pre?.mode === "pre" && isSpent(path)));
  // A catalog holds the version where the manifest only says `catalog:`.
  const stated = /@changesets\/cli["']?: *["']?[~^>=]*(\d+)/.exec(
    `${textOf("package.json")} ${textOf("pnpm-workspace.yaml")}`,
  )?.[1];
  const looksLike3 = state ? !("changesets" in state) : /config@[4-9]/.test(String(config.$schema));
  const major = (stated ? Number(stated) >= 3 : looksLike3) ? 3 : 2;
  return { major, config, pre, waiting: await Promise.all(waiting.map(parseChangeset)) };
}

async function parseChangeset({ path, text }: { path: string; text: string }): Promise<Changeset> {
  const parse = defaultOf((await import("@changesets/parse")).default);
  try {
    const { releases, summary } = parse(text);
    return { path, text: summary, bumps: Object.fromEntries(releases.map(({ name, type }) => [name, type])) };
  } catch (error) {
    throw new ReleaseError("bad_changeset", {
      problem: `${path} is not a valid changeset: ${messageOf(error)
        .split("\n")[0]
        ?.replace(/^could not parse changeset - /, "")}`,
      fix: 'Begin it with a line such as `"my-package": patch` between two lines of `---`. The bump is major, minor, patch or none.',
    });
  }
}

function preOf({ mode, tag }: Record<string, unknown>): Changesets["pre"] {
  if ((mode === "pre" || mode === "exit") && typeof tag === "string" && tag) return { mode, tag };
  throw new ReleaseError("bad_changesets", {
    problem: `${PRE} needs a "mode" of "pre" or "exit", and a "tag".`,
    fix: "Delete it, and run `changeset pre enter TAG` again.",
  });
}
