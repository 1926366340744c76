import { splitAtCode } from "../../src/base/markdown.ts";

const NUMBERS = String.raw`(?:[\w.-]+/[\w.-]+)?#\d+(?:(?:,| and|,? &)? #\d+)*`;
const CLOSING = "(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|issue|PR):? ";
const REFERENCE = new RegExp(
  String.raw`(?<!\s)\s*[([](?:${CLOSING})?${NUMBERS}[)\]]|[,.;]\s+${CLOSING}${NUMBERS}\.?$`,
  "gi",
);
const CREDIT = /^\W*(?:#\d+|@[\w-]{1,100}(?:\[bot\])?|https?:\S+\/(?:pull|issues)\/\d+)\W*$/;
const LEADS_TO_CREDIT = /^(?:\(|[-–—]$|(?:see|by|PRs?|thanks)\W*$)/i;
const JOINS_CREDITS = /^\W*(?:(?:see|by|in|and|to|via|PRs?|issues?|thanks|fix(?:es)?|closes)\W*)?$/i;

/** An entry cites its own changes alone. A number that the sentence needs stays, as code, which GitHub does not link. */
export function withoutReferences(text: string): string {
  if (!text.includes("#")) return text.trim() || text;
  const parts = splitAtCode(` ${text}`).map((part, place) =>
    place % 2 ? part : part.replace(REFERENCE, "").replace(/(?=#)(?<=[\s(,]|#\d+\/)#\d+(?![\w`])/g, "`$&`"),
  );
  return parts.join("").trim() || text;
}

/** Takes off an ending such as "see #12 (@ann)", since code adds references and credits. */
export function withoutCredits(text: string): string {
  const words = text.split(" ");
  const tail =
    words.findLastIndex((word) => word.includes("`") || !(CREDIT.test(word) || JOINS_CREDITS.test(word))) + 1;
  // In "Support @media" and "Revert #12" the sentence needs its last word.
  const start = words.findIndex(
    (word, at) => at >= Math.max(tail, 1) && (LEADS_TO_CREDIT.test(word) || /[.,;!]$/.test(words[at - 1] ?? "")),
  );
  if (start < 0 || !words.slice(start).some((word) => CREDIT.test(word))) return text;
  return words
    .slice(0, start)
    .join(" ")
    .replace(/[,;:]$/, "");
}
