import { parseVersion } from "./version.ts";

const FOOTER = /^Release-As: *(\S+) *\r?$/gim;
// A pull request's template may show the footer as an example.
const EXAMPLES = /<!--[\s\S]*?(?:-->|$)|```[\s\S]*?(?:```|$)/g;

/** The version in the last `Release-As:` footer of some messages. */
export function releaseAsIn(messages: string[]): string | undefined {
  const footers = messages
    .filter((message) => /release-as/i.test(message))
    .flatMap((message) => [...message.replace(EXAMPLES, "").matchAll(FOOTER)]);
  return footers.flatMap(([, typed = ""]) => parseVersion(typed)?.text ?? []).at(-1);
}
