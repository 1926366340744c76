import { clip } from "../base/text.ts";
import { type Described, readMessages } from "./evidence.ts";

const LONGEST_ADVICE = 600;
// The footer runs to the end of its paragraph, or to the next trailer.
const ADVICE = /^BREAKING[ -]CHANGES?:\s*(.+?)(?=\n[^\S\n]*\n|\n[A-Z][\w-]*(?: CHANGE)?(?:: | #)|(?!.))/gms;

/** What the authors of breaking changes tell users to do, by change. */
export async function readAdvice(dir: string, release: Described, ids: string[]): Promise<Record<string, string>> {
  const messages = await readMessages(dir, release, ids);
  return Object.fromEntries(
    [...messages].map(([id, message]) => {
      const footers = [...message.replaceAll("\r", "").matchAll(ADVICE)].map(([, text = ""]) => text.trim());
      return [id, clip([...new Set(footers.map((text) => text.replace(/\s+/g, " ")))].join(" "), LONGEST_ADVICE)];
    }),
  );
}
