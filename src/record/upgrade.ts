// Format 1 left some facts in step keys. This is the one place that still reads them there.

import { z } from "zod";
import type { AgentName } from "../base/step.ts";
import type { StoredEvent } from "../store/types.ts";
import { formatOf } from "./format.ts";

type Content = Pick<StoredEvent, "type" | "data">;

const fields = z.looseObject({});

/** An event as today's build would have written it. `seq` and `key` stay: a reply's key names its Slack message. */
export const upgrade = (event: StoredEvent): StoredEvent =>
  formatOf(event) === 1 ? { ...event, ...fromFormat1(event) } : event;

function fromFormat1({ key, type, data: stored }: StoredEvent): Content {
  const data = fields.parse(stored);
  switch (type) {
    case "step":
      return outcomeIn(key, data.result) ?? { type, data: { ...data, agent: agentIn(key) } };
    case "note":
      return { type, data: { ...data, agent: agentIn(key) } };
    case "proposal":
      return { type, data: { ...data, asMerged: key.endsWith("/proposal-as-merged") || undefined } };
    default:
      return { type, data };
  }
}

const AGENT_OF: Record<string, AgentName> = {
  plan: "main",
  summary: "main",
  notes: "notes",
  changelog: "changelog",
  tests: "tests",
  "tests/analyst": "analyst",
};

const agentIn = (key: string): AgentName | undefined =>
  AGENT_OF[/^\d+\/(?:again\/)?(tests\/analyst|[^/]+)/.exec(key)?.[1] ?? ""];

/** The steps that later inputs looked for, and those that announced a write. */
function outcomeIn(key: string, value: unknown): Content | null {
  if (!value) return null;
  if (key.endsWith("/intent")) return { type: "intent", data: { text: value } };
  if (/^\d+\/(again\/)?rules$/.test(key)) return { type: "pinned", data: { kind: "rules", value } };
  const [, commit, tag, kind] =
    /\/(?:release-commit-(\d+)|tag-(\d+)-\w+|(default-branch|issue))\/try-\d+$/.exec(key) ?? [];
  if (commit) return { type: "pinned", data: { kind: "commit", revision: Number(commit), value } };
  if (!tag) return kind ? { type: "pinned", data: { kind, value } } : null;
  const object = Buffer.from(z.object({ bytes: z.string() }).parse(value).bytes, "base64").toString();
  const [, target, name] = /^object (\w+)\ntype commit\ntag (.+)/.exec(object) ?? [];
  return { type: "pinned", data: { kind: "tag", revision: Number(tag), name, target, value } };
}
