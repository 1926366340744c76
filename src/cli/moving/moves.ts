import { decodeText } from "../../base/decode.ts";
import { messageOf } from "../../base/errors.ts";
import { listFiles, readFiles } from "../../base/tree.ts";
import { isChangelog } from "../../history/paths.ts";
import { findSuspects, findUse, isAutomation, scriptsRunning, type TextFile, type Use } from "./automation.ts";
import { changesets } from "./changesets.ts";
import { releaseIt } from "./release-it.ts";
import { releasePlease } from "./release-please.ts";
import { type Carried, type Keys, keysOf, type Lost, type Outcome, type Tool } from "./rules.ts";
import { semanticRelease } from "./semantic-release.ts";
import { parseSettings } from "./settings-file.ts";

const TOOLS = [releasePlease, semanticRelease, changesets, releaseIt];

/** What it takes to leave one tool. */
export interface Move {
  tool: string;
  /** The files that held its settings. */
  sources: string[];
  uses: Use[];
  /** Without any use, the workflows that may reach it indirectly. */
  suspects: string[];
  /** Those of package.json that run it. */
  scripts: string[];
  carried: Carried;
  lost: Lost[];
}

export async function findMoves(dir: string, commit: string, branch: string): Promise<Move[]> {
  const { paths } = await listFiles(dir, commit);
  const hasChangelog = paths.some(isChangelog);
  async function read(wanted: (path: string) => boolean): Promise<TextFile[]> {
    const files = await readFiles(dir, commit, paths.filter(wanted));
    return files.map(({ path, bytes }) => ({ path, text: decodeText(bytes) }));
  }
  const [automation, [packageJson]] = await Promise.all([read(isAutomation), read((path) => path === "package.json")]);
  const manifest = packageJson ? (await settingsIn(packageJson)).settings : {};

  async function moveFrom(tool: Tool): Promise<Move[]> {
    const uses = automation.flatMap((file) => findUse(tool, file, keysOf(manifest.scripts)));
    const suspects = uses.length > 0 ? [] : findSuspects(tool, automation);
    const scripts = scriptsRunning(tool, keysOf(manifest.scripts));
    const inputs = jointInputs(uses.flatMap((use) => use.inputs));
    const commands = [...scripts.map((name) => keysOf(manifest.scripts)[name]), ...automation.map(({ text }) => text)]
      .flatMap((text) => String(text).split("\n"))
      .filter((line) => tool.runs.test(line))
      .join("\n");
    const named = inputs["config-file"] ?? /--config(?:-file)?[= ]+(?:\.\/)?(\S+)/.exec(commands)?.[1];
    const files = await read((path) => tool.files.test(path) || path === named);
    const inManifest = manifest[tool.manifestKey ?? ""];
    const sources = [...files.map(({ path }) => path), ...(inManifest instanceof Object ? ["package.json"] : [])];
    if (sources.length + uses.length + scripts.length === 0) return [];
    const parsed = await Promise.all(files.map(settingsIn));
    const unread = parsed.flatMap(({ lost }) => lost);
    const settings = Object.assign({}, keysOf(inManifest), ...parsed.map((each) => each.settings));
    // The tool's defaults say nothing about a file that could not be read.
    const context = { inputs, commands, branch, manifest, hasChangelog };
    const outcomes = unread.length > 0 ? unread : tool.read(settings, context);
    const carried = merge(outcomes.filter(isCarried));
    return [{ tool: tool.name, sources, uses, suspects, scripts, carried, lost: distinct(outcomes) }];
  }
  return (await Promise.all(TOOLS.map(moveFrom))).flat();
}

/** Steps may share the work, each skipping the other's part. Only what all of them skip goes undone. */
function jointInputs(steps: Keys[]): Keys {
  const all = steps.flatMap((inputs) => Object.entries(inputs));
  return Object.fromEntries(all.filter(([key]) => !key.startsWith("skip-") || steps.every((step) => key in step)));
}

async function settingsIn({ path, text }: TextFile): Promise<{ settings: Keys; lost: Lost[] }> {
  const unread = (why: string) => ({ settings: {}, lost: [{ key: path, why }] });
  try {
    const settings = await parseSettings(path, text);
    if (typeof settings === "object") return { settings: keysOf(settings), lost: [] };
    return unread("Its settings are computed, and Slipway does not run the file.");
  } catch (error) {
    return unread(`It cannot be read: ${messageOf(error).split("\n", 1)[0]}`);
  }
}

const isLost = (outcome: Outcome): outcome is Lost => "why" in outcome;
const isCarried = (outcome: Outcome): outcome is Carried => !isLost(outcome);

/** A shared setting is judged once for each package. */
const distinct = (outcomes: Outcome[]): Lost[] => [
  ...new Map(outcomes.filter(isLost).map((lost) => [`${lost.key} ${lost.why}`, lost])).values(),
];

export function merge(all: Carried[]): Carried {
  const joined = (key: "include" | "files" | "branches"): string[] => [
    ...new Set(all.flatMap((each) => each[key] ?? [])),
  ];
  return {
    ...Object.assign({}, ...all),
    ...{ include: joined("include"), files: joined("files"), branches: joined("branches") },
    prereleases: Object.assign({}, ...all.map(({ prereleases }) => prereleases)),
  };
}
