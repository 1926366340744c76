// Where a repository's host shows its pull requests, commits and comparisons.

/** Paths below the repository's address. */
interface Host {
  address: RegExp;
  /** For `#12`, which on some hosts is never a pull request, and for `!12`. */
  numbered(id: string, number: string): string;
  commit(sha: string): string;
  compare(older: string, newer: string): string;
  tag(name: string): string;
}

const isSha = (ref: string): boolean => /^[0-9a-f]{40,}$/.test(ref);
const inAzure = (ref: string): string => `${isSha(ref) ? "GC" : "GT"}${ref}`;

/** Also for hosts of unknown make: GitHub Enterprise can have any name. */
const GITHUB: Host = {
  address: /^/,
  numbered: (_, number) => `pull/${number}`,
  commit: (sha) => `commit/${sha}`,
  compare: (older, newer) => `compare/${older}...${newer}`,
  tag: (name) => `releases/tag/${name}`,
};

const OTHERS: Record<string, Host> = {
  gitlab: {
    address: /^https?:\/\/([^/]*gitlab|(salsa\.debian|invent\.kde|framagit|git\.drupalcode)\.org\/)/,
    numbered: (id, number) => `-/${id.startsWith("!") ? "merge_requests" : "issues"}/${number}`,
    commit: (sha) => `-/commit/${sha}`,
    compare: (older, newer) => `-/compare/${older}...${newer}`,
    tag: (name) => `-/tags/${name}`,
  },
  bitbucket: {
    address: /^https?:\/\/bitbucket\.org\//,
    numbered: (_, number) => `pull-requests/${number}`,
    commit: (sha) => `commits/${sha}`,
    compare: (older, newer) => `branches/compare/${newer}%0D${older}`,
    tag: (name) => `commits/tag/${name}`,
  },
  bitbucketServer: {
    address: /\/(projects|users)\/[^/]+\/repos\/[^/]+$/,
    numbered: (_, number) => `pull-requests/${number}`,
    commit: (sha) => `commits/${sha}`,
    compare: (older, newer) => `compare/commits?sourceBranch=${newer}&targetBranch=${older}`,
    tag: (name) => `commits?until=${name}`,
  },
  azure: {
    address: /\/_git\/[^/]+$/,
    numbered: (id, number) => (id.startsWith("!") ? `pullrequest/${number}` : `../../_workitems/edit/${number}`),
    commit: (sha) => `commit/${sha}`,
    compare: (older, newer) => `branchCompare?baseVersion=${inAzure(older)}&targetVersion=${inAzure(newer)}`,
    tag: (name) => `?version=GT${name}`,
  },
  forgejo: { ...GITHUB, address: /^https?:\/\/(codeberg\.org|gitea\.|forgejo\.)/, numbered: (_, n) => `issues/${n}` },
};

