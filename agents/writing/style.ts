const REFERENCES = /(?<!\s)\s*\(?\[?#\d.*$/s;

/** What code can copy from the project's recent entries. The writers copy the rest. */
export function styleOf(recentEntries: string[]): { links: boolean; lowerCase: boolean; fullStop: boolean } {
  const entries = recentEntries.map((entry) => entry.replace(/^\s*[-*+] +/, "").trim());
  const most = (among: string[], pattern: RegExp): boolean =>
    among.filter((entry) => pattern.test(entry)).length * 2 > among.length;
  const citing = entries.filter((entry) => /#\d+/.test(entry));
  const sentences = entries.map((entry) => entry.replace(REFERENCES, ""));
  return {
    links: most(citing, /\[#\d+\]/),
    lowerCase: most(sentences, /^[a-z]/),
    fullStop: most(sentences, /\.$/),
  };
}
