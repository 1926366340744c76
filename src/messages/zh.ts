// What Slipway says, in Simplified Chinese.

import type { Speak } from "../base/said.ts";
import type { EN } from "./en.ts";

export const CHINESE = {
  // A Chinese word in an English sentence does not make it Chinese, and Japanese shares the characters.
  recognises: (text: string): boolean =>
    (text.match(/\p{sc=Han}/gu)?.length ?? 0) > (text.match(/\b[a-z]{2,}\b/gi)?.length ?? 0) &&
    !/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text),
  messages: (_: Speak): Partial<typeof EN> => ({}),
};
