// What Slipway leaves in the store and on GitHub, by which a later webhook knows its work.

export const RELEASE_BRANCHES = "slipway/release-";

export const ownCommit = (sha: string): string => `commit:${sha}`;

export const ownComment = (id: number | undefined): string => `comment:${id}`;

/** The run closed this pull request itself. */
export const closedBy = (run: string, pr: number): string => `closed:${run}:${pr}`;

/** The run is shown on this issue, so commands there reach it. */
export const shownOn = (run: string, issue: number): string => `issue:${run}:${issue}`;
