import { posix } from "node:path";
import { fieldsOf, textOf } from "../reports/fields.ts";
import { splitLine } from "../shell.ts";
import { yamlOf } from "../workflow.ts";
import { isStatic, setOf, suggestedBy, wordsOf } from "./names.ts";

/** What a command is seen to do. An `opaque` one could do anything. */
export interface Deed {
  kind: "test" | "deliver" | "slipway" | "opaque";
  command: string;
}

/** Where a command runs. */
export interface Scope {
  /** A file of the commit, or null. */
  read(path: string): Promise<string | null>;
  folder: string;
  /** The scripts, tasks and actions that were already followed for this job. */
  followed: Set<string>;
}

const RUNNERS = setOf(
  "pytest py.test unittest nosetests jest vitest mocha ava tap tape uvu jasmine karma borp rspec phpunit pest behat " +
    "ctest nextest gotestsum ginkgo bats busted prove tarpaulin llvm-cov",
);
const PACKAGE_MANAGERS = setOf("npm pnpm yarn bun");
/** What these do is written elsewhere, so only their arguments hint at it. */
const DELEGATES = setOf(
  "make just task mise rake turbo nx lerna hatch pdm poe composer node python python3 ruby php bash sh pwsh docker nix",
);
/** Their arguments are data, as in `echo test` or `mkdir test`. */
const INERT = setOf(
  "echo printf cd mkdir rm cp mv ln ls cat test [ [[ git gh curl wget tar grep sed find export set chmod touch which " +
    "for case diff pushd rustup eslint prettier biome tsc ruff mypy pyright flake8 black pylint rubocop",
);
const PREFIXES = setOf("if then else do ! { time sudo env exec npx bunx pnpx uvx xvfb-run cross-env corepack");
const PREPARES = setOf("install i add sync build clippy fmt vet download");
const WITHOUT_RUNNING =
  /^(--no-run|--collect-only|--version|--help|--dry-run|-DskipTests(=true)?|-Dmaven\.test\.skip.*)$/;
/** Their usual goals run the tests on the way. */
const LIFECYCLES: Record<string, string[] | undefined> = {
  mvn: ["verify", "package", "install"],
  gradle: ["check", "build"],
};
const DELIVERS = setOf("publish deploy gh-deploy semantic-release release-it goreleaser twine");

export function follows({ followed }: Scope, key: string): boolean {
  return !followed.has(key) && followed.add(key).size < 200;
}

