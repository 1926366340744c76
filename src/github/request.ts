import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import pLimit from "p-limit";
import type { z } from "zod";
import { failureOf, messageOf, ReleaseError } from "../base/errors.ts";
import { redact } from "../base/secrets.ts";
import { clip } from "../base/text.ts";

/** One repository on GitHub, as the files of this folder reach it. */
export interface Api {
  octokit: Octokit;
  where: { owner: string; repo: string };
}

/** What the requests under one rate limit share. */
export interface Pace {
  reads: ReturnType<typeof pLimit>;
  writes: ReturnType<typeof pLimit>;
  /** GitHub asked for no request before this time. */
  notBefore: number;
}

export const newPace = (): Pace => ({ reads: pLimit(8), writes: pLimit(1), notBefore: 0 });

/** What requests are signed with. */
export interface Bearer {
  token(): Promise<string>;
  /** Whether the token is so new that some of GitHub's servers may not know it yet. */
  isNew?(): boolean;
  /** Drops the token, so that the next one has the permissions granted since. */
  renew?(): void;
}

const NEW_TOKEN_PAUSE_MS = 1000;
const READ_ATTEMPTS = 4;
const REQUEST_LIMIT_MS = 60_000;
const LONGEST_WAIT_MS = 65_000;
const quiet = (): void => {};

/**
 * An Octokit that keeps to the rate limits, repeats reads and fails with ReleaseErrors. It never repeats a write,
 * which may have landed though its reply was lost: the caller looks first, then tries again.
 */
