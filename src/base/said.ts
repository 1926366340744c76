/** One of Slipway's own messages. Code decides by `id`, another language uses `args`, and `en` is only ever shown. */
export interface Phrase {
  id: string;
  args: Record<string, unknown>;
  en: string;
}

/** A string is a model's or a person's words, a whole document that a view has rendered, or text from format 1. */
export type Said = string | Phrase;

/** Puts what is said into one language. */
export type Speak = (said: Said) => string;

export const english: Speak = (said) => (typeof said === "string" ? said : said.en);

/** The file that it speaks of, if any. */
export const pathIn = (said: Said): string | undefined =>
  typeof said === "object" && typeof said.args.path === "string" ? said.args.path : undefined;
