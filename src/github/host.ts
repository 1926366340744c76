/** Whether a git remote may be the GitHub that Slipway talks to. A path on disk names no host, so it may be. */
export function isOnGitHub(remote: string, apiUrl: string | null): boolean {
  const host = remote.match(/^(?:[\w+]+:\/\/)?(?:[^/@]*@)?([\w.-]+)[:/]/)?.[1]?.toLowerCase();
  if (!host || /^(?:file:|\.)/.test(remote)) return true;
  return host === "github.com" || (apiUrl !== null && host === new URL(apiUrl).hostname.replace(/^api\./, ""));
}

/** Logins are the same in any letter case. */
export const hasLogin = (logins: string[], login: string): boolean =>
  logins.some((listed) => listed.toLowerCase() === login.toLowerCase());
