import { resolve } from "node:path";
import { tryGit } from "../../base/git.ts";
import { listFiles } from "../../base/tree.ts";
import { lapseOf, newestFirst, releasesUpTo } from "../../files/changelog/abandoned.ts";
import { changelogsIn } from "../../files/changelog/home.ts";
import { readWorkflows, type Workflow } from "../../github/workflows.ts";
import { remoteAt } from "../../history/mirror.ts";
import type { RepoConfig } from "../../settings/types.ts";
import { detectTests, type TestPlan } from "../../testing/detect.ts";
import { readProject } from "../../testing/project.ts";
import { findCheckout } from "../local.ts";
import { findMoves, type Move, merge } from "../moving/moves.ts";
import type { Carried } from "../moving/rules.ts";

const SEVERAL = 2;

/** What a repository shows of itself. Files are read from HEAD, as a release reads them from its commit. */
export interface Survey {
  root: string;
  /** `owner/name` when its origin has one, and otherwise its folder's name. */
  name: string;
  /** Without any password. */
  origin: string | null;
  branch: string | null;
  tests: TestPlan | null;
  changelog: string | null;
  /** Why the project seems to want no changelog. */
  noChangelog: string | null;
  finish: { step: RepoConfig["finish"]; why: string } | null;
  /** The release tools that it has used so far, and what their settings come to. */
  moves: Move[];
  carried: Carried;
  /** The workflows that a tag or a release starts. */
  followers: string[];
}

/** Null outside a repository. */
export async function survey(dir: string): Promise<Survey | null> {
  const ask = async (...args: string[]): Promise<string | null> => {
    const { exitCode, stdout } = await tryGit(dir, args);
    return exitCode === 0 ? stdout.toString().trim() : null;
  };
  const [root, commit, ofOrigin, current] = await Promise.all([
    ask("rev-parse", "--show-toplevel"),
    ask("rev-parse", "--verify", "HEAD"),
    ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD"),
    ask("symbolic-ref", "--short", "HEAD"),
  ]);
  if (!root) return null;
  const { name, origin } = await findCheckout(root);
  const branch = ofOrigin?.replace(/^origin\//, "") ?? current;
  const moves = commit ? await findMoves(root, commit, branch ?? "main") : [];
  const [project, changelog, all] = commit
    ? await Promise.all([readProject(root, commit), surveyChangelogs(root, commit), readWorkflows(root, commit)])
    : [null, { changelog: null, noChangelog: null }, []];
  const workflows = all.filter(({ path }) => !moves.some(({ uses }) => uses.some((use) => use.path === path)));
  return {
    root,
    name,
    origin: origin && (origin.includes(":") ? remoteAt(origin).url : resolve(root, origin)),
    branch,
    tests: project && detectTests(project),
    ...changelog,
    finish: suggestFinish(workflows, moves),
    moves,
    carried: merge(moves.map(({ carried }) => carried)),
    followers: workflows
      .filter(({ on }) => on.release || on.create || (on.push?.tags && !on.push.branches))
      .map(({ path }) => path),
  };
}

async function surveyChangelogs(root: string, commit: string): Promise<Pick<Survey, "changelog" | "noChangelog">> {
  const [files, releases] = await Promise.all([changelogsIn(root, commit, ""), releasesUpTo(root, commit)]);
  const lapses = files.map(({ sections }) => lapseOf(newestFirst(sections), releases));
  const kept = files[lapses.indexOf(null)];
  if (kept) return { changelog: kept.outline.path, noChangelog: null };
  const [changelog = null, lapse] = [files[0]?.outline.path, lapses[0]];
  const { paths } = await listFiles(root, commit);
  // The setting would switch off the packages' changelogs too.
  if (paths.some((path) => path !== changelog && /\/changelog\.md$/i.test(path)))
    return { changelog, noChangelog: null };
  if (lapse) return { changelog, noChangelog: `${changelog} ends at ${lapse.last}, ${lapse.missed} releases ago.` };
  const isHabit = releases.length >= SEVERAL;
  return { changelog, noChangelog: isHabit ? `${releases.length} releases were made without one.` : null };
}

/** Slipway should stop where the repository's own automation takes over. A workflow that people start by hand does not. */
function suggestFinish(all: Workflow[], moves: Move[]): Survey["finish"] {
  const [left] = moves.flatMap(({ tool, carried: { finish } }) =>
    finish ? { step: finish, why: `${tool} stopped at the ${finish}.` } : [],
  );
  if (left) return left;
  // Where a tool has made the tags, another workflow that seems to make them only names it, or moves a tag such as `v2`.
  const workflows = all.filter(({ createsTags }) => !createsTags || moves.length === 0);
  const tagger = workflows.find(({ on, createsTags }) => createsTags && on.push && !on.push.tags);
  if (tagger) return { step: "commit", why: `${tagger.path} makes tags itself.` };
  const onTags = ({ push, create }: Workflow["on"]): unknown =>
    create || (push && (push.tags || !(push.branches || push["branches-ignore"])));
  const releaser = workflows.find(({ on, createsReleases }) => createsReleases && onTags(on));
  return releaser ? { step: "tag", why: `${releaser.path} creates the release when a tag is pushed.` } : null;
}
