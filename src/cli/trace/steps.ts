// A step's key in words. Only for display: a key that is not listed is spelled out as it stands.

const NAMES: Record<string, string> = {
  release: "read the history",
  "release-as-read": "read the history again",
  "release-as-merged": "read the history as merged",
  "merged-pull": "look for a merged release",
  settings: "read the settings",
  survey: "study the changelog",
  api: "compare the public API",
  changes: "gather the changes",
  versions: "bump the version files",
  forgotten: "look for forgotten files",
  fragments: "take in the fragments",
  next: "plan the next version",
  automation: "read the workflows",
  run: "run the tests",
  checks: "read the checks",
  poll: "read the checks",
  evidence: "read the checks again",
  pause: "wait",
  wait: "wait",
  bisect: "bisect a failure",
  rerun: "run the failures again",
  chance: "run the failures again",
  previous: "try the previous release",
  commit: "make the commit",
  draft: "draft the release",
  publish: "publish the release",
  "open-pull": "open the pull request",
  "push-pull": "push the release branch",
  tag: "make the tag",
  push: "push the release",
  place: "find where it lands",
  "may-open": "make the last check",
  "compare-merge": "compare the merge",
  "read-pull": "read the pull request",
  "close-pull": "close the pull request",
  "default-branch": "find the default branch",
  comment: "comment on GitHub",
  answer: "look up the answer",
};

export const spelledOut = (name: string): string => name.replace(/[-_/]/g, " ");

export function stepName(key: string): string {
  const parts = key.split("/").filter((part) => !/^(\d+|(take|try|batch)-\d+)$/.test(part));
  if (parts.includes("bisect")) return NAMES.bisect ?? "";
  // A name may end in a number, a commit or a tag, as `draft-v2.3.0` does, and a tag may hold a slash.
  const ofTag = parts.find((part) => /^(tag|draft|publish)-./.test(part))?.split("-")[0];
  const last = ofTag ?? parts.at(-1) ?? "";
  return NAMES[last] ?? NAMES[last.replace(/-v?\d.*/, "")] ?? spelledOut(parts.join("/"));
}
