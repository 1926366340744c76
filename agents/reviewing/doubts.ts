import { clip } from "../../src/base/text.ts";
import type { Guide } from "../../src/record/proposal.ts";
import type { Change } from "../../src/record/release.ts";

export const FAULTS = {
  reversed: "reversed",
  overclaimed: "overclaimed",
  miscited: "wrongly cited",
  hides_break: "hiding a break",
  hides_security: "hiding a security fix",
  hides_change: "hiding something that users will notice",
};
export type Fault = keyof typeof FAULTS;

/** An entry, an introduction or a skip, as the reviewer sees it. */
export interface Item {
  /** Whose it is. A skip of the reader's holds for both documents. */
  of: "notes" | "changelog" | "reading";
  /** Its section, `intro` or `skipped`. */
  section: string;
  breaking?: boolean;
  text: string;
  changes: string[];
  guide?: Guide;
}

export interface Doubt {
  item: Item;
  fault: Fault;
  why: string;
}

export const keyOf = ({ of, section, text, changes, guide }: Item): string =>
  JSON.stringify([of, section, text, changes, guide]);

/** Completes a sentence such as "Rules wrote this entry: …". */
export const inWords = ({ item: { section, text }, fault, why }: Doubt): string =>
  `the reviewer doubted ${section === "skipped" ? "leaving it out" : `"${clip(text, 120)}"`} as ${FAULTS[fault]} (${why.replace(/\.$/, "")})`;

/** The document "Doubts", for whoever has these changes to do again. */
export const doubtsAbout = (doubts: Doubt[], changes: Change[]): string =>
  doubts
    .filter(({ item }) => changes.some(({ id }) => item.changes.includes(id)))
    .map((doubt) => `${doubt.item.changes.join(", ")}: ${inWords(doubt)}`)
    .join("\n");
