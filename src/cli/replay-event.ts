import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { KnownBlock } from "@slack/web-api";
import { z } from "zod";
import { ReleaseError } from "../base/errors.ts";
import { english } from "../base/said.ts";
import { memoryLog } from "../engine/log.ts";
import { readLog } from "../engine/stored-log.ts";
import { handle } from "../flows/handle.ts";
import { viewOf } from "../record/view.ts";
import type { RunSettings } from "../settings/service.ts";
import type { RepoConfig } from "../settings/types.ts";
import { PAGES } from "../slack/blocks.ts";
import { type Mention, mentionSchema, receiveMention } from "../slack/mention.ts";
import { openPage } from "../slack/pages.ts";
import { unwrap } from "../slack/text.ts";
import { renderThread } from "../slack/thread.ts";
import { openStore } from "../store/open.ts";
import type { Store } from "../store/types.ts";
import { routeWebhook } from "../webhooks/route.ts";
import { defaultConfig, driveHere, findCheckout, localWorld } from "./local.ts";
import type { ReplayOptions } from "./replay.ts";
import { jsonText, printable, printProposal, progressView } from "./terminal.ts";

// As Slack posts it, inside a Socket Mode envelope, or on its own.
const savedMention = z.union([
  z.object({ event: mentionSchema }).transform(({ event }) => event),
  z.object({ payload: z.object({ event: mentionSchema }) }).transform(({ payload }) => payload.event),
  mentionSchema,
]);
const savedWebhook = z.object({ repository: z.object({ full_name: z.string() }) });

interface Received {
  runIds: string[];
  /** What the thread starts with. */
  outcome: string;
}

/** Gives a saved event to the real listener, on a store that is thrown away, and prints the thread. */
export async function replayEvent(
  file: string,
  text: string,
  settings: RunSettings,
  options: ReplayOptions,
): Promise<void> {
  const body = parseJson(text);
  const mention = savedMention.safeParse(body).data;
  const hooked = savedWebhook.safeParse(body).data?.repository.full_name;
  if (!mention && !hooked) {
    throw new ReleaseError("not_replayable", {
      problem: `${file} is ${body === undefined ? "not valid JSON" : "not a recording, a Slack app_mention event or a GitHub webhook body"}.`,
      fix: "Give it a file from --record or `slipway runs export`, or the whole body of a saved event.",
    });
  }
  const checkout = await findCheckout(options.repo);
  const repo: RepoConfig = { ...defaultConfig(hooked ?? checkout.name), channels: mention ? [mention.channel] : [] };
  const world = await localWorld(checkout, settings, { config: repo });
  const dataDir = mkdtempSync(join(tmpdir(), "slipway-replay-"));
  const store = await openStore({ dataDir, databaseUrl: null });
  try {
    const deps = { config: { repos: [repo] }, store, wake: () => {} };
    const { runIds, outcome } = mention ? await listen(deps, mention) : await routeWebhook(deps, "replay", null, body);
    const [id] = runIds;
    const progress = progressView();
    const log = memoryLog(id ? await readLog(store, id) : [], progress.show);
    await driveHere({ id: id ?? "", log, worldFor: () => world, handle }).finally(progress.clear);

    const view = viewOf(log.events);
    const { proposal, failure } = view;
    if (failure) throw new ReleaseError(failure.code, failure);
    if (options.json && proposal) return printProposal(proposal, { json: true });
    const said = renderThread(id ?? "", log.events, Date.now()).items.map((item) =>
      "filename" in item ? `(attached: ${item.filename})` : item.blocks.map(blockText).join("\n"),
    );
    // A terminal has no buttons, so it shows what they open.
    const pages = PAGES.flatMap((page) => openPage(page, view, english) ?? []);
    const thread = [
      outcome,
      ...said.map((message) => `Slipway:\n${indented(message)}`),
      ...pages.map(
        ({ title, blocks }) => `[${title.text}]\n${indented((blocks as KnownBlock[]).map(blockText).join("\n"))}`,
      ),
    ].join("\n\n");
    process.stdout.write(`${options.json ? jsonText({ outcome, replies: said }, 0) : printable(thread)}\n`);
    process.exitCode = proposal?.verdict === "blocked" ? 1 : 0;
  } finally {
    await store.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}

async function listen(
  deps: { config: { repos: RepoConfig[] }; store: Store; wake(): void },
  mention: Mention,
): Promise<Received> {
  const outside = { teams: async () => [mention.user_team ?? ""], membersOf: async () => [], tooMany: () => null };
  const received = await receiveMention({ ...deps, ...outside }, mention);
  const asked = `${mention.user ?? "A bot"}:\n  @slipway ${unwrap(mention.text).trim()}`;
  if (received.ending === "stored") return { runIds: [received.run], outcome: asked };
  return {
    runIds: [],
    outcome: `${asked}\n\n${received.ending === "refused" ? `Refused: ${received.text}` : "Ignored: it is from a bot."}`,
  };
}

const indented = (text: string): string => text.replace(/^(?=.)/gm, "  ");

function blockText(block: KnownBlock): string {
  const text = (item: object): string => ("text" in item && typeof item.text === "string" ? unwrap(item.text) : "");
  switch (block.type) {
    case "header":
      return block.text.text;
    case "section":
      return text(block.text ?? {});
    case "context":
      return `\n${block.elements.map(text).join(" ")}`;
    case "actions":
      return `\n${block.elements.map((element) => (element.type === "button" ? `[${element.text.text}]` : "")).join(" ")}`;
    default:
      return "";
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
