import { readFileSync, writeFileSync } from "node:fs";
import { isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { decodeText } from "../../base/decode.ts";
import { ReleaseError } from "../../base/errors.ts";
import { parseConfig } from "../../settings/config.ts";
import { FORM, indent } from "./templates.ts";

/** Adds the entries, by name, that the settings lack. It splices them in, so that no other line changes. */
export function addEntries(file: string, entries: Map<string, string>): string[] {
  const bytes = readFileSync(file);
  const listed = parseConfig(bytes, file).repos.map(({ repo }) => repo.toLowerCase());
  const isNew = (name: string): boolean => !listed.includes(name.toLowerCase());
  const lines = [...entries].flatMap(([name, entry]) => (isNew(name) ? entry : [])).join("");
  if (lines) {
    const edited = Buffer.from(withEntries(decodeText(bytes), lines, file));
    parseConfig(edited, file);
    writeFileSync(file, bytes.includes("\r\n") ? edited.toString().replaceAll("\n", "\r\n") : edited);
  }
  return [...entries.keys()].map((name) =>
    isNew(name) ? `Added ${name} to ${file}.` : `${file} has ${name} already.`,
  );
}

function withEntries(source: string, lines: string, file: string): string {
  const { contents } = parseDocument(source);
  const pairs = isMap(contents) ? contents.items : [];
  const place = pairs.findIndex(({ key }) => isScalar(key) && key.value === "repos");
  const [list, nextKey] = [pairs[place]?.value, pairs[place + 1]?.key];
  if (!isSeq(list) || list.flow || !list.range)
    throw new ReleaseError("bad_settings", {
      problem: `In ${file}, repos is not a list with a dash for each repository, so nothing was added.`,
      fix: `Add this yourself:\n${lines.trimEnd()}`,
    });
  const [start] = list.range;
  const end = (isNode(nextKey) && nextKey.range?.[0]) || source.length;
  // Comments at the margin belong to the next key.
  const own = source.slice(0, end).replace(/(\n(#.*| *))*$/, "");
  const added = indent(lines, start - source.lastIndexOf("\n", start) - 1).trimEnd();
  const whole = `${own}\n${added}${source.slice(own.length) || "\n"}`;
  return whole.replace(new RegExp(`^ *- repo: ${FORM}\\n(?= *- )`, "m"), "");
}
