// Where a repository's CI runs a release tool.

import { parseDocument } from "yaml";
import { itemsOf, type Keys, keysOf, type Tool } from "./rules.ts";

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const OTHER_CI = /^(\.circleci\/config|\.travis|\.gitlab-ci|azure-pipelines)\.yml$/;
const REHEARSAL = /--dry-run|--snapshot|--release-version|--changelog\b/;
const INSTALL = /^\s*(npm|pnpm|yarn|bun) +(global +)?(i|install|add)\b/;
const UPLOAD =
  /\b(npm|pnpm|yarn|cargo|jsr|uv|poetry|rye) publish|pypi-publish|twine upload|docker push|build-push-action|gem push/;

const OUTPUTS = /releases?_created|outputs\.(new_release_)?published\b/;
const CALLS_ELSEWHERE = /\buses: *["']?(\.\/|\S+\/\.github\/workflows\/)/;

export const isAutomation = (path: string): boolean => WORKFLOW.test(path) || OTHER_CI.test(path);

export interface TextFile {
  path: string;
  text: string;
}

export interface Use {
  path: string;
  /** Those that run the tool; empty outside GitHub Actions. */
  jobs: string[];
  /** The file has other jobs too. */
  isShared: boolean;
  /** It also does what must follow a release, such as uploading packages. */
  followsUp: boolean;
  /** Those of each step that runs the tool. */
  inputs: Keys[];
}

/** `scripts` are those of package.json, through which a step may reach the tool. */
export function findUse(tool: Tool, { path, text }: TextFile, scripts: Keys): Use[] {
  const followsUp = UPLOAD.test(text) || OUTPUTS.test(text);
  if (!WORKFLOW.test(path))
    return runsTool(tool, text, scripts) ? [{ path, jobs: [], isShared: true, followsUp, inputs: [] }] : [];
  const document = parseDocument(text);
  const jobs = Object.entries(keysOf(keysOf(document.errors.length > 0 ? null : document.toJS()).jobs));
  const releases = ({ uses, run, with: inputs }: Keys): boolean =>
    !keysOf(inputs).dry_run && (tool.runs.test(String(uses)) || runsTool(tool, String(run), scripts));
  const using = jobs
    .map(([name, job]) => ({ name, steps: itemsOf(keysOf(job).steps).map(keysOf).filter(releases) }))
    .filter(({ steps }) => steps.length > 0);
  if (using.length === 0) return [];
  const inputs = using.flatMap(({ steps }) => steps.map((step) => keysOf(step.with)));
  return [{ path, jobs: using.map(({ name }) => name), isShared: using.length < jobs.length, followsUp, inputs }];
}

/** For a tool that no step runs in plain sight: the release workflows that name it, or else those that call another. */
export function findSuspects(tool: Tool, files: TextFile[]): string[] {
  const having = (hint: (line: string) => boolean): string[] =>
    files
      .filter(({ path }) => /(release|publish)[^/]*$/i.test(path))
      .filter(({ text }) => text.split("\n").some((line) => !/^\s*#/.test(line) && hint(line)))
      .map(({ path }) => path);
  const naming = having((line) => line.includes(tool.name));
  return naming.length > 0 ? naming : having((line) => CALLS_ELSEWHERE.test(line));
}

/** The scripts of package.json that release with the tool. */
export const scriptsRunning = (tool: Tool, scripts: Keys): string[] =>
  Object.keys(scripts).filter((name) => runsTool(tool, String(scripts[name]), {}));

function runsTool(tool: Tool, script: string, scripts: Keys): boolean {
  const commands = script.replace(/\\\n/g, " ").split(/\n|&&|;/);
  return commands.some((command) => {
    if (REHEARSAL.test(command) || INSTALL.test(command) || /^\s*(#|echo\b)/.test(command)) return false;
    const { [/\b(?:npm|pnpm|yarn|bun) +(?:run +)?([\w:.-]+)/.exec(command)?.[1] ?? ""]: called, ...others } = scripts;
    return typeof called === "string" ? runsTool(tool, called, others) : tool.runs.test(command);
  });
}
