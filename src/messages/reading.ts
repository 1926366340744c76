import { escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";
import { count, listSome } from "../base/text.ts";
import { code, type Names } from "./api.ts";

type Changes = { changes: string[] };
type Why = { why: string };
type Version = { version: string };

const ids = ({ changes }: Changes): string => listSome(changes, 10);

/** What the reader and the reviewer have found. */
export const READING = {
  "progress.reading": () => "reading the changes",
  "progress.checking": () => "checking each entry",
  "text.reading": () => "reading the changes",
  "rules.read": (args: Changes & Why) =>
    `Rules read ${count(args.changes.length, "change")} (${ids(args)}): ${args.why}.`,
  "model.cannot": ({ what, why }: Why & { what: Said }) =>
    `The writer of ${english(what)} could not do all that was asked: ${why}`,
  "reply.not_done": ({ warnings }: { warnings: Said[] }) => warnings.map((each) => md(english(each))).join("\n\n"),
  "reviewer.unchecked": (args: Changes & Why) =>
    `The reviewer did not check what is said of ${ids(args)}: ${args.why}.`,
  "reviewer.no_intro": ({ why }: Why) => `The introduction was taken out: ${why}.`,
  "reviewer.stands": (args: Changes & Why) => `${ids(args)} is left out all the same, though ${args.why}.`,
  "reading.patch_breaks": (args: Version & Names) => `${args.version} is a patch, but it breaks ${code(args)}.`,
  "reading.patch_adds": (args: Version & Changes) =>
    `${args.version} is a patch, but it adds, deprecates or removes something: ${ids(args)}.`,
  "reading.not_found": (args: Names) => `No finding is named ${code(args)}, so there was nothing to dismiss.`,
  "revised.dismissed": (args: Names) => `Dismissed: ${code(args)}`,
};
