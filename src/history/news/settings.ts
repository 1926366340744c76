import { posix } from "node:path";
import { decodeText } from "../../base/decode.ts";
import { ReleaseError } from "../../base/errors.ts";
import { type Listing, listFiles, readFiles } from "../../base/tree.ts";
import { entriesAt, has, isTrue, textAt, textsAt, type Value, valuesAt } from "../../packages/document.ts";
import { parseToml, parseYaml } from "../../packages/parsers.ts";

export interface NewsType {
  /** As fragments spell it. */
  key: string;
  heading: string;
  /** False when only its issues are listed. */
  shown: boolean;
  /** The bump that the settings give it. */
  bump?: string | null;
}

/** What towncrier makes a release's heading of. */
export interface NewsTitle {
  format: string | null;
  /** The project's, or empty. */
  name: string;
  /** For each level of heading, the release's first. */
  underlines: string[];
}

/** What a project tells its tool about its fragments. Paths are from the repository's root. */
export interface NewsSettings {
  tool: "towncrier" | "scriv" | "changie";
  /** Each folder of fragments, and the heading that its entries stand under, if any. */
  sections: { folder: string; heading: string | null }[];
  /** In the order of their headings. */
  types: NewsType[];
  /** Towncrier's may hold `{version}`, for a file of each release's own. */
  changelog: string | null;
  /** The file that the tool writes when the settings name none. */
  usualChangelog?: string;
  /** The text in the changelog below which a release goes. */
  marker?: string | null;
  title?: NewsTitle;
  /** The names of files that are not fragments, whatever they look like. */
  ignored?: string[];
  orphanPrefix?: string;
  issueFormat?: string | null;
  /** The project has a template of its own, so the tool's usual form need not apply. */
  templated?: boolean;
  wrap?: boolean;
  /** Where each release's section is also kept in a file of its own, and that file's extension. */
  archive?: { folder: string; extension: string };
}

const FILES = [
  ...["towncrier.toml", "pyproject.toml", ".changie.yaml", ".changie.yml"],
  ...["changelog.d/scriv.ini", "setup.cfg", "tox.ini"],
];
const TOWNCRIER_TYPES: NewsType[] = [
  { key: "feature", heading: "Features", shown: true },
  { key: "bugfix", heading: "Bugfixes", shown: true },
  { key: "doc", heading: "Improved Documentation", shown: true },
  { key: "removal", heading: "Deprecations and Removals", shown: true },
  { key: "misc", heading: "Misc", shown: false },
];
const SCRIV_CATEGORIES = ["Removed", "Added", "Changed", "Deprecated", "Fixed", "Security"];

// The fragments, the changelog and the section each ask for them.
const known = new WeakMap<Listing, Map<string, NewsSettings | null>>();

/** The settings in the folder `base`; null when no tool is set up there. */
export async function readNewsSettings(dir: string, commit: string, base: string): Promise<NewsSettings | null> {
  const listing = await listFiles(dir, commit);
  const byBase = known.get(listing) ?? new Map<string, NewsSettings | null>();
  known.set(listing, byBase);
  if (!byBase.has(base)) byBase.set(base, await settingsAmong(listing, dir, commit, base));
  return byBase.get(base) ?? null;
}

async function settingsAmong(
  { paths }: Listing,
  dir: string,
  commit: string,
  base: string,
): Promise<NewsSettings | null> {
  const present = FILES.map((name) => posix.join(base, name)).filter((path) => paths.includes(path));
  for (const { path, bytes } of await readFiles(dir, commit, present)) {
    const text = decodeText(bytes);
    if (/\.ya?ml$/.test(path)) return changie(await parse(path, text, parseYaml), base);
    // The parser is slow to load, and most of these files say nothing of fragments.
    if (!/towncrier|scriv/.test(text)) continue;
    const root = path.endsWith(".toml") ? await parse(path, text, parseToml) : scrivIni(text);
    const [ofTowncrier, ofScriv] = ["towncrier", "scriv"].map((tool) => valuesAt(root, "tool", tool)[0]);
    if (ofTowncrier) return towncrier(ofTowncrier, base, textAt(root, "project", "name"));
    if (ofScriv) return scriv(ofScriv, base);
  }
  return null;
}

async function parse(path: string, text: string, parser: typeof parseToml): Promise<Value> {
  const { root, problem } = await parser(text);
  if (!problem) return root;
  throw new ReleaseError("bad_news_settings", {
    problem: `${path} is ${problem}, so its changelog fragments cannot be read.`,
    fix: "Mend the file and commit it.",
  });
}

