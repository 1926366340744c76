import { addTo } from "../base/groups.ts";
import type { Said, Speak } from "../base/said.ts";
import { languageIn, speaking } from "../messages/languages.ts";
import { say } from "../messages/say.ts";
import type { EventOf, RunEvent } from "../record/events.ts";
import { leadOf } from "../record/packages.ts";
import type { Proposal } from "../record/proposal.ts";
import { eventsOf, inputNumberOf, viewOf } from "../record/view.ts";
import type { RepoConfig } from "../settings/types.ts";
import { languageOfInput, languageOfRun } from "../views/language.ts";
import { describeProposal } from "../views/proposal.ts";
import { renderCard } from "./card.ts";
import { type Fit, fitOf } from "./fit.ts";
import { type Attachment, inMessages, keyed, type Message, type Words } from "./messages.ts";
import { renderNotice } from "./notices.ts";
import { mentioning, toMrkdwn } from "./text.ts";
import { type Asked, editReturned, placeholder, waitIsNewsAt } from "./unanswered.ts";

export interface Thread {
  items: (Message | Attachment)[];
  /** The key of the card that is in force. */
  card?: string;
  /** False while time alone will change it. */
  settled: boolean;
}

/** The repository's settings, and the freeze that is in force. */
export type Circumstances = Partial<Pick<RepoConfig, "approvers" | "approvals" | "language"> & { frozen: Said | null }>;

const MOST_MESSAGES_FOR_A_FILE = 6;

/**
 * Everything that the thread should show, from the log alone. An input has one message: it says that the request is
 * queued, and then becomes the answer or the card. Later inputs update that card, and add their replies.
 */
export function renderThread(run: string, events: RunEvent[], now: number, circumstances: Circumstances = {}): Thread {
  const { approvers = [], approvals = 1, frozen = null } = circumstances;
  const language = languageOfRun(events, circumstances.language);
  const speak = speaking(language);
  const inputs = eventsOf(events, "input");
  const starts = cardStarts(events);
  const following = byInput(events);
  const posted = new Set(eventsOf(events, "shown").map(({ data }) => data.message));
  const fit = fitOf(events);
  const wordsOf = ({ data }: EventOf<"reply">, answer: Speak): Words[] =>
    inMessages(mentioning(data.people ?? [], toMrkdwn(answer(data.text))), fit.room);
  const thread: Thread = { items: [], settled: true };
  let behind = false;

  for (const [index, input] of inputs.entries()) {
    const number = index + 1;
    const key = `input-${number}`;
    const own = following.get(number) ?? [];
    const underCard = starts.some((start) => start < number);
    const { kind } = input.data;
    const repeated = kind !== "message" && kind !== "edit" && kind === inputs[index - 1]?.data.kind;
    const answer = speaking(languageOfInput(input.data) ?? language);
    const asked: Asked = { input, own, behind, repeated, underCard, posted: posted.has(key), speak: answer };
    const handled = eventsOf(own, "handled").length > 0;
    behind ||= !handled;
    if (!handled && now < waitIsNewsAt(asked)) thread.settled = false;
    // What was said on an issue before a release began there must not open the Slack thread.
    if (input.data.by.via === "github" && !underCard && starts.length > 0 && !starts.includes(number)) continue;

    const replies = eventsOf(own, "reply");
    const returned = editReturned(asked, events);
    const next = starts.find((start) => start > number) ?? Number.POSITIVE_INFINITY;
    const covered = starts.includes(number) ? events.filter((event) => !(inputNumberOf(event) >= next)) : null;
    if (covered && viewOf(covered).state !== "answered") {
      const { attach, ...card } = renderCard(run, covered, { speak, fit, approvals, frozen });
      if (Number.isFinite(next)) card.blocks = card.blocks.filter(({ type }) => type !== "actions");
      thread.items.push({ key, ...card }, ...(attach ? whole(run, attach, fit, speak) : []));
      thread.card = key;
    } else if (replies[0]) {
      thread.items.push(...keyed(key, wordsOf(replies[0], answer)));
      replies.shift();
    } else {
      const waiting = placeholder(asked, now);
      if (waiting) thread.items.push({ key, ...waiting });
    }
    thread.items.push(...replies.flatMap((event) => keyed(event.key, wordsOf(event, answer))));
    // A message of its own, because only a new one notifies whoever it mentions.
    if (returned) thread.items.push(...keyed(`edit-${number}`, inMessages(returned, fit.room)));
    thread.items.push(
      ...eventsOf(own, "notice").flatMap((each) => renderNotice(each, events, { run, approvers, posted, speak })),
    );
  }
  for (const { message, channel = "", refused } of eventsOf(events, "shown").map(({ data }) => data)) {
    const words = refused === "channel" && mentioning([channel], toMrkdwn(speak(say("notice.shut_out", { channel }))));
    if (words) thread.items.push(...keyed(`notice/${message}`, inMessages(words, fit.room)));
  }
  for (const atOnce of eventsOf(following.get(Number.NaN) ?? [], "reply"))
    thread.items.push(...keyed(atOnce.key, wordsOf(atOnce, speaking(languageIn(atOnce.data.asked ?? "") ?? language))));
  return thread;
}

/** Until there is a proposal, asking again in other words starts a new card. Retry carries on in the old one. */
function cardStarts(events: RunEvent[]): number[] {
  const firstProposal = eventsOf(events, "proposal")[0]?.seq ?? Number.POSITIVE_INFINITY;
  const inputs = eventsOf(events, "input");
  return eventsOf(events, "request")
    .filter(({ seq }) => seq < firstProposal)
    .map(inputNumberOf)
    .filter((number, index) => index === 0 || !["retry", "refresh"].includes(inputs[number - 1]?.data.kind ?? ""));
}

function byInput(events: RunEvent[]): Map<number, RunEvent[]> {
  const groups = new Map<number, RunEvent[]>();
  for (const event of events) addTo(groups, inputNumberOf(event), event);
  return groups;
}

/** The proposal that its pages could not hold: a file, or messages where files are refused. */
function whole(run: string, proposal: Proposal, { room, files }: Fit, speak: Speak): (Message | Attachment)[] {
  const { release, revision } = proposal;
  const content = describeProposal(proposal, speak);
  const filename = `${leadOf(release).tag.replace(/[^\w.-]/g, "-")}-revision-${revision}.md`;
  if (files) return [{ key: `file-${revision}`, filename, content }];
  const messages = inMessages(toMrkdwn(content), room);
  const rest = speak(say("page.no_room", { run }));
  if (messages.length > MOST_MESSAGES_FOR_A_FILE)
    messages.splice(MOST_MESSAGES_FOR_A_FILE - 1, messages.length, ...inMessages(rest, room));
  return keyed(`whole-${revision}`, messages);
}
