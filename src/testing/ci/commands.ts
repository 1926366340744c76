// Which of a workflow's commands Slipway may run, and what each is for. Whatever is in doubt is left out.

import { posix } from "node:path";
import { setOf } from "../../base/text.ts";
import { manifestOf, type Project } from "../project.ts";
import { callsIn, parseLine } from "../scripts.ts";
import { splitLine } from "../shell.ts";

export interface CiCommand {
  text: string;
  folder: string;
  /** The variables of its own step. */
  env?: Record<string, string>;
  /** `aside` has no bearing on the tests, as a linter has none. `unknown` may have. */
  role: "install" | "build" | "test" | "aside" | "unknown";
}

export interface Sources extends Project {
  /** The text of the commit's Makefiles, shell scripts and actions. */
  scripts: Map<string, string>;
  /** The variables that the whole job gets from secrets. */
  secrets?: string[];
}

const PROGRAMS =
  setOf(`npm npx pnpm yarn node bun deno tsc tsx python python3 pip pip3 uv poetry pdm go cargo make cmake
  ctest sh bash bundle rake ruby composer php phpunit mix dotnet swift mkdir cp touch echo cat`);
const FILE_TOOLS = setOf("mkdir cp touch echo cat");
const OUTWARD =
  setOf(`publish deploy release upload push login sudo ssh scp rsync curl wget docker kubectl helm terraform
  aws gcloud gh twine vercel netlify wrangler goreleaser codecov coveralls fastlane`);
const BUILDING = setOf(`build compile generate gen codegen bundle transpile prepare bootstrap configure tsc cmake`);
const TESTING = setOf("test tests spec specs unit unittest rspec phpunit ctest tox nox");
const CHECKING = setOf(`lint eslint prettier biome format fmt clippy vet ruff flake8 mypy rubocop audit typecheck check
  size docs doc bench benchmark performance analyze report`);
const BROWSING = setOf("e2e playwright cypress browser browsers storybook");