export function createOctokit(baseUrl: string, bearer: Bearer, pace: Pace, stop?: AbortSignal): Octokit {
  const octokit = new Octokit({
    baseUrl,
    userAgent: "slipway",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  octokit.hook.wrap("request", async (request, options) => {
    const { method, url } = octokit.request.endpoint.parse(options);
    const reads = method === "GET" || /\/(graphql|access_tokens)$/.test(url);
    const givesFile = /\/actions\/.*\/(logs|zip)$/.test(url) || Boolean(options.mediaType?.format);
    const authorization = `Bearer ${await bearer.token()}`;
    // Later versions drop `merge_commit_sha` from pull requests.
    Object.assign(options.headers, { authorization, "x-github-api-version": "2022-11-28" });

    const send = async (): Promise<Awaited<ReturnType<typeof request>>> => {
      if (pace.notBefore - Date.now() > LONGEST_WAIT_MS) throw rateLimited(pace);
      if (pace.notBefore > Date.now()) await sleep(pace.notBefore - Date.now(), null, { signal: stop });
      const limit = AbortSignal.timeout(REQUEST_LIMIT_MS);
      options.request = { ...options.request, signal: stop ? AbortSignal.any([stop, limit]) : limit };
      try {
        const response = await request(options);
        // Octokit hands over anything that came with a 200: a reply that was cut off, or a proxy's page.
        const needsJson =
          !givesFile && !(method === "DELETE" && response.status === 204) && !/\/rerun(-failed-jobs)?$/.test(url);
        if (needsJson && !isJson(response.data)) throw new Error(NOT_JSON);
        // GraphQL reports its rate limit with a 200.
        if (response.data?.errors?.[0]?.type?.startsWith("RATE_LIMIT")) throw { status: 429, response };
        return response;
      } catch (error) {
        throw explain(limit.aborted ? new Error("it timed out") : error, `${method} ${new URL(url).pathname}`, pace);
      }
    };

    for (let attempt = 1; ; ) {
      const wasNew = bearer.isNew?.();
      try {
        return await (reads ? pace.reads : pace.writes)(send);
      } catch (error) {
        stop?.throwIfAborted();
        const { code } = failureOf(error);
        // A write that was turned away has not landed, so here it is safe to repeat.
        if (wasNew && TURNED_AWAY.includes(code)) {
          await sleep(NEW_TOKEN_PAUSE_MS, null, { signal: stop });
          continue;
        }
        if (code === "github_credentials" || (!reads && TURNED_AWAY.includes(code))) bearer.renew?.();
        const hopeless = pace.notBefore - Date.now() > LONGEST_WAIT_MS || !PASSING.includes(code);
        if (!reads || hopeless || attempt === READ_ATTEMPTS) throw error;
        await sleep(100 * 3 ** attempt++);
      }
    }
  });
  return octokit;
}

const PASSING = ["github_unavailable", "github_rate_limited"];
const TURNED_AWAY = ["github_credentials", "github_denied", "github_not_found"];
const NOT_JSON = "the reply was cut off, or is not GitHub's JSON";

const isJson = (data: unknown): boolean => typeof data === "object" && data !== null && !(data instanceof ArrayBuffer);

/** For JSON that lacks what GitHub always sends. Like any passing failure, it says nothing of what was done. */
export const unexpectedReply = (about: string): ReleaseError =>
  new ReleaseError("github_unavailable", { problem: `The reply about ${about} is not GitHub's.`, fix: CHECK_THE_WAY });

/** A reply of another shape came from something in between, so it proves nothing about what GitHub did. */
export function parseReply<T>(schema: z.ZodType<T>, data: unknown, about: string): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw unexpectedReply(about);
}

function explain(error: unknown, call: string, pace: Pace): ReleaseError {
  const { status = 500, response } = error as { status?: number; response?: { headers: Record<string, string> } };
  const headers = response?.headers ?? {};
  const said = clip(redact(messageOf(error)).replace(/ - https?:\S+$/, ""), 300);
  const spent = headers["x-ratelimit-remaining"] === "0";
  if (status === 429 || (status === 403 && (spent || headers["retry-after"] || /rate limit/i.test(said)))) {
    const reset = spent ? Number(headers["x-ratelimit-reset"]) * 1000 : Number.NaN;
    pace.notBefore = Date.now() + Number(headers["retry-after"]) * 1000 || reset || Date.now() + 60_000;
    return rateLimited(pace);
  }
  const failed = (why: string): string => `GitHub failed ${call} (${response ? `${status}: ` : ""}${why}).`;
  // A proxy's 404 does not mean that the thing is missing.
  if (said === NOT_JSON || headers["content-type"]?.includes("html"))
    return new ReleaseError("github_unavailable", { problem: failed(NOT_JSON), fix: CHECK_THE_WAY });
  const [code, fix] = REFUSALS[status] ?? (status < 500 ? REFUSED : UNAVAILABLE);
  const writesRelease = /^(POST|PATCH) .*\/releases(\/\d+)?$/.test(call) && (status === 403 || status === 404);
  return new ReleaseError(code, { problem: failed(said), fix: writesRelease ? `${fix} ${RELEASE_NEEDS}` : fix });
}

const CHECK_THE_WAY = "Try again. If it lasts, check GITHUB_API_URL and any proxy on the way to GitHub.";
const RELEASE_NEEDS = "A release whose workflows differ from the default branch's also needs Workflows: write.";
const UNAVAILABLE = ["github_unavailable", "Try again when GitHub is back."] as const;
const REFUSED = ["github_refused", "Mend what GitHub reports, then try again."] as const;
const REFUSALS: Record<number, readonly [string, string]> = {
  401: ["github_credentials", "Check GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_PRIVATE_KEY."],
  403: ["github_denied", "Give the token or the App the permissions that docs/access.md lists."],
  404: ["github_not_found", "Check the repository's name, and that the token or the App has access to it."],
};

const rateLimited = (pace: Pace): ReleaseError =>
  new ReleaseError("github_rate_limited", {
    problem: "GitHub's rate limit is used up.",
    fix: `Try again after ${new Date(pace.notBefore).toISOString().slice(11, 19)} UTC.`,
  });

/** For `.catch`: null when the thing is not there, or, with `github_denied`, when Slipway may not see it. */
export const nullIf =
  (...codes: ("github_not_found" | "github_denied")[]) =>
  (error: unknown): null => {
    if (codes.some((code) => code === failureOf(error).code)) return null;
    throw error;
  };

export const ifUnseen = nullIf("github_not_found", "github_denied");
