import { expect, test } from "vitest";
import { linkLike, movedOn } from "../../src/files/changelog/links.ts";
import { comparisonOf, isLinkable, linkTo, pageOf, pageSince, webUrlOf } from "../../src/history/hosts.ts";
import { releaseOf } from "../files/release.ts";

const HOSTS = [
  ["git@github.com-work:a/b.git", "https://github.com/a/b", "pull/3", "compare/v1...v2"],
  [
    "ssh://git@git.example.com:7999/a/b.git",
    "https://git.example.com/projects/a/repos/b",
    "pull-requests/3",
    "compare/commits?sourceBranch=v2&targetBranch=v1",
  ],
  ["git@github.com:a/b.git", "https://github.com/a/b", "pull/3", "compare/v1...v2"],
  ["git@gitlab.example.com:a/b/c.git", "https://gitlab.example.com/a/b/c", "-/merge_requests/3", "-/compare/v1...v2"],
  ["https://me@bitbucket.org/a/b.git", "https://bitbucket.org/a/b", "pull-requests/3", "branches/compare/v2%0Dv1"],
  [
    "https://git.example.com/scm/a/b.git",
    "https://git.example.com/projects/a/repos/b",
    "pull-requests/3",
    "compare/commits?sourceBranch=v2&targetBranch=v1",
  ],
  [
    "git@ssh.dev.azure.com:v3/a/b/c",
    "https://dev.azure.com/a/b/_git/c",
    "pullrequest/3",
    "branchCompare?baseVersion=GTv1&targetVersion=GTv2",
  ],
];

test.each(HOSTS)("%s has its own pages", (remote, webUrl, pull, comparison) => {
  expect(webUrlOf(remote)).toBe(webUrl);
  expect(pageOf(webUrl, "!3")).toBe(`${webUrl}/${pull}`);
  expect(comparisonOf(webUrl, "v1", "v2")).toBe(`${webUrl}/${comparison}`);
});

test.each(HOSTS)("a changelog's links to %s move on with their ends in order", (_, webUrl) => {
  expect(linkLike(comparisonOf(webUrl, "v1.1.0", "v1.2.0"), { version: "1.2.0" }, releaseOf())).toBe(
    comparisonOf(webUrl, "v1.2.0", "v1.3.0"),
  );
  expect(movedOn(pageSince(webUrl, "v1.2.0", "main"), releaseOf())).toBe(pageSince(webUrl, "v1.3.0", "main"));
});

test("so does GitLab's other form of comparison", () => {
  const since = (tag) => `https://gitlab.com/a/b/-/compare?from=${tag}&to=main`;
  expect(movedOn(since("v1.2.0"), releaseOf())).toBe(since("v1.3.0"));
});

test("a merge request has no link once its history is on GitHub", () => {
  expect(linkTo("https://github.com/a/b", "!3")).toBe("!3");
});

test("on Azure, #3 is a work item", () => {
  expect(pageOf("https://dev.azure.com/a/b/_git/c", "#3")).toBe("https://dev.azure.com/a/b/_workitems/edit/3");
});

test("a host of unknown make gets no links once its files show that it is no GitHub", () => {
  expect(isLinkable("https://git.example.com/a/b", ["README.md"])).toBe(true);
  expect(isLinkable("https://git.example.com/a/b", [".gitlab-ci.yml"])).toBe(false);
  expect(isLinkable("https://git.example.com/a/b", [".gitea/workflows/ci.yml"])).toBe(false);
  expect(isLinkable("https://github.com/a/b", [".gitlab-ci.yml"])).toBe(true);
});