const INSTALLS = [
  /^(npm (ci|install|i)|(pnpm|bun) (install|i)|yarn install|(bundle|composer) install)( |$)/,
  /^yarn( +--(frozen-lockfile|immutable|ignore-[\w-]+))*$/,
  /^((python3? -m )?pip3? install|go mod download|cargo fetch|mix deps\.get|dotnet restore)( |$)/,
];
// These change the machine, and not the copy.
const MACHINE_WIDE = /(^| )(-\w?g|--(global|user|system|location\S*)|global|link|config|(un)?install)( |$)/;
const LEAVES_COPY = /(^|[\s="'<>])(~|\/(?!dev\/null)|\.\.(\/|$|\s))/;

/** Options are left out, so that `cargo build --release` is no release. */
const wordsOf = (text: string): string[] =>
  text
    .replace(/(^|\s)--?\w[\w-]*/g, " ")
    .toLowerCase()
    .split(/[^a-z0-9]+/);

const mentions = (text: string, words: Set<string>): boolean => wordsOf(text).some((word) => words.has(word));

const mentionsTests = (text: string): boolean =>
  (mentions(text, TESTING) || /\b(py\.?test|jest|vitest|mocha)\b/.test(text)) && !mentions(text, CHECKING);

const MAY_TEST = /^\s*(\w+=\S* +)*(\$|\S*(tox|nox|uvx?|hatch|coverage|xvfb-run|test|gotestsum|mvnw?|gradlew?)\b|\.\/)/;

/** Whether a command runs tests, or a line of a step that cannot be taken seems to. */
export const isAboutTests = ({ role, text }: CiCommand): boolean =>
  role === "test" ||
  (role === "unknown" &&
    text.split("\n").some((line) => {
      const mayTest = MAY_TEST.test(line) || PROGRAMS.has(line.trim().split(" ")[0] ?? "");
      return mayTest && mentionsTests(line) && !/^\s*echo | install\b|--no-run/.test(line);
    }));

/** Whether it is a step that cannot be taken, and that builds or installs something which the tests may need. */
export const isWithheld = (command: CiCommand): boolean =>
  command.role === "unknown" &&
  !isAboutTests(command) &&
  (mentions(command.text, BUILDING) || /\b(apt(-get)?|playwright|cypress)\b.* install\b/.test(command.text));

export const isInstall = (text: string): boolean => INSTALLS.some((install) => install.test(text));

/** The commands of a `run` step, or null unless it is a plain list of them, none of which reaches out. */
export function commandsOf(sources: Sources, start: string, run: string): CiCommand[] | null {
  if (run.length > 4000 || /[$`]|<</.test(run) || LEAVES_COPY.test(start) || start.includes("$")) return null;
  let folder = tidy(start);
  const commands: CiCommand[] = [];
  for (const [index, piece] of splitLine(run).entries()) {
    const text = piece.trim().replace(/ +/g, " ");
    const moved = /^cd ([\w.][\w./-]*)$/.exec(text)?.[1];
    if (index % 2 === 1) {
      if (!["&&", ";", ""].includes(text)) return null;
    } else if (moved) {
      folder = tidy(posix.join(folder, moved));
      if (folder.startsWith("..")) return null;
    } else if (text) {
      // A folder that the commit lacks is another checkout, or the work of a step that was left out.
      if (!sources.files.some((file) => file.startsWith(folder && `${folder}/`))) return null;
      if (reachesOut(sources, folder, text) || /^(if|for|while|case) /.test(text)) return null;
      commands.push({ text, folder, role: roleOf(sources, folder, text) });
    }
  }
  return commands;
}

const tidy = (folder: string): string => posix.join(folder, ".").replace(/^\.$|\/$/, "");

function roleOf(sources: Sources, folder: string, text: string): CiCommand["role"] {
  const bare = text.replace(/^(\w+=\S* )+/, "");
  const [program = ""] = bare.split(" ");
  if (/^(set|ls|pwd|corepack|echo(?!.*>))( |$)| (--version|version|env)$/.test(bare)) return "aside";
  if (LEAVES_COPY.test(text)) return "unknown";
  if (isInstall(bare)) return MACHINE_WIDE.test(bare.replace(" install", "")) ? "unknown" : "install";
  if (MACHINE_WIDE.test(bare)) return "unknown";
  const hasRunner = callsIn(parseLine(sources, folder, text)).length > 0;
  if (!hasRunner && !PROGRAMS.has(program) && !/^(\.|vendor)\//.test(program)) return "unknown";
  if (FILE_TOOLS.has(program)) return "build";
  if (mentions(bare, BROWSING) || / (\+nightly|--no-run)\b/.test(bare)) return "unknown";
  if (hasRunner || bare === "make check") return "test";
  if (/^cargo (?!build|check|clippy|doc|fmt|run|xtask)/.test(bare)) return "unknown";
  // Go and Cargo build what they test, and a Python distribution is not what is tested.
  if (mentions(bare, CHECKING) || /^(go|cargo) (build|check)(?!.* (-o|--release)\b)|-m build\b/.test(bare))
    return "aside";
  if (mentions(bare.replace(/^bundle /, ""), BUILDING) || /^make( -\S+| all)*$/.test(bare)) return "build";
  return mentionsTests(bare) || /^(npm t|bundle exec rake)$/.test(bare) ? "test" : "unknown";
}

/** Whether a command, or a script or a target that it leads to, publishes, deploys or needs a secret. */
export function reachesOut(sources: Sources, folder: string, text: string, seen = new Set<string>()): boolean {
  if (seen.has(text)) return false;
  seen.add(text);
  if (seen.size > 200) return true;
  const code = text.replace(/(^|\s)#.*/g, "");
  // `list.push(` and `target/release/` are not commands, and `test/upload.js` is a test.
  const named = code.split(/[\s"',]+/).filter((word) => !/\w\(|(^|\/)(tests?|release)\//.test(word));
  if (mentions(named.join(" "), OUTWARD) || sources.secrets?.some((name) => code.includes(name))) return true;
  return bodiesOf(sources, folder, code).some((body) => reachesOut(sources, folder, body, seen));
}

function bodiesOf(sources: Sources, folder: string, code: string): string[] {
  const words = code.split(/[\s"';&|()]+/);
  const scripts = Object.entries(manifestOf(sources, folder).scripts);
  const runsScripts = words.some((word) => /^(p?npm|yarn|bun|run-[sp]|npm-run-all|concurrently|--run)$/.test(word));
  const isNamed = (name: string): boolean =>
    words.some((word) => word === name || (word.endsWith(":*") && name.startsWith(word.slice(0, -1))));
  const makefile = sources.scripts.get(posix.join(folder, "Makefile")) ?? "";
  // A rule's prerequisites are followed as if they were given to make.
  const rules = [...makefile.matchAll(/^(\w[\w./-]*) *:(?!=)(.*(?:\n\t.*)*)/gm)];
  const isDefault = /^make( -\S+)*$/.test(code);
  return [
    ...scripts.flatMap(([name, body]) =>
      runsScripts && (isNamed(name) || isNamed(name.replace(/^(pre|post)/, ""))) ? body : [],
    ),
    ...rules.flatMap(([, target = "", rule], index) =>
      /\bmake\b/i.test(code) && (isNamed(target) || (isDefault && index === 0)) ? `make ${rule}` : [],
    ),
    ...words.flatMap((word) => (word.endsWith(".sh") && sources.scripts.get(posix.join(folder, word))) || []),
  ];
}
