// A title as plain words, so that the rules about wording are lists of words.

/** These stand for any version, and for any name of code or of a file. */
export const [VERSION, NAME] = ["VERSION", "NAME"];

const LONGEST = 300;
/** `parser: ` or `[cli] `. */
const AREA = /^(\[[^\]]*\]:? *|[^\s:]+( [^\s:]+)?: +|[A-Z]{2,15}-\d+ +(?=[A-Z]))+(?=.)/;
const TOKEN = /`[^`]*`|[,;]|[^\s,;()[\]"]+/g;
const IS_VERSION = /^(?:[\w@/-]*[@/-])?[v^~=<>]*\d+\.\d|^v\d+$/i;
const IS_NAME = /[_/#`]|::|\w\.\w|[a-z][A-Z][a-z]+[A-Z]|^[a-z]+[A-Z]|^--/;

export const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

function wordOf(token: string): string {
  if (/^[A-Z]?[a-z]+$/.test(token)) return token.toLowerCase();
  const bare = token.replace(/(\.(md|rst|txt))?[.:!?]?$/i, "").replace("’", "'");
  if (/^`?clippy::/.test(bare)) return "clippy";
  if (IS_VERSION.test(bare.replaceAll("`", ""))) return VERSION;
  return IS_NAME.test(bare) ? NAME : bare.toLowerCase();
}

/** The words of a title from its verb on, in lower case. */
export const sentenceOf = (title: string): string[] =>
  (title.slice(0, LONGEST).replace(AREA, "").match(TOKEN) ?? []).map(wordOf).filter(Boolean);

/** The word, and what its plain form may be: `moved` gives `mov` and `move`. */
function formsOf(word: string): string[] {
  const stem = word.replace(/(ie[sd]|ing|e[sd]|s)$/, "");
  return stem === word ? [word] : [word, stem, `${stem}e`, `${stem}y`, stem.replace(/(.)\1$/, "$1")];
}

/** Phrases with commas between them. The first word of each is also found as `adds`, `added` or `adding`. */
export class Phrases {
  readonly #rests = new Map<string, string[][]>();

  constructor(list: string) {
    for (const [first = "", ...rest] of list.split(",").map((phrase) => phrase.trim().split(/\s+/)))
      this.#rests.set(first, [...(this.#rests.get(first) ?? []), rest]);
  }

  /** Whether one of them begins at that word. */
  at(words: string[], place = 0): boolean {
    const follows = (rest: string[]): boolean => rest.every((word, offset) => words[place + 1 + offset] === word);
    return formsOf(words[place] ?? "").some((form) => this.#rests.get(form)?.some(follows));
  }

  in(words: string[]): boolean {
    return words.some((_, place) => this.at(words, place));
  }
}
