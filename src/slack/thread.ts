import { english } from "../base/said.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import { leadOf } from "../record/packages.ts";
import { eventsOf, inputNumberOf, viewOf } from "../record/view.ts";
import { explain } from "../views/markdown.ts";
import { describeProposal } from "../views/proposal.ts";
import { section } from "./blocks.ts";
import { type Card, renderCard } from "./card.ts";
import { firstLines, mentioning, toMrkdwn } from "./text.ts";

export type Message = { key: string } & Omit<Card, "attach">;

export interface Attachment {
  key: string;
  filename: string;
  content: string;
}

// Most requests reach a worker at once, and saying "queued" for a moment would waste an update.
const QUEUED_AFTER_MS = 700;

/**
 * Everything that the thread should show, from the log alone. An input has one message: it says that the request is
 * queued, and then becomes the answer or the card. Later inputs update that card, and add their replies.
 */
export function renderThread(
  run: string,
  events: RunEvent[],
  now: number,
): { items: (Message | Attachment)[]; settled: boolean } {
  const firstProposal = eventsOf(events, "proposal")[0]?.seq ?? Number.POSITIVE_INFINITY;
  const inputs = eventsOf(events, "input");
  // Until there is a proposal, asking again in other words starts a new card. Retry carries on in the old one.
  const starts = eventsOf(events, "request")
    .filter(({ seq }) => seq < firstProposal)
    .map(inputNumberOf)
    .filter((number, index) => index === 0 || !["retry", "refresh"].includes(inputs[number - 1]?.data.kind ?? ""));
  const replies = eventsOf(events, "reply");
  const items: (Message | Attachment)[] = [];

  for (const [index, input] of inputs.entries()) {
    const number = index + 1;
    const key = `input-${number}`;
    const underCard = starts.some((start) => start < number);
    // What was said on an issue before a release began there must not open the Slack thread.
    if (input.data.by.via === "github" && !underCard && starts.length > 0 && !starts.includes(number)) continue;
    const own = replies.filter((event) => inputNumberOf(event) === number);
    const next = starts.find((start) => start > number) ?? Number.POSITIVE_INFINITY;
    const covered = events.filter((event) => inputNumberOf(event) < next);
    const pointsElsewhere = viewOf(covered).state === "answered";

    if (starts.includes(number) && !pointsElsewhere) {
      const { attach, ...card } = renderCard(run, covered);
      if (Number.isFinite(next)) card.blocks = card.blocks.filter(({ type }) => type !== "actions");
      items.push({ key, ...card });
      if (attach) {
        const filename = `${leadOf(attach.release).tag.replace(/[^\w.-]/g, "-")}-revision-${attach.revision}.md`;
        items.push({ key: `file-${attach.revision}`, filename, content: describeProposal(attach) });
      }
    } else if (own[0]) {
      items.push({ ...replyMessage(own[0]), key });
      own.shift();
    } else if (input.data.kind === "message") {
      const waiting = placeholder(events, number, now - input.at, underCard);
      if (waiting) items.push({ key, ...waiting });
    }
    items.push(...own.map(replyMessage));
  }
  items.push(...replies.filter((event) => Number.isNaN(inputNumberOf(event))).map(replyMessage));
  const last = inputs.at(-1);
  return { items, settled: !last || now - last.at >= QUEUED_AFTER_MS };
}

/** What stands for a message that has no answer. Under a card, which shows the work itself, only a wait is news. */
function placeholder(
  events: RunEvent[],
  number: number,
  waitedMs: number,
  underCard: boolean,
): Omit<Message, "key"> | null {
  const own = events.filter((event) => inputNumberOf(event) === number);
  const say = (text: string, passing: boolean) => ({ text, blocks: [section(text)], passing });
  const handled = eventsOf(events, "handled").length;
  if (handled >= number) {
    const { failure } = viewOf(own);
    return say(failure ? firstLines(toMrkdwn(explain(failure)), 2900) : "Cancelled.", false);
  }
  if (waitedMs < QUEUED_AFTER_MS) return null;
  if (handled < number - 1) return say("Queued: I will read this when the work above is done.", true);
  if (underCard) return null;
  return say(own.length > 0 ? "Reading your request…" : "Queued: I will start as soon as a worker is free.", true);
}

function replyMessage({ key, data }: EventOf<"reply">): Message {
  const text = mentioning(data.people ?? [], toMrkdwn(english(data.text)));
  // A long list is spread over sections, since each has its own limit.
  const blocks = [];
  for (let rest = text; rest && blocks.length < 4; ) {
    const head = firstLines(rest, 2900);
    blocks.push(section(head));
    rest = rest.slice(head.length).trimStart();
  }
  return { key, text: firstLines(text, 300), blocks, passing: false };
}