/** Where a remote's address is not that of its pages. */
const PAGES_OF_REMOTE: [remote: RegExp, pages: string][] = [
  [/^https:\/\/(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com\/v3\/(.+)\/([^/]+)$/, "https://dev.azure.com/$1/_git/$2"],
  [/^https:\/\/(?:alt)?ssh\.(github\.com|gitlab\.com|bitbucket\.org)\//, "https://$1/"],
  // An alias from SSH's settings, for a second account.
  [/^https:\/\/(github\.com|gitlab\.com|bitbucket\.org)[-_][\w-]+\//, "https://$1/"],
  [/^(.+)\/scm\/~([^/]+)\/([^/]+)$/, "$1/users/$2/repos/$3"],
  [/^(https?:\/\/(?!git(?:hub|lab)\.).+)\/scm\/([^/]+)\/([^/]+)$/, "$1/projects/$2/repos/$3"],
  [/^(https:\/\/(?:bitbucket\.(?!org\/)|stash\.)[^/]+)\/([^/]+)\/([^/]+)$/, "$1/projects/$2/repos/$3"],
];

const CI_OF_OTHERS = /^(\.gitlab-ci\.yml$|bitbucket-pipelines\.yml$|\.(gitea|forgejo)\/)/;
const BITBUCKET_SERVER = /^ssh:\/\/(?:[^/]*@)?([^/:]+):7999\//;
const WITHOUT_SUCH_PAGES = /^https?:\/\/(git-codecommit\.|git\.sr\.ht\/|[^/]+\.googlesource\.com\/)/;

const hostOf = (webUrl: string): Host => Object.values(OTHERS).find(({ address }) => address.test(webUrl)) ?? GITHUB;
const inUrl = (ref: string): string => encodeURIComponent(ref).replaceAll("%2F", "/");

/** The web address of a remote, without its credentials. */
export function webUrlOf(remoteUrl: string): string | null {
  const url = remoteUrl.replace(BITBUCKET_SERVER, "https://$1/scm/");
  const web = /^(https?:\/\/)(?:[^/]*@)?([^/]+)\/([^?#]+)/.exec(url);
  const ssh = /^(?:ssh|git|git\+ssh):\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/(.+)|^(?:[^/]*@)?([^/:]+\.[^/:]+):\/?(.+)/.exec(
    url,
  );
  const address = web ? `${web[1]}${web[2]}/${web[3]}` : ssh && `https://${ssh[1] ?? ssh[3]}/${ssh[2] ?? ssh[4]}`;
  const bare = address?.replace(/(\.git)?\/*$/, "").replaceAll(" ", "%20");
  if (!bare) return null;
  const [remote, pages] = PAGES_OF_REMOTE.find(([form]) => form.test(bare)) ?? ["", ""];
  return bare.replace(remote, pages);
}

/** Whether links would work. They would not where a host of unknown make is plainly no GitHub, as `paths` may show. */
export function isLinkable(webUrl: string, paths: string[]): boolean {
  if (hostOf(webUrl) !== GITHUB || /^https?:\/\/[^/]*github/.test(webUrl)) return true;
  return !WITHOUT_SUCH_PAGES.test(webUrl) && !paths.some((path) => CI_OF_OTHERS.test(path));
}

/** The page of `#12`, `!12` or a commit. */
export function pageOf(webUrl: string, name: string): string {
  const host = hostOf(webUrl);
  const page = /^[#!]/.test(name) ? host.numbered(name, name.slice(1)) : host.commit(name);
  return page.startsWith("../") ? new URL(page, `${webUrl}/`).href : `${webUrl}/${page}`;
}

/** A Markdown link to the page of `name`. A history that has moved to GitHub has left its `!12` behind. */
export const linkTo = (webUrl: string | null, name: string, text = name): string =>
  !webUrl || (name.startsWith("!") && hostOf(webUrl) === GITHUB) ? text : `[${text}](${pageOf(webUrl, name)})`;

export const comparisonOf = (webUrl: string, older: string, newer: string): string =>
  `${webUrl}/${hostOf(webUrl).compare(inUrl(older), inUrl(newer))}`;

export const pageOfTag = (webUrl: string, tag: string): string => `${webUrl}/${hostOf(webUrl).tag(inUrl(tag))}`;

/** What has come since a tag. Azure and Bitbucket cannot compare with HEAD, so they need the branch. */
export function pageSince(webUrl: string, tag: string, branch: string | null): string {
  const host = hostOf(webUrl);
  const end = host.compare === GITHUB.compare || host === OTHERS.gitlab ? "HEAD" : (branch ?? "HEAD");
  return comparisonOf(webUrl, tag, end).replace("targetVersion=GT", "targetVersion=GB");
}

/** All that a first release holds. */
export const historyOf = (webUrl: string, tag: string): string =>
  hostOf(webUrl) === GITHUB ? `${webUrl}/commits/${inUrl(tag)}` : pageOfTag(webUrl, tag);
