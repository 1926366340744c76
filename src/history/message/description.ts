// What stands below a title, in a commit or a pull request.
import { asCategory } from "../kinds.ts";
import { parseTitle } from "../title.ts";
import { updateIn } from "../wording/hints.ts";
import { sentenceOf } from "../wording/sentence.ts";

/** A commit that a squash lists. */
export interface Listed {
  title: string;
  breaks: string[];
  /** It is an item of a tight list, or has a dash, so it may be a person's remark and no commit. */
  isRemark?: true;
}

export interface Description {
  /** Without what it quotes of other people. */
  prose: string;
  /** What each breaking footer says, on one line. Those of a listed commit are with that commit. */
  breaks: string[];
  listed: Listed[];
  /** With their keys in lower case. */
  trailers: [key: string, value: string][];
}

interface Line {
  text: string;
  /** It is in a fence, where it can be an example but no footer. */
  isCode: boolean;
}

const FOOTER =
  /^(?:[ \t*#_-]|⚠\ufe0f?|💥|🚨){0,8}(breaking(?:[ _-]changes?)?)(?:\([\w/-]{1,40}\))?[*_]{0,2} ?(?:[:：][*_]{0,2}|$)(.*)/i;
/** The usual parser needs no colon. */
const BARE_FOOTER = /^(BREAKING[ -]CHANGES?) (?:[-–—] )?(?!(?:is|are|footers?|notes?)\b)(.*)/;
/** "None for users" and "No, it works", but neither "None of the old flags work" nor "No longer reads it". */
const DENIALS = [
  /^(?:there (?:are|is) )?(?:none|no|nope|nothing|n\/?a|nil|false|not applicable|0|无)(?: breaking)?(?: changes?)?(?: (?:expected|known|intended|here))?[*_`]{0,2} ?(?:$|[,;:!()—–。]|\.(?!\d)|- )/i,
  // The next line of a template may follow on the same one, as in "None Testing: by hand".
  /^[Nn]one (?:(?:for|that|at all|so far)\b|[A-Z][\w ]{1,30}:)/,
  /^(?:(?:this|it)(?: change)? is )?(?:fully )?backwards?[- ]compatible\W*$/i,
];
const BOX = /^\s*[-*+] \[([ x])\] */i;
/** As GitHub's usual template has it. "Breaking changes are documented" is ticked whether there are any or not. */
const TICKS_A_BREAK = /^\W*breaking change\W*(?:$|fix or feature)/i;
/** GitHub's way to stress one's own words, which looks like a quotation. */
const ALERT = /^> ?\[![a-z]+\]\r?((?:\n>.*\r?)*)/gim;
/** Kubernetes' way to ask for no entry. */
const NO_NOTE = /^```release-notes?\s+none\s+```/im;
/** One word and a colon is a trailer only if it is a usual one, since advice says "Before: …" too. */
const TRAILER =
  /^([a-z]+(?:-[a-z]+)+|refs?|references|closes|fixes|resolves|reverts|see|cc|issue|changelog|related work items)(?:: *| (?=#\d))(.+)/i;
const NAMES_AN_OPTION = /^[a-z]+(-[a-z]+)+(?<!-by|-to|-id|-on|-as|-url):/;
const ENDS_FOOTER = /^(?:#{1,6} |-{3,}$|🤖)/u;
/** A heading, or a sentence that leads into them. */
const UPSTREAM =
  /^[#*_ ]{0,8}(?:upstream )?(?:release notes|change ?log|what's changed)\b|\b(?:release notes|change ?log|upstream)\b.{0,40}:$/i;
/** Any other line is prose, unless it is in a footer. */
const MAY_MEAN = /^(?:[*-] |[a-z-]+(?:[(!:]| #\d)|related work)|breaking/im;
const BULLET = /^\s*(?:[-*+]|\d+\.) +/;
const MAY_QUOTE = /^>|```|~~~|<details|release notes|change ?log|what's changed|upstream/im;
/** What `ownLines` takes out, besides quotations. */
const UNTIDY = /<!--|\r|[^\S\n]$/m;
const FENCE = /^\s*(?:```|~~~)/;

export const NO_DESCRIPTION: Description = { prose: "", breaks: [], listed: [], trailers: [] };

/** Each text, followed by the commits that it lists. */
export const withListed = <T extends Description>(texts: T[]): (T | Listed)[] =>
  texts.flatMap((text) => [text, ...text.listed]);

/** The values of the trailers with that key. */
export function trailersOf(texts: Description[], key: string): string[] {
  const values: string[] = [];
  for (const { trailers } of texts) for (const trailer of trailers) if (trailer[0] === key) values.push(trailer[1]);
  return values;
}

export function readDescription(body: string, title: string): Description {
  if (!body.trim()) return NO_DESCRIPTION;
  if (!MAY_MEAN.test(body) && !MAY_QUOTE.test(body) && !UNTIDY.test(body))
    return { prose: body, breaks: [], listed: [], trailers: [] };
  const lines = ownLines(body, title);
  const prose = lines.map(({ text }) => text).join("\n");
  const found: Description = { prose, breaks: [], listed: [], trailers: [] };
  let footer: { lines: Line[]; isLoud: boolean } | null = null;
  const endFooter = (): void => {
    const advice = footer ? onOneLine(footer.lines) : "";
    if (footer && (advice ? !denies(advice) : footer.isLoud)) (found.listed.at(-1) ?? found).breaks.push(advice);
    footer = null;
  };
  lines.forEach((line, place) => {
    const { text, isCode } = line;
    if (!footer && !MAY_MEAN.test(text)) return;
    const [box, tick] = BOX.exec(text) ?? [];
    if (box && !isCode) {
      const choice = tick === " " ? "" : text.slice(box.length);
      if (TICKS_A_BREAK.test(choice)) found.breaks.push("");
      else footer?.lines.push({ text: choice, isCode });
      return;
    }
    const opensParagraph = !lines[place - 1]?.text;
    const opened = isCode || !text ? null : footerIn(text, opensParagraph);
    const listed = isCode || opened ? null : listedIn(text, opensParagraph, footer?.lines);
    const isRemark = !opensParagraph || text[0] === "-" || BULLET.test(lines[place + 1]?.text ?? "");
    const trailer = isCode || (footer && NAMES_AN_OPTION.test(text)) ? null : TRAILER.exec(text);
    if (opened || listed || trailer || (!isCode && ENDS_FOOTER.test(text))) endFooter();
    if (opened) footer = opened;
    else if (listed) found.listed.push({ title: listed, breaks: [], ...(isRemark && { isRemark }) });
    else if (trailer) found.trailers.push([(trailer[1] ?? "").toLowerCase(), trailer[2] ?? ""]);
    else footer?.lines.push(line);
  });
  endFooter();
  return found;
}

function denies(advice: string): boolean {
  const words = advice.replace(/^(?:[\s!-/:-@[-`—–❌✅🚫]|\ufe0f){0,8}/u, "");
  return !words || DENIALS.some((denial) => denial.test(words));
}

/** Leaves out comments, quotations, folded sections, and the release notes that an update brings along. */
function ownLines(body: string, title: string): Line[] {
  const bare = body.replace(/<!--[\s\S]*?(?:-->|$)/g, "").replace(NO_NOTE, "Release-note: none");
  const all = bare.replace(ALERT, (_, lines: string) => lines.replace(/^> ?/gm, "")).split(/\r\n?|\n/);
  if (!MAY_QUOTE.test(body)) return all.map((text) => ({ text: text.trimEnd(), isCode: false }));
  // What is never closed hides nothing.
  const lastFence = all.findLastIndex((text) => FENCE.test(text));
  const lastFold = all.findLastIndex((text) => text.includes("</details>"));
  const lines: Line[] = [];
  let [isCode, folds] = [false, 0];
  let isUpdate: boolean | undefined;
  for (const [place, text] of all.entries()) {
    if (text.startsWith("<details") && place <= lastFold) folds++;
    if (folds > 0) folds -= Number(text.includes("</details>"));
    else if (FENCE.test(text)) isCode = !isCode && place < lastFence;
    else if (isCode || !text.startsWith(">")) lines.push({ text: text.trimEnd(), isCode });
    if (UPSTREAM.test(text)) isUpdate ??= namesUpdate(title);
    if (isUpdate) break;
  }
  return lines;
}

/** "feat: upgrade the API to v2" is the project's own work. */
function namesUpdate(title: string): boolean {
  const { kind, scope, text } = parseTitle(title);
  return (kind !== "added" || scope === "deps") && updateIn(sentenceOf(text)) !== null;
}

function footerIn(text: string, opensParagraph: boolean): { lines: Line[]; isLoud: boolean } | null {
  const [, words, advice = ""] = FOOTER.exec(text) ?? ((opensParagraph && BARE_FOOTER.exec(text)) || []);
  if (!words) return null;
  const [isLoud, hasColon] = [words === words.toUpperCase(), /[:：]/.test(text)];
  // A wrapped sentence may go on with "breaking change: …", and a template's heading is there whatever follows.
  const counts = isLoud || (hasColon && !text.startsWith("#") && (opensParagraph || words.startsWith("B")));
  return counts ? { lines: [{ text: advice, isCode: false }], isLoud: isLoud && !text.startsWith("#") } : null;
}

/** The title, if the line is that of a squashed commit. In a footer, a list is more likely part of the advice. */
function listedIn(text: string, opensParagraph: boolean, footer: Line[] | undefined): string | null {
  const hasBullet = text.startsWith("* ") || text.startsWith("- ");
  const title = hasBullet ? text.slice(2).trim() : text;
  // Hosts list commits with stars. After a dash, an emoji is only decoration.
  if (hasBullet && !footer) return text[0] === "-" && isDecorated(title) ? null : title;
  if (!hasBullet && !/^[a-z]+(\(|!|:)/.test(title)) return null;
  const { type, kind, breaking } = parseTitle(title);
  if (type && (hasBullet || breaking || (opensParagraph && asCategory(kind)))) return title;
  const above = footer?.findLast((line) => line.text)?.text ?? "";
  return text.startsWith("* ") && opensParagraph && above && !above.endsWith(":") && !BULLET.test(above) ? title : null;
}

function isDecorated(title: string): boolean {
  const { kind, type, breaking } = parseTitle(title);
  return kind !== null && type === null && !breaking;
}

function onOneLine(lines: Line[]): string {
  const filled = lines.filter(({ text }) => text.trim());
  const pieces = filled.map(({ text, isCode }, place) => {
    if (isCode) return text.includes("`") ? ` ${text}` : ` \`${text.trim()}\``;
    const continues = BULLET.test(text) && /[^:.;,]$/.test(filled[place - 1]?.text ?? "");
    const endsList =
      BULLET.test(filled[place - 1]?.text ?? "") &&
      /^[A-Z]/.test(text) &&
      /[^:.;,]$/.test(filled[place - 1]?.text ?? "");
    return `${continues ? ";" : endsList ? "." : ""} ${text.replace(BULLET, "")}`;
  });
  return pieces.join("").replace(/\s+/g, " ").trim();
}
