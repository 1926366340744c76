import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { ReleaseError } from "../../base/errors.ts";
import type { CommittedFile } from "../../base/tree.ts";
import { entriesAt, textAt } from "../../packages/document.ts";
import { parseYaml } from "../../packages/parsers.ts";
import type { Fragment } from "../../record/release.ts";
import { kindOf } from "../kinds.ts";
import { withoutComments } from "./parts.ts";
import type { NewsSettings } from "./settings.ts";

export type Written = Pick<Fragment, "path" | "text" | "kind" | "issues">;

/** A file of a fragment folder as its tool reads it; null when the tool would pass it over. */
export async function readFragment(file: CommittedFile, settings: NewsSettings | null): Promise<Written | null> {
  const { path, bytes } = file;
  const [name, text] = [posix.basename(path), decodeText(bytes).trim()];
  if (bytes.includes(0) && text.includes("\0")) return null;
  switch (settings?.tool) {
    case "towncrier": {
      const named = towncrierName(name, settings);
      return named && { path, text, ...named };
    }
    case "changie":
      return /\.ya?ml$/.test(name) ? changieFile(path, text) : null;
    case "scriv":
      return /\.(md|rst)$/.test(name) ? { path, text: withoutComments(path, text), kind: null, issues: [] } : null;
    default:
      return { path, text: withoutComments(path, text), ...plainName(name) };
  }
}

/** `ISSUE.TYPE[.N][.ext]`, where the issue may hold dots of its own. */
function towncrierName(
  name: string,
  { types, orphanPrefix = "+" }: NewsSettings,
): Omit<Written, "path" | "text"> | null {
  const parts = name.split(".");
  const at = Math.max(...types.map(({ key }) => parts.lastIndexOf(key)));
  if (at < 1) return null;
  const issue = parts
    .slice(0, at)
    .join(".")
    .replace(/^0+(?=\d+$)/, "");
  return { kind: parts[at] ?? null, issues: issue.startsWith(orphanPrefix) ? [] : [issue] };
}

/** `12.bugfix.md`, `12-crash.md` or `fix_crash.md`. A name that starts with a date has no issue. */
function plainName(name: string): Omit<Written, "path" | "text"> {
  const [first = "", ...rest] = name.split(".");
  const kind = [...rest.reverse(), ...first.split(/[-_]/, 1)].find((word) => kindOf(word) || word === "change");
  const issue = /^(?!\d{4}-\d\d-\d\d)\d{1,7}(?![^-_])/.exec(first)?.[0];
  return { kind: kind ?? null, issues: issue ? [issue] : [] };
}

async function changieFile(path: string, source: string): Promise<Written> {
  const { root, problem } = await parseYaml(source);
  const text = textAt(root, "body")?.trim();
  if (problem || !text) {
    throw new ReleaseError("bad_fragment", {
      problem: `${path} ${problem ? `is ${problem}` : "has no body"}.`,
      fix: "Mend the fragment or remove it, and commit that.",
    });
  }
  const cited = entriesAt(root, "custom").find(([key, { scalar }]) => /issue|pr|pull/i.test(key) && scalar);
  return { path, text, kind: textAt(root, "kind"), issues: String(cited?.[1].scalar ?? "").match(/\d+/g) ?? [] };
}
