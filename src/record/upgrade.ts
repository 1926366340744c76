// Format 1 left some facts in step keys and in English. This is the one place that still reads them there.

import { z } from "zod";
import type { Said } from "../base/said.ts";
import type { AgentName } from "../base/step.ts";
import { say } from "../messages/say.ts";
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
      return { type, data: { text: data.text === "done" ? say("progress.done") : data.text, agent: agentIn(key) } };
    case "proposal":
      return { type, data: { ...oldProposal.parse(data), asMerged: key.endsWith("/proposal-as-merged") || undefined } };
    default:
      return { type, data };
  }
}

/** The reasons that code acts on. Any other stays text. */
const oldReason = z.string().transform((text): Said => {
  const [, reverted, reverts, shipped] =
    /^(?:reverted by (.+)|reverts ([^,]+),|already released in (.+))/.exec(text) ?? [];
  if (reverted) return say("skip.reverted", { change: reverted });
  if (reverts) return say("skip.reverts", { change: reverts });
  return shipped ? say("skip.shipped", { release: shipped }) : text;
});

const oldSkip = z.looseObject({
  reason: z.string().transform((text) => (text === "left out on request" ? say("skip.dropped") : text)),
});
const oldDocument = z.looseObject({ draft: z.looseObject({ skipped: z.array(oldSkip) }) });

/** It was one package, whose fields were the release's own. Each schema of today takes those that are its own. */
const oldRelease = z
  .looseObject({
    path: z.string(),
    tag: z.string(),
    changes: z.array(z.looseObject({ id: z.string(), skipped: oldReason.nullable() })),
  })
  .transform((release) => {
    const { previousVersion: version, previousTag: tag, previousCommit: commit, versionReason: why } = release;
    const changes = release.changes.map(({ id }) => id);
    const previous = commit ? { version, tag, commit } : null;
    return { ...release, packages: [{ ...release, name: null, why, previous, changes }] };
  });

const oldProposal = z
  .looseObject({ release: oldRelease, notes: oldDocument, changelog: oldDocument })
  .transform(({ notes, changelog, ...proposal }) => {
    const { path, tag } = proposal.release;
    return { ...proposal, documents: [{ path, tag, notes, changelog }], announced: [tag] };
  });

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
