import type { KnownBlock, ModalView } from "@slack/web-api";
import { english, type Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import { context, plain, type Target } from "./blocks.ts";

// A text field holds 3,000 characters, so long notes take several, each with room to grow.
const FIELD_LIMIT = 3000;
const FIELD_FILL = 2400;
const MOST_FIELDS = 40;

export type FormValues = Record<string, Record<string, { value?: string | null }>>;

const form = (
  id: "override" | "edit",
  title: string,
  submit: string,
  target: Target,
  blocks: KnownBlock[],
): ModalView => ({
  type: "modal",
  callback_id: id,
  title: plain(title, 24),
  submit: plain(submit, 24),
  private_metadata: JSON.stringify(target),
  blocks,
});

const field = (id: string, label: string, value?: string): KnownBlock => ({
  type: "input",
  block_id: id,
  label: plain(label, 2000),
  optional: value !== undefined,
  element: {
    type: "plain_text_input",
    action_id: "text",
    multiline: true,
    max_length: FIELD_LIMIT,
    initial_value: value || undefined,
  },
});

export const overrideForm = (target: Target, speak: Speak): ModalView =>
  form("override", speak(say("form.override")), speak(say("button.approve")), target, [
    context(speak(say(target.despiteFreeze ? "form.frozen" : "form.not_ready", { revision: target.revision }))),
    field("reason", speak(say("form.why"))),
  ]);

export const reasonIn = (values: FormValues): string => values.reason?.text?.value?.trim() ?? "";

/** Null when the notes are too long for a form. */
export function editForm(target: Target, notes: string, speak: Speak = english): ModalView | null {
  const pieces = [{ gap: 0, text: "" }];
  for (const [, gap = "", line = ""] of notes.matchAll(/(?<!\n)(\n*)(.+)/g)) {
    const last = pieces.at(-1);
    if (last && (!last.text || last.text.length + line.length < FIELD_FILL || /^\s/.test(line)))
      last.text += gap + line;
    else pieces.push({ gap: gap.length, text: line });
  }
  if (pieces.length > MOST_FIELDS || pieces.some(({ text }) => text.length > FIELD_LIMIT)) return null;
  // Slack trims each value, so a field's id records the line breaks before it.
  const fields = pieces.map(({ gap, text }, index) =>
    field(`${index}:${gap}`, speak(say(index ? "form.continued" : "form.notes")), text),
  );
  return form("edit", speak(say("form.edit")), speak(say("form.save")), target, fields);
}

export function notesIn(values: FormValues): string {
  const pieces = Object.entries(values).map(([id, { text }]) => {
    const [index = 0, gap = 0] = id.split(":").map(Number);
    return { index, text: text?.value?.trim() ? "\n".repeat(gap) + text.value.trim() : "" };
  });
  const joined = pieces
    .sort((a, b) => a.index - b.index)
    .map(({ text }) => text)
    .join("");
  return `${joined.replace(/\r\n?/g, "\n").trim()}\n`;
}
