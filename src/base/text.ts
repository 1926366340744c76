/** Keeps a text's head and tail, and says how much is missing between them. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const gap = `\n[… ${text.length - 2 * half} of ${text.length} characters cut …]\n`;
  return wellFormed(text.slice(0, half)) + gap + wellFormed(text.slice(-half));
}

/** The start of a text, with an ellipsis if there was more. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${wellFormed(text.slice(0, limit - 1))}…`;

// A cut can split a surrogate pair, and APIs refuse the half that is left.
const wellFormed = (text: string): string => text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");

export const count = (n: number, noun: string, plural = `${noun}s`): string => `${n} ${n === 1 ? noun : plural}`;

/** The first `most` names, and how many more there are. */
export const listSome = (names: string[], most: number): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

export const shortSha = (sha: string): string => sha.slice(0, 7);

/** YYYY-MM-DD, in UTC. */
export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

/** For a pattern that is to match this very text. */
export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
