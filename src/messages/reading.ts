import { listSome } from "../base/text.ts";

type Names = { names: string[] };
type Changes = { changes: string[] };
type Version = { version: string };

const ids = ({ changes }: Changes): string => listSome(changes, 10);
const code = ({ names }: Names): string =>
  listSome(
    names.map((name) => `\`${name}\``),
    5,
  );

/** What the reader and the reviewer have found. */
export const READING = {
  "reading.patch_breaks": (args: Version & Names) => `${args.version} is a patch, but it breaks ${code(args)}.`,
  "reading.patch_adds": (args: Version & Changes) =>
    `${args.version} is a patch, but it adds, deprecates or removes something: ${ids(args)}.`,
  "reading.not_found": (args: Names) => `No finding is named ${code(args)}, so there was nothing to dismiss.`,
  "revised.dismissed": (args: Names) => `Dismissed: ${code(args)}`,
};
