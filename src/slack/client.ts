import {
  LogLevel,
  type Logger as SlackLogger,
  WebAPIPlatformError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import type { Logger } from "pino";
import type { SlackAccess } from "../settings/service.ts";

/** The scopes in manifest.yml. */
export const SCOPES = [
  "app_mentions:read",
  "chat:write",
  "reactions:write",
  "files:write",
  "channels:history",
  "groups:history",
  "usergroups:read",
];

export const slackLogger = (logger?: Logger): SlackLogger => ({
  // Slack's debug output holds whole payloads, with their tokens.
  debug: () => {},
  info: (...parts: unknown[]) => logger?.debug(parts.join(" ")),
  warn: (...parts: unknown[]) => logger?.warn(parts.join(" ")),
  error: (...parts: unknown[]) => logger?.error(parts.join(" ")),
  getLevel: () => LogLevel.INFO,
  setLevel: () => {},
  setName: () => {},
});

/** The SDK's own retries would post a message twice, and one 429 would pause every call. */
export const clientOptions = ({ apiUrl }: SlackAccess, timeout = 10_000): WebClientOptions => ({
  slackApiUrl: apiUrl ? `${apiUrl}/` : undefined,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
  timeout,
});

export const slackClient = (access: SlackAccess, logger?: Logger, timeout?: number): WebClient =>
  new WebClient(access.botToken, { ...clientOptions(access, timeout), logger: slackLogger(logger) });

export const slackErrorOf = (error: unknown): string | null =>
  error instanceof WebAPIPlatformError ? error.data.error : null;
