import { posix } from "node:path";
import { tryGit } from "../../base/git.ts";
import { has, keysAt, textAt, textsAt } from "../../packages/document.ts";
import { parseToml } from "../../packages/parsers.ts";
import type { Run } from "../process.ts";
import { readTexts } from "../project.ts";
import { quote } from "../shell.ts";
import type { Wanted } from "./site.ts";

// pytest depends on `packaging`. An argument that starts with `?` need not be there, but must be right if it is.
const CHECK = `
import sys, pytest
from importlib import metadata
from packaging.requirements import InvalidRequirement, Requirement
for line in sys.argv[1:]:
    try:
        wanted = Requirement(line.lstrip("?"))
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}): continue
        if not wanted.specifier.contains(metadata.version(wanted.name), prereleases=True): sys.exit(1)
    except InvalidRequirement: pass
    except metadata.PackageNotFoundError:
        if line[0] != "?" or wanted.name.startswith("pytest"): print("lacks", wanted.name)
`;
const COMPILED = /\.(pyx|c|cc|cpp|rs)$/;

/** The packages that the user's own Python lacks for a commit's tests. Null if it has no pytest, or a wrong version. */
export async function missingFromPython(wanted: Wanted, run: Run): Promise<string[] | null> {
  const { dir, commit, project, plan } = wanted;
  const at = (name: string): string => posix.join(plan.setupFolder, name);
  const setup = plan.setup ?? "";
  const lists = [...setup.matchAll(/ -r (\S+)/g)].map(([, file = ""]) => at(file));
  const texts = await readTexts(dir, commit, [at("pyproject.toml"), ...lists]);
  const { root } = await parseToml(texts.get(at("pyproject.toml")) ?? "");
  const linesOf = (file: string): string[] =>
    (texts.get(file) ?? "").split("\n").flatMap((line) => /^\w[^#\\]*/.exec(line)?.[0].trim() ?? []);
  const extras = /\.\[(.*?)\]/.exec(setup)?.[1]?.split(",") ?? [];
  const needed = [
    ...textsAt(root, "project", "dependencies"),
    ...keysAt(root, "tool", "poetry", "dependencies").filter((name) => name !== "python"),
    ...linesOf(at("requirements.txt")),
  ];
  const forTests = [
    ...lists.flatMap(linesOf),
    ...extras.flatMap((extra) => textsAt(root, "project", "optional-dependencies", extra)),
    ...textsAt(root, "dependency-groups", /--group (\S+)/.exec(setup)?.[1] ?? ""),
    ...(setup.match(/\bpytest-[\w-]+/g) ?? []),
  ];

  // Its code is found through PYTHONPATH, but its metadata, entry points and compiled parts only once it is installed.
  const isPackage = has(root, "project") || has(root, "build-system") || project.files.includes(at("setup.py"));
  const name = textAt(root, "project", "name") ?? textAt(root, "tool", "poetry", "name");
  const grep = [
    "grep",
    "-qE",
    "importlib.metadata|import metadata|pkg_resources|[._]_version import",
    commit,
    "--",
    at("*.py"),
  ];
  const hasEntries = has(root, "project", "scripts") || has(root, "project", "entry-points");
  const needsItself = isPackage && (hasEntries || (await tryGit(dir, grep)).exitCode === 0);
  const version = textAt(root, "project", "version");
  const itself = needsItself && name ? [version ? `${name}==${version}` : name] : [];
  const isCompiled =
    isPackage && project.files.some((file) => COMPILED.test(file) && !/(^|\/)(tests?|docs?|examples?)\//.test(file));

  const lines = [...needed, ...itself, ...forTests.map((line) => `?${line}`)];
  const { exitCode, log } = await run(`python3 -c ${quote(CHECK)} ${lines.map(quote).join(" ")}`);
  if (exitCode !== 0) return null;
  const missing = [...log.matchAll(/^lacks (\S+)$/gm)].map(([, name = ""]) => name);
  return [...new Set([...missing, ...(isCompiled || (needsItself && !name) ? [name ?? "setup.py"] : [])])];
}