/** What a shell script does, as far as the repository's own scripts and Makefile tell. */
export async function deedsOfScript(script: string, scope: Scope): Promise<Deed[]> {
  const pieces = splitLine(script.replace(/\$\{\{[^}]{0,500}\}\}/g, "$$UNKNOWN"));
  const deeds: Deed[] = [];
  let { folder } = scope;
  for (const [index, piece] of pieces.entries()) {
    const all = index % 2 === 0 ? piece.replace(/["']/g, "").trim().split(/\s+/) : [];
    const start = all.findIndex((word) => !PREFIXES.has(word) && !/^(-|\w+=)/.test(word));
    const words = start < 0 ? [] : all.slice(start);
    if (words[0] === "cd") folder = posix.join(folder, words[1] ?? "");
    const cannotFail = pieces[index + 1] === "||" && /^\s*(true|:)\s*$/.test(pieces[index + 2] ?? "");
    if (words[0] && !cannotFail) deeds.push(...(await deedsOfCommand(words, { ...scope, folder })));
  }
  return deeds;
}

async function deedsOfCommand(words: string[], scope: Scope): Promise<Deed[]> {
  const command = words.join(" ");
  const is = (kind: Deed["kind"]): Deed[] => [{ kind, command }];
  const [first = "", ...rest] = words;
  const program = posix.basename(first).replace(/^(mvn|gradle)w$/, "$1");
  const args = rest.filter((word) => !word.startsWith("-"));
  const names = [program, ...args.map((word) => posix.basename(word))];
  if (/^(gh release|git push|docker push)/.test(command)) return is("deliver");
  if (INERT.has(program)) return [];
  if (names.some((name, at) => /^slipway\b/.test(name) && /^(prepare|publish)$/.test(names[at + 1] ?? "")))
    return is("slipway");
  if (rest.some((word) => WITHOUT_RUNNING.test(word)) || / -x (test|check)\b/.test(command)) return [];
  if (LIFECYCLES[program]?.some((goal) => args.includes(goal))) return is("test");

  const inner = await followCall(program, words, scope);
  if (inner?.some(({ kind }) => kind !== "opaque")) return inner.map(({ kind }) => ({ kind, command }));
  if (inner?.length === 0) return [];
  const tasks = args.filter((word) => !word.includes("/") && !word.includes("=") && !/\.\w+$/.test(word));
  const telling = tasks.find((word) => PREPARES.has(word) || suggestedBy(word) === "test" || RUNNERS.has(word));
  const prepares = (PREPARES.has(telling ?? "") && !DELEGATES.has(program)) || tasks.includes("install");
  if (prepares || command.startsWith("npm ci")) return [];
  if (names.some((name) => RUNNERS.has(name)) || rest.includes("--test") || command.includes("cypress run"))
    return is("test");
  if (names.includes("tox") || names.includes("nox")) return args.some(isStatic) ? [] : is(sessionKind(words));
  if ([program, ...tasks].some((word) => DELIVERS.has(word))) return is("deliver");
  const script = [first, ...args.slice(0, 1)].find((word) => /^\.\/|\.(sh|py|[cm]?[jt]s|rb|ps1)$/.test(word));
  const hints = [...tasks, ...(script ? [posix.basename(script)] : [])].map(suggestedBy);
  if (hints.includes("test") && !hints.includes("static")) return is("test");
  const delegates = script || DELEGATES.has(program) || PACKAGE_MANAGERS.has(program) || command.includes("$");
  return delegates && args.length + Number(!!script || first.includes("$")) > 0 && !hints.some(Boolean)
    ? is("opaque")
    : [];
}

/** tox and nox run the tests unless they are told to run something else. */
function sessionKind(words: string[]): Deed["kind"] {
  const at = words.findIndex((word) => /^(-e|-s|--sessions?)$/.test(word));
  const session = at < 0 ? "py" : (words[at + 1] ?? "");
  return suggestedBy(session) === "test" || /^(py|\d)/.test(wordsOf(session)[0] ?? "") ? "test" : "opaque";
}

/** What the package script, Makefile target or shell file behind a command does. Null if there is none to read. */
async function followCall(program: string, words: string[], scope: Scope): Promise<Deed[] | null> {
  const at = (path: string): string => posix.join(scope.folder, path);
  const args = words.slice(1).filter((word) => !/^-|=/.test(word) && word !== "run");
  const bodies: [key: string, script: string | null][] = [];
  const staysHere = !words.some((word) => /^(-[rCwF]|--(recursive|filter|prefix|cwd|dir|workspaces?)\b)/.test(word));
  if (staysHere && (PACKAGE_MANAGERS.has(program) || /^(npm-run-all|run-[sp])$/.test(program))) {
    const scripts = fieldsOf(fieldsOf(yamlOf((await scope.read(at("package.json"))) ?? "")).scripts);
    const isBuiltIn = /^(npm ci|bun test|\w+ install)\b/.test(words.join(" "));
    for (const name of isBuiltIn ? [] : PACKAGE_MANAGERS.has(program) ? args.slice(0, 1) : args)
      bodies.push([`${at("package.json")} ${name}`, textOf(scripts[name === "t" ? "test" : name])]);
  } else if (staysHere && program === "make") {
    const makefile = (await scope.read(at("Makefile"))) ?? "";
    for (const target of args) bodies.push([`${at("Makefile")} ${target}`, recipeOf(makefile, target)]);
  } else {
    const file = /^(ba)?sh$/.test(program) ? args[0] : words[0];
    const text = file?.includes("/") || file?.endsWith(".sh") ? await scope.read(at(file)) : null;
    const isShell = file?.endsWith(".sh") || /^#!.*sh\b/.test(text ?? "");
    // With arguments, a script may do only one of the things that it holds.
    if (file && isShell && args.every((word) => word === file)) bodies.push([at(file), text]);
  }
  if (bodies.every(([, script]) => script === null)) return null;
  const deeds: Deed[] = [];
  for (const [key, script] of bodies)
    if (follows(scope, key)) deeds.push(...(await deedsOfScript(script ?? "$UNKNOWN", scope)));
  return deeds;
}

/** A target's recipe as a script, which first makes what the target depends on. */
function recipeOf(makefile: string, target: string): string | null {
  const lines = makefile.replaceAll("\\\n", " ").split("\n");
  const start = lines.findIndex((line) => line.startsWith(`${target}:`) && !line.split("#", 1)[0]?.includes("="));
  if (start < 0) return null;
  const end = lines.findIndex(
    (line, at) => at > start && /^[^\t#]/.test(line) && !/^(ifn?(eq|def)|else|endif)/.test(line),
  );
  const recipe = lines.slice(start + 1, end < 0 ? undefined : end).map((line) => line.replace(/^\t[@+]*/, ""));
  const needs = lines[start]
    ?.slice(target.length + 1)
    .split("#", 1)[0]
    ?.trim();
  return [...(needs ? [`make ${needs}`] : []), ...recipe].join("\n").replaceAll("$(MAKE)", "make");
}