const join = (...parts: string[]): string => posix.join(...parts).replace(/\/$/, "");

function towncrier(table: Value, base: string, project: string | null): NewsSettings {
  const text = (key: string): string | null => textAt(table, key);
  const [directory, filename] = [text("directory"), text("filename")];
  const folderOf = (section: string): string =>
    directory
      ? join(base, directory, section)
      : join(base, text("package_dir") ?? "", text("package") ?? "", section, "newsfragments");
  const sections = has(table, "section") ? valuesAt(table, "section") : [{ entries: [] }];
  const typeOf = (key: string, type: Value): NewsType => ({
    key,
    heading: textAt(type, "name") ?? key.charAt(0).toUpperCase() + key.slice(1),
    shown: !has(type, "showcontent") || isTrue(type, "showcontent"),
  });
  const listed = valuesAt(table, "type").map((type) =>
    typeOf(textAt(type, "directory") ?? textAt(type, "name")?.toLowerCase() ?? "", type),
  );
  const named = entriesAt(table, "fragment").map(([key, type]) => typeOf(key, type));
  named.sort((a, b) => (a.key < b.key ? -1 : 1));
  const underlines = textsAt(table, "underlines").filter(Boolean);
  const ofPackage = text("package")?.replace(/(?<![a-z])[a-z]/gi, (letter) => letter.toUpperCase());
  return {
    tool: "towncrier",
    sections: sections.map((each) => ({ folder: folderOf(textAt(each, "path") ?? ""), heading: textAt(each, "name") })),
    types: [listed, named].find((types) => types.length > 0) ?? TOWNCRIER_TYPES,
    changelog: filename && join(base, filename),
    usualChangelog: join(base, "NEWS.rst"),
    marker: text("start_string"),
    title: {
      format: text("title_format"),
      name: text("name") ?? project ?? ofPackage ?? "",
      underlines: underlines.length > 0 ? underlines : ["=", "-", "~"],
    },
    ignored: [...textsAt(table, "ignore"), posix.basename(text("template") ?? "")],
    orphanPrefix: text("orphan_prefix") ?? "+",
    issueFormat: text("issue_format"),
    templated: has(table, "template"),
    wrap: isTrue(table, "wrap"),
  };
}

function scriv(table: Value, base: string): NewsSettings {
  const categories = textsAt(table, "categories").flatMap((list) =>
    list.split(/(?:(?<!\s)\s+)?[,\n]\s*/).filter(Boolean),
  );
  const output = textAt(table, "changelog") ?? textAt(table, "output_file");
  return {
    tool: "scriv",
    sections: [{ folder: join(base, textAt(table, "fragment_directory") ?? "changelog.d"), heading: null }],
    types: (categories.length > 0 ? categories : SCRIV_CATEGORIES).map((key) => ({ key, heading: key, shown: true })),
    changelog: output && !output.includes("${") ? join(base, output) : null,
    marker: textAt(table, "start_marker") ?? textAt(table, "insert_marker"),
    ignored: textsAt(table, "skip_fragments"),
  };
}

/** The `[scriv]` section of an INI file, in the shape that it has in TOML. */
function scrivIni(text: string): Value {
  const section = text.split(/^(?=\[)/m).find((part) => /^\[(tool\.)?scriv\]/.test(part));
  if (!section) return { entries: [] };
  const settings = [...section.matchAll(/^(\w+) *[=:](.*(?:\n[ \t]+.*)*)/gm)];
  const table: Value = {
    entries: settings.map(([, key = "", value = ""]) => [key, { scalar: value.trim(), entries: [] }]),
  };
  return { entries: [["tool", { entries: [["scriv", table]] }]] };
}

function changie(root: Value, base: string): NewsSettings | null {
  // Several projects share one folder, and each has its own versions and changelog.
  if (textAt(root, "projects", "key")) return null;
  const folder = join(base, textAt(root, "changesDir") ?? ".changes");
  const types = valuesAt(root, "kinds").flatMap((kind) => {
    const heading = textAt(kind, "label");
    return heading ? [{ key: textAt(kind, "key") ?? heading, heading, shown: true, bump: textAt(kind, "auto") }] : [];
  });
  return {
    tool: "changie",
    sections: [{ folder: join(folder, textAt(root, "unreleasedDir") ?? "unreleased"), heading: null }],
    types,
    changelog: join(base, textAt(root, "changelogPath") ?? "CHANGELOG.md"),
    templated: true,
    archive: { folder, extension: textAt(root, "versionExt") ?? "md" },
  };
}
