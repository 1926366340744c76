// A card's blocks as a page that looks roughly as Slack shows them on a phone.

const STYLE = `
  body { margin: 0; padding: 12px 16px; font: 15px/1.45 Lato, sans-serif; color: #1d1c1d; background: #fff }
  h1 { margin: 4px 0 8px; font-size: 18px; line-height: 1.3 }
  p { margin: 8px 0; white-space: pre-wrap; overflow-wrap: anywhere }
  small { color: #616061; font-size: 12px }
  a { color: #1264a3 }
  code { padding: 1px 3px; border: 1px solid #ddd; border-radius: 3px; background: #f7f7f7; color: #c01343; font-size: 12px }
  nav { display: flex; flex-wrap: wrap; gap: 8px; margin: 10px 0 }
  button { padding: 6px 12px; border: 1px solid #bbb; border-radius: 6px; background: #fff; font: bold 13px Lato, sans-serif }
  .primary { border-color: #007a5a; background: #007a5a; color: #fff }
  .danger { border-color: #e01e5a; background: #e01e5a; color: #fff }`;

const html = (mrkdwn) =>
  mrkdwn
    .replace(/<(?:[^|>]*\|)?([^>]*)>/g, "<a>$1</a>")
    .replace(/`([^`\n]+)`/g, "<code>$1</code>")
    .replace(/\*([^*\n]+)\*/g, "<b>$1</b>")
    .replace(/(?<!\w)_([^_\n]+)_(?!\w)/g, "<i>$1</i>");

const BLOCKS = {
  header: ({ text }) => `<h1>${text.text}</h1>`,
  section: ({ text }) => `<p>${html(text.text)}</p>`,
  context: ({ elements }) => `<small>${html(elements[0].text)}</small>`,
  actions: ({ elements }) =>
    `<nav>${elements.map(({ text, style = "" }) => `<button class="${style}">${text.text}</button>`).join("")}</nav>`,
};

export const likenessOf = ({ blocks }) =>
  `<meta charset="utf-8"><style>${STYLE}</style><b>slipway</b> <small>APP</small>${blocks.map((block) => BLOCKS[block.type](block)).join("")}`;
