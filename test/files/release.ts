import { createRepo } from "../helpers/repo.ts";

export const NO_SETTINGS = { tests: {}, version: {}, release: {} };

/** The facts of 1.3.0, which follows 1.2.0, unless `more` says otherwise. */
export function releaseOf(more = {}) {
  const { version = "1.3.0", previousVersion = "1.2.0", previousCommit } = more;
  const previous = previousVersion && { version: previousVersion, tag: `v${previousVersion}`, commit: previousCommit };
  const rest = { tagged: false, path: "", webUrl: null, changes: [], fragments: [], updates: [], descriptions: {} };
  return { version, tag: `v${version}`, previous, ...rest, ...more };
}

/** A repository that holds `files`, and a release of its last commit. */
export function releasing(files, more = {}) {
  const repo = createRepo();
  return { ...repo, release: releaseOf({ commit: repo.commit("Add files", files), ...more }) };
}

/** The release that holds this one package. */
export const wholeOf = (release) => ({ ...release, packages: [{ ...release, changes: [], fragments: [] }] });
