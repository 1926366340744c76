import { posix } from "node:path";
import { setOf } from "../../base/text.ts";
import { splitLine } from "../shell.ts";
import { bodiesOf, follows, PACKAGE_MANAGERS, type Scope } from "./bodies.ts";
import { EXPRESSION } from "./jobs.ts";
import { isStatic, suggestedBy, wordsOf } from "./names.ts";

/** What a command is seen to do. An `opaque` one could do anything. */
export interface Deed {
  kind: "test" | "deliver" | "slipway" | "opaque";
  command: string;
}

const LONGEST_SCRIPT = 20_000;
const RUNNERS = setOf(
  "pytest py.test unittest nosetests jest vitest mocha ava tap tape uvu jasmine karma borp rspec phpunit pest behat " +
    "ctest nextest gotestsum ginkgo bats busted prove tarpaulin llvm-cov",
);
/** Their tasks are named for what they do, as in `cargo hack test` or `sbt clean test`. */
const BUILD_TOOLS = setOf("cargo cross go dotnet mvn gradle sbt swift xcodebuild deno mix zig bazel meson lein");
/** What these do is written elsewhere, so their arguments only hint at it. */
const DELEGATES = setOf(
  "make just task mise rake turbo nx lerna concurrently hatch pdm poe composer fastlane " +
    "node python python3 ruby php bash sh pwsh",
);
/** Their arguments are data, as in `echo test` or `mkdir test`. */
const INERT = setOf(
  "echo printf cd mkdir rm cp mv ln ls cat test [ [[ git gh curl wget tar grep sed find export chmod touch which " +
    "for case diff pushd rustup eslint prettier biome tsc ruff mypy pyright flake8 black pylint rubocop",
);
const PREFIXES = setOf("if then else do ! { time sudo env exec npx bunx pnpx uvx xvfb-run xcrun cross-env corepack");
const RUNS_ANOTHER = /^((uv|poetry|pipenv|pixi) run|(bundle|npm|pnpm|yarn) exec)$/;
const TAKES_A_VALUE = setOf("--with --group --only --extra --profile --package --python --features");
const PREPARES = setOf("install i add sync build clippy fmt vet download");
const WITHOUT_RUNNING =
  /^(--(no-run|notest|collect-only|version|help|dry-run)|-D(skipTests|maven\.test\.skip)(=true)?)$/;
/** Their usual goals run the tests on the way. */
const LIFECYCLES = new Map([
  ["mvn", ["verify", "package", "install"]],
  ["gradle", ["check", "build"]],
]);
const DELIVERS = setOf("publish deploy gh-deploy semantic-release release-it goreleaser");

