import { english, type Said, type Speak } from "../base/said.ts";
import type { Messages } from "./en.ts";
import { CHINESE } from "./zh.ts";

/** A language other than English. What it lacks is said in English, and a test names it. */
export interface Translation {
  /** Whether a request is written in it. */
  recognises(text: string): boolean;
  /** `speak` is for the messages that stand inside others. */
  messages(speak: Speak): Messages;
}

export const TRANSLATIONS = { zh: CHINESE } satisfies Record<string, Translation>;

export type Language = "en" | keyof typeof TRANSLATIONS;

const OTHERS = Object.keys(TRANSLATIONS) as (keyof typeof TRANSLATIONS)[];

export const LANGUAGES: Language[] = ["en", ...OTHERS];

/** Commands are English words whoever types them, so no request is taken for a wish for English. */
export const languageIn = (text: string): Language | undefined =>
  OTHERS.find((language) => TRANSLATIONS[language].recognises(text));

export function speaking(name?: string): Speak {
  const language = OTHERS.find((each) => each === name);
  if (!language) return english;
  const messages = TRANSLATIONS[language].messages(speak) as Record<string, (args: unknown) => string>;
  function speak(said: Said): string {
    return typeof said === "string" ? said : (messages[said.id]?.(said.args) ?? said.en);
  }
  return speak;
}
