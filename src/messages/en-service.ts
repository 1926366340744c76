import { english, type Said } from "../base/said.ts";

const REQUESTS: Record<string, string> = {
  approve: "The approval",
  cancel: "Cancel",
  edit: "The edit",
  refresh: "Refresh",
  retry: "Retry",
};

export const SERVICE = {
  "reply.more_rules": ({ repo, rules }: { repo: string; rules: Said[] }) =>
    `Also for ${repo}:\n\n${rules.map((rule) => `- ${english(rule)}`).join("\n")}`,
  "reply.queued": ({ kind, behindOwnWork }: { kind: string; behindOwnWork: boolean }) =>
    `${REQUESTS[kind] ?? "The request"} is queued: I will take it up ${behindOwnWork ? "when the work above is done" : "as soon as a worker is free"}.`,
};
