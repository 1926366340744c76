import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { setOf } from "../../base/text.ts";
import { fieldsOf, textOf } from "../reports/fields.ts";

/** Where a command runs. */
export interface Scope {
  /** A file of the commit, or null. */
  read(path: string): Promise<string | null>;
  folder: string;
  /** The scripts, targets and actions that were already followed for this job. */
  followed: Set<string>;
}

/** A script that a command calls. It is null when the repository does not have it. */
interface Body {
  key: string;
  script: string | null;
}

export const PACKAGE_MANAGERS = setOf("npm pnpm yarn bun");
const SCRIPT_RUNNERS = setOf("npm-run-all run-s run-p");
const ELSEWHERE = /^(-[rCwFf]$|--(recursive|filter|prefix|cwd|dir|directory|workspaces?)\b)/;
const MOST_FOLLOWED = 200;

/** Whether to follow a call. Each is followed once, so that scripts which call each other come to an end. */
export const follows = ({ followed }: Scope, key: string): boolean =>
  !followed.has(key) && followed.add(key).size < MOST_FOLLOWED;

/** The package scripts, Makefile targets or shell file behind a command. */
export async function bodiesOf([program = "", ...rest]: string[], { read, folder }: Scope): Promise<Body[]> {
  const args = rest.filter((word) => !/^-|=/.test(word) && word !== "run");
  if (rest.some((word) => ELSEWHERE.test(word))) return [];
  if (PACKAGE_MANAGERS.has(program) || SCRIPT_RUNNERS.has(program)) {
    if (/^(npm ci|bun test|\w+ install)$/.test(`${program} ${rest[0]}`)) return [];
    const path = posix.join(folder, "package.json");
    const scripts = fieldsOf(fieldsOf(parse((await read(path)) ?? "")).scripts);
    const bodyOf = (name: string, passed = ""): Body => {
      const script = textOf(scripts[name === "t" ? "test" : name]);
      return { key: `${path} ${name} ${passed}`, script: script && `${script} ${passed}` };
    };
    return SCRIPT_RUNNERS.has(program)
      ? args.map((name) => bodyOf(name))
      : [bodyOf(args[0] ?? "", args.slice(1).join(" "))];
  }
  if (program === "make") {
    const path = posix.join(folder, "Makefile");
    const makefile = (await read(path)) ?? "";
    return args.map((target) => ({ key: `${path} ${target}`, script: recipeOf(makefile, target) }));
  }
  const [file = "", ...given] = /^(ba)?sh$/.test(program) ? args : [program, ...args];
  // With arguments, a script may do only one of the things that it holds.
  if (given.length > 0 || !/\/|\.sh$/.test(file)) return [];
  const key = posix.join(folder, file);
  const script = await read(key);
  return file.endsWith(".sh") || /^#!.{0,80}sh\b/.test(script ?? "") ? [{ key, script }] : [];
}

/** A target's recipe as a script, which first makes what the target depends on. */
function recipeOf(makefile: string, target: string): string | null {
  const lines = makefile.replaceAll("\\\n", " ").split("\n");
  const code = (line = ""): string => line.split("#", 1)[0] ?? "";
  const start = lines.findIndex((line) => line.startsWith(`${target}:`) && !code(line).includes("="));
  if (start < 0) return null;
  const end = lines.findIndex((line, at) => at > start && /^(?!ifn?(eq|def)|else|endif)[^\t#]/.test(line));
  const recipe = lines.slice(start + 1, end < 0 ? undefined : end).map((line) => line.replace(/^\t[@+]*/, ""));
  const needs = code(lines[start]).slice(target.length + 1);
  return [...(needs.trim() ? [`make ${needs}`] : []), ...recipe].join("\n").replaceAll("$(MAKE)", "make");
}
