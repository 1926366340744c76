// The limits that Slack enforces on blocks and forms.

const within = (text, limit) => typeof text === "string" && text.length > 0 && text.length <= limit;

function blockIsValid(block) {
  const { text, fields, elements, element } = block;
  switch (block.type) {
    case "header":
      return text.type === "plain_text" && within(text.text, 150);
    case "section":
      return fields
        ? fields.length <= 10 && fields.every((field) => within(field.text, 2000))
        : within(text.text, 3000);
    case "context":
      return elements.length <= 10 && elements.every((item) => within(item.text, 3000));
    case "actions":
      return (
        elements.length > 0 &&
        elements.length <= 25 &&
        new Set(elements.map((item) => item.action_id)).size === elements.length &&
        elements.every((item) => within(item.text.text, 75) && within(item.value, 2000))
      );
    case "input":
      return within(block.block_id, 255) && (element.initial_value ?? "").length <= 3000;
    default:
      return block.type === "divider";
  }
}

const textsOf = (block) =>
  [block.text, ...(block.fields ?? []), ...(block.elements ?? [])].filter((item) => typeof item?.text === "string");

export const textOf = (blocks) =>
  blocks
    .flatMap(textsOf)
    .map(({ text }) => text)
    .join("\n");

export function messageError({ text = "", blocks = [], metadata }, longest = 13_000) {
  if (!text && blocks.length === 0) return "no_text";
  if (text.length > 4000) return "msg_too_long";
  if (blocks.length > 50 || !blocks.every(blockIsValid)) return "invalid_blocks";
  if (textOf(blocks).length > longest) return "msg_blocks_too_long";
  if (metadata?.event_type.includes(".")) return "invalid_metadata_format";
}

export function viewError({ title, blocks, private_metadata = "" }) {
  const valid =
    within(title.text, 24) && private_metadata.length <= 3000 && blocks.length <= 100 && blocks.every(blockIsValid);
  if (!valid) return "invalid_arguments";
  if (Buffer.byteLength(JSON.stringify(blocks)) > 250_000) return "view_too_large";
}

/** Whom a message would notify. Without `verbatim`, Slack also finds a bare @here. */
export const pingsIn = ({ text = "", blocks = [] }) =>
  [{ type: "mrkdwn", text, verbatim: true }, ...blocks.flatMap(textsOf)]
    .filter(({ type }) => type === "mrkdwn")
    .flatMap((item) => item.text.match(item.verbatim ? /<[!@][^>]*>/g : /<[!@][^>]*>|@(here|channel|everyone)/g) ?? []);