/** A simple command's words, from the program that does the work. */
function wordsIn(command: string): string[] {
  const all = command.replace(/["']/g, "").trim().split(/\s+/);
  const words = all.filter((_, at) => !TAKES_A_VALUE.has(all[at - 1] ?? ""));
  const wraps = (at: number): boolean => RUNS_ANOTHER.test(`${words[at]} ${words[at + 1]}`);
  const start = words.findIndex(
    (word, at) => !(PREFIXES.has(word) || /^(-|\w+=)/.test(word) || wraps(at) || wraps(at - 1)),
  );
  return start < 0 ? [] : words.slice(start);
}

/** What a shell script does, as far as the repository's own scripts and Makefile tell. */
export async function deedsOfScript(script: string, scope: Scope): Promise<Deed[]> {
  const pieces = splitLine(script.slice(0, LONGEST_SCRIPT).replace(EXPRESSION, "$$…"));
  const deeds: Deed[] = [];
  let { folder } = scope;
  for (const [index, piece] of pieces.entries()) {
    const words = index % 2 === 0 ? wordsIn(piece) : [];
    if (words[0] === "cd") folder = posix.join(folder, words[1] ?? "");
    const cannotFail = pieces[index + 1] === "||" && ["true", ":"].includes(pieces[index + 2]?.trim() ?? "");
    if (words[0] && !cannotFail) deeds.push(...(await deedsOfCommand(words, { ...scope, folder })));
  }
  return deeds;
}

async function deedsOfCommand(words: string[], scope: Scope): Promise<Deed[]> {
  const command = words.join(" ");
  if (words.some((word) => WITHOUT_RUNNING.test(word)) && !runsSlipway(words)) return [];
  const bodies = await bodiesOf(words, scope);
  const kinds = new Set<Deed["kind"]>();
  if (bodies.some(({ script }) => script !== null)) {
    for (const { script } of bodies.filter(({ key }) => follows(scope, key)))
      for (const { kind } of await deedsOfScript(script ?? "$…", scope)) kinds.add(kind);
    if (kinds.size !== 1 || !kinds.has("opaque")) return [...kinds].map((kind) => ({ kind, command }));
  }
  const kind = kindOf(words);
  return kind ? [{ kind, command }] : [];
}

const runsSlipway = (words: string[]): boolean =>
  words.some((word, at) => /^slipway\b/.test(posix.basename(word)) && /^(prepare|publish)$/.test(words[at + 1] ?? ""));

/** By a command's own words. Null for one that neither tests nor delivers. */
function kindOf(words: string[]): Deed["kind"] | null {
  const [first = "", ...rest] = words;
  const command = words.join(" ");
  const program = posix.basename(first).replace(/^(mvn|gradle)w$/, "$1");
  const args = rest.filter((word) => !word.startsWith("-"));
  const names = [program, ...args.map((word) => posix.basename(word, ".js"))];
  const tasks = args.filter((word) => !/[/=]|\.\w+$/.test(word));
  if (/^(gh release|git push|docker push|twine upload)/.test(command)) return "deliver";
  if (INERT.has(first.replace(/^.*\bbin\//, "")) || / -x (test|check)\b/.test(command)) return null;
  if (runsSlipway(words)) return "slipway";
  // Gradle names a subproject's task as in `:core:check`.
  const goals = args.map((word) => word.replace(/^:.*:/, ""));
  if (LIFECYCLES.get(program)?.some((goal) => goals.includes(goal))) return "test";

  const telling = tasks.find((word) => PREPARES.has(word) || isTestTask(word) || RUNNERS.has(word)) ?? "";
  if (PREPARES.has(telling) && (telling !== "build" || !tasks.some(isTestTask))) return null;
  if (command.startsWith("npm ci") || /\bcoverage (combine|report|html|xml)/.test(command)) return null;
  if (names.some((name) => RUNNERS.has(name)) || rest.includes("--test") || command.includes("cypress run"))
    return "test";
  if (names.includes("tox") || names.includes("nox")) return args.some(isStatic) ? null : sessionKind(words);
  if ([program, ...tasks].some((word) => DELIVERS.has(word))) return "deliver";

  const isFile = (word: string): boolean => /\/|\.(sh|py|[cm]?[jt]s|rb|ps1)$/.test(word);
  const delegates = isFile(first) || first.includes("$") || DELEGATES.has(program) || PACKAGE_MANAGERS.has(program);
  const files = [first, ...args.slice(0, 1)].filter(isFile).map((path) => posix.basename(path));
  const hints =
    delegates || BUILD_TOOLS.has(program) ? [...tasks, ...files] : args.slice(0, 1).filter((word) => word === "test");
  if (hints.some(isTestTask)) return "test";
  return delegates && !hints.some(suggestedBy) ? "opaque" : null;
}

/** `test:unit` is one, but neither `test:types` nor `build:test` is. */
const isTestTask = (name: string): boolean =>
  suggestedBy(name) === "test" &&
  !/^(build|setup|prepare|install|compile|assemble|clean|generate|create|check)$/.test(wordsOf(name)[0] ?? "");

/** tox and nox run the tests unless they are told to run something else. */
function sessionKind(words: string[]): Deed["kind"] {
  const tool = words.findLastIndex((word) => /\b[nt]ox$/.test(word));
  const at = words.findIndex((word, index) => index > tool && /^(-[efms]|--sessions?)$/.test(word));
  const session = at < 0 ? "py" : (words[at + 1] ?? "");
  return isTestTask(session) || /^(py(py)?(\b|\d)|\d)/.test(session) ? "test" : "opaque";
}
