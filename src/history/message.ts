// A commit message is read once, here. Everything else works on the record.
import { type Description, readDescription } from "./message/description.ts";
import { SQUASHED, unwrap } from "./message/wrappers.ts";
import { boundedTitle, parseTitle } from "./title.ts";

export interface Message extends Description {
  /** As it was written, on one line. */
  subject: string;
  /** The author's own, inside any wrapper, with its prefix and number. Empty where a merge gives none. */
  title: string;
  /** The pull request that it names: `#12`, or `!12` on GitLab and Azure. */
  pull: string | null;
  /** The branch that it merges. */
  branch: string | null;
  /** It is only a list of squashed commits, none of which speaks for the others. */
  isBundle: boolean;
}

const MOST_WRAPPED = 3;
const FULL_LINE = 60;
const FINISHED = /(?:[.!?。]|\([#!]\d+\)|\])$/;
const UNFINISHED = /(?:,|\b(?:a|an|the|and|or|of|to|in|on|by|for|from|with|when|if|that|is|are))$/;
/** A list, a trailer, another title or a new sentence. */
const STANDS_ALONE = /^(?:\s*[-*+#>]|\d+\. |[\w-]+(?:\(.*\))?!?: |https?:|(?:fix|close|resolve)\w* #|breaking)/i;
const NEW_SENTENCE =
  /^(?:This|The|These|It|We|I|If|When|In|Also|Now|Previously|See|Add\w*|Fix\w*|Update\w*|Remove\w*)\b/;

export function readMessage(written: string): Message {
  const { subject, body } = splitMessage(written);
  const { title, body: own, pull, branch } = unwrap(subject, body);
  const { prose, breaks, listed, trailers } = readDescription(own, title);
  // GitHub gives this subject to the fix of a private advisory.
  const secret = subject === "Merge commit from fork" && /[^*\s].*/.exec(own)?.[0];
  const stated = secret ? `security: ${parseTitle(secret).text}` : title;
  return {
    subject,
    title: boundedTitle(stated),
    pull,
    branch,
    isBundle: subject === SQUASHED,
    prose,
    breaks,
    listed,
    trailers,
  };
}

function splitMessage(message: string): { subject: string; body: string } {
  // Patterns take Unicode's separators for line ends, and git does not.
  const text = message.replace(/\r\n?|[\u2028\u2029]/g, (end) => (end[0] === "\r" ? "\n" : " ")).trim();
  const endOf = (start: number): number => (text.includes("\n", start) ? text.indexOf("\n", start) : text.length);
  let end = endOf(0);
  const own = [text.slice(0, end).trim()];
  while (own.length <= MOST_WRAPPED) {
    const line = text.slice(end + 1, endOf(end + 1));
    if (!continues(own.at(-1) ?? "", line)) break;
    own.push(line.trim());
    end += 1 + line.length;
  }
  const subject = boundedTitle(own.join(" "));
  const body = text.slice(end).trim();
  // GitHub cuts a long subject, and goes on in the body.
  if (!body.startsWith("…") || !subject.includes("…")) return { subject, body };
  const [whole = "", rest = ""] = /^…(.*)/.exec(body) ?? [];
  return { subject: boundedTitle(subject.replace(/…(?!.*…)/, () => rest)), body: body.slice(whole.length).trim() };
}

/** Whether an editor wrapped the subject here, or its author only left out the blank line. */
function continues(above: string, line: string): boolean {
  if (!line.trim() || above.length > 200 || FINISHED.test(above) || STANDS_ALONE.test(line)) return false;
  if (UNFINISHED.test(above) || /^\([#!]\d+\)$/.test(line)) return true;
  return /^[a-z]/.test(line) ? above.length >= FULL_LINE / 1.5 : above.length >= FULL_LINE && !NEW_SENTENCE.test(line);
}
