import { decodeText } from "../base/decode.ts";
import { messageOf } from "../base/errors.ts";
import type { Said } from "../base/said.ts";
import { readFiles } from "../base/tree.ts";
import { say } from "../messages/say.ts";
import type { PullRequest } from "../record/inputs.ts";
import type { Stated } from "./classify.ts";
import { kindOfHeading } from "./kinds.ts";

type Ruling = (pull: Pick<PullRequest, "labels" | "author">) => Stated | undefined;

const field = (value: unknown, key: string): unknown => (value instanceof Object ? Reflect.get(value, key) : undefined);
const plain = (name: unknown): string =>
  String(name)
    .trim()
    .toLowerCase()
    .replace(/\[bot\]$/, "");
const names = (value: unknown): string[] => [value ?? []].flat().map(plain);

/** What GitHub's own release notes file says of a pull request. A file that cannot be read adds a warning. */
export async function readReleaseConfig(dir: string, commit: string, warnings: Said[]): Promise<Ruling | null> {
  const [file] = await readFiles(dir, commit, [".github/release.yml", ".github/release.yaml"]);
  if (!file) return null;
  const { parse } = (await import("yaml")).default;
  let why: Said = say("history.config_empty");
  try {
    const changelog = field(parse(decodeText(file.bytes), { logLevel: "error" }), "changelog");
    if (changelog instanceof Object) return (pull) => rule(changelog, pull);
  } catch (error) {
    why = messageOf(error).split("\n")[0]?.replace(/:$/, "") ?? "";
  }
  warnings.push(say("history.config_ignored", { why }));
  return null;
}

function rule(changelog: object, pull: Parameters<Ruling>[0]): Stated | undefined {
  const labels = names(pull.labels);
  const hasLabel = (section: unknown): boolean =>
    names(field(section, "labels")).some((label) => labels.includes(label));
  const excludes = (section: unknown): boolean =>
    hasLabel(field(section, "exclude")) ||
    names(field(field(section, "exclude"), "authors")).includes(plain(pull.author));
  if (excludes(changelog)) return "excluded";
  const categories = [field(changelog, "categories")].flat().filter((category) => !excludes(category));
  const first = categories.find((category) => hasLabel(category) || names(field(category, "labels")).includes("*"));
  // The catch-all `*` says nothing about a change.
  return hasLabel(first) ? (kindOfHeading(String(field(first, "title"))) ?? "listed") : undefined;
}
