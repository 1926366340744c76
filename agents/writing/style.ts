/** `**ui:** `, `*(ui)* ` or `[ui] `, which say nothing of the case of a sentence. */
const SCOPE = /^(?:\*\*[^*]{1,40}\*\*:?|[*_]?[([][\w/, -]{1,40}[)\]][*_]?:?) +/;
const REFERENCES = /(?<!\s)\s*\(?\[?#\d.*$/s;

/** What code can copy from the project's recent entries. The writers copy the rest. */
export function styleOf(recentEntries: string[]): { links: boolean; lowerCase: boolean; fullStop: boolean } {
  const entries = recentEntries.map((entry) => entry.replace(/^\s*[-*+] +/, "").trim());
  const most = (among: string[], pattern: RegExp): boolean =>
    among.filter((entry) => pattern.test(entry)).length * 2 > among.length;
  const citing = entries.filter((entry) => /#\d+/.test(entry));
  const sentences = entries.map((entry) => entry.replace(SCOPE, "").replace(REFERENCES, ""));
  return {
    links: most(citing, /\[#\d+\]/),
    lowerCase: most(sentences, /^[a-z]/),
    fullStop: most(sentences, /\.$/),
  };
}

/** Only a plain word is capitalised: `npm-shrinkwrap` and `useState` are names. */
export const capitalised = (title: string): string =>
  title.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
