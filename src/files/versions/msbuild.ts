// MSBuild joins VersionPrefix and VersionSuffix with a hyphen, so a prerelease is written to both.
import type { Bumped } from "../../record/release.ts";
import type { Replacement } from "../types.ts";
import type { TextFile } from "./tree.ts";

/** One that has a condition, or is made of properties, is the build's to decide. */
const SUFFIX = /<VersionSuffix>([\w.-]*)<\/VersionSuffix>|<VersionSuffix *\/>/;

/** `replacement`, or where it is for a prefix that has a suffix, one for each. */
export function withSuffix({ text }: TextFile, replacement: Replacement, { previous }: Bumped): Replacement[] {
  const element = text.endsWith("<VersionPrefix>", replacement.at) ? SUFFIX.exec(text) : null;
  if (!element) return [replacement];
  const [whole, suffix = ""] = element;
  const [numbers = "", ...words] = replacement.text.split("-");
  // A word such as `dev` that the last release kept too is a default, which CI overrides.
  const isDefault = /^\D+$/.test(suffix) && replacement.value === previous?.version;
  const own = { path: replacement.path, at: element.index, value: whole };
  const isRight = isDefault || suffix === words.join("-");
  return [
    { ...replacement, text: numbers },
    { ...own, text: isRight ? whole : `<VersionSuffix>${words.join("-")}</VersionSuffix>` },
  ];
}
