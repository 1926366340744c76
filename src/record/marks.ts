// What Slipway leaves in the store and on GitHub, by which a later webhook knows its work.

export const RELEASE_BRANCHES = "slipway/release-";

/** The name outlasts a run, so that a terminal, which remembers nothing, finds the pull request that it opened before. */
export const releaseBranch = (...parts: string[]): string => RELEASE_BRANCHES + slug(parts);

/** For a pull request of Slipway's that releases nothing. */
export const sideBranch = (...parts: string[]): string => `slipway/${slug(parts)}`;

const slug = (parts: string[]): string =>
  parts
    .filter(Boolean)
    .join("--")
    .replace(/[^\w-]+/g, "-");

export const ownCommit = (sha: string): string => `commit:${sha}`;

export const ownComment = (id: number | undefined): string => `comment:${id}`;

/** The run is shown on this issue, so commands there reach it. */
export const shownOn = (run: string, issue: number): string => `issue:${run}:${issue}`;

export const withdrawnRelease = (repo: string, tag: string): string => `withdrawn:${repo}:${tag}`;

/** As Keep a Changelog has it. A withdrawn GitHub release has it in its title too. */
export const YANKED = "[YANKED]";
