import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import semver from "semver";
import type { Said } from "../../base/said.ts";
import { say } from "../../messages/say.ts";
import { textAt } from "../../packages/document.ts";
import { parseJson, parseToml } from "../../packages/parsers.ts";
import type { Tool } from "../ci/jobs.ts";
import type { TestPlan } from "../detect.ts";
import type { Run } from "../process.ts";
import { readTexts } from "../project.ts";
import type { Sandbox } from "../types.ts";
import type { Wanted } from "./site.ts";

interface Runtime {
  name: string;
  tool: Tool;
  /** Prints its version. */
  command: string;
  manifest: string;
  field: string;
  read(manifest: string): Promise<string | null | undefined>;
  /** Where version managers keep it, from the home folder. `*` is a folder that is named for the version. */
  homes: string[];
}

const inToml = async (text: string, ...paths: string[]): Promise<string | undefined> => {
  const { root } = await parseToml(text);
  return paths.flatMap((path) => textAt(root, ...path.split(".")) ?? [])[0];
};
const shared = (name: string): string[] => [`.asdf/installs/${name}/*/bin`, `.local/share/mise/installs/${name}/*/bin`];

const RUNTIMES: Partial<Record<NonNullable<TestPlan["kind"]>, Runtime>> = {
  Node: {
    ...{ name: "Node", tool: "node", command: "node --version", manifest: "package.json", field: "engines" },
    read: async (text) => textAt((await parseJson(text)).root, "engines", "node"),
    homes: [
      ".nvm/versions/node/*/bin",
      ".local/share/fnm/node-versions/*/installation/bin",
      ".volta/tools/image/node/*/bin",
      ...["node", "nodejs"].flatMap(shared),
    ],
  },
  Python: {
    ...{ name: "Python", tool: "python", command: "python3 -V", manifest: "pyproject.toml", field: "requires-python" },
    read: (text) => inToml(text, "project.requires-python", "tool.poetry.dependencies.python"),
    homes: [".pyenv/versions/*/bin", ".local/share/uv/python/*/bin", ...shared("python")],
  },
  Go: {
    // In the module, Go fetches the toolchain that it asks for, or fails.
    command: "go version 2>/dev/null || (cd / && GOTOOLCHAIN=local go version)",
    ...{ name: "Go", tool: "go", manifest: "go.mod", field: "go" },
    read: async (text) => /^go +(\S+)/m.exec(text)?.[1],
    homes: ["sdk/*/bin", ...shared("go")],
  },
  Cargo: {
    ...{ name: "Rust", tool: "rust", command: "rustc --version", manifest: "Cargo.toml", field: "rust-version" },
    read: (text) => inToml(text, "package.rust-version", "workspace.package.rust-version"),
    homes: [".rustup/toolchains/*/bin"],
  },
};

/** A demand on the runtime's version. */
interface Demand {
  range: string;
  /** As its source writes it. */
  asked: string;
  source: string;
}

export interface Toolchain {
  /** The folder of another version than the one on the PATH, if that is too old and this one is not. */
  programs: string[];
  lacks: Said[];
}

const isTooOld = (version: string, { range }: Demand): boolean =>
  !semver.satisfies(version, range) && !semver.gtr(version, range);

/** Finds a runtime that is as new as the manifest and the workflow ask for. None is downloaded. */
export async function chooseToolchain(wanted: Wanted, sandbox: Sandbox | null, run: Run): Promise<Toolchain> {
  const runtime = wanted.plan.kind && RUNTIMES[wanted.plan.kind];
  const demands = runtime ? [...(await ofManifest(wanted, runtime)), ...ofWorkflow(wanted.plan, runtime)] : [];
  if (!runtime || demands.length === 0) return { programs: [], lacks: [] };
  const { exitCode, log } = await run(runtime.command);
  const version = exitCode === 0 ? /\d+\.\d+(\.\d+)?/.exec(log)?.[0] : undefined;
  const unmet = version && demands.find((demand) => isTooOld(`${semver.coerce(version)}`, demand));
  if (!unmet) return { programs: [], lacks: [] };
  const isVisible = (folder: string): boolean =>
    sandbox?.paths.some((path) => folder.startsWith(join(path, "/"))) ?? true;
  // The oldest that will do is the nearest to CI's.
  const other = installedVersions(runtime).find(
    ({ folder, version }) => isVisible(folder) && !demands.some((demand) => isTooOld(version, demand)),
  );
  if (other) return { programs: [other.folder], lacks: [] };
  const { asked, source } = unmet;
  return { programs: [], lacks: [say("place.old_runtime", { runtime: runtime.name, version, asked, source })] };
}

async function ofManifest({ dir, commit, plan }: Wanted, { manifest, field, read, tool }: Runtime): Promise<Demand[]> {
  const paths = new Set([plan.folder, plan.setupFolder].map((folder) => posix.join(folder, manifest)));
  const demands = [...(await readTexts(dir, commit, [...paths]))].map(async ([path, text]) => {
    const asked = (await read(text)) ?? "";
    const lowest = /(?:^|[>~=]=|[>^~]) *(\d+(?:\.\d+){0,2})/.exec(asked)?.[1];
    const range = tool === "node" ? asked && semver.validRange(asked) : lowest && semver.validRange(`>=${lowest}`);
    return range ? [{ range, asked, source: `\`${field}\` in ${path}` }] : [];
  });
  return (await Promise.all(demands)).flat();
}

/** The oldest version that any test job runs on. */
function ofWorkflow({ jobs }: TestPlan, runtime: Runtime): Demand[] {
  const numbered = jobs.flatMap(({ path, versions }) =>
    versions.flatMap(({ tool, version }) => {
      const lowest = tool === runtime.tool && /^[v^~>= ]*\d/.test(version) && semver.coerce(version);
      return lowest ? { lowest, range: `>=${lowest}`, asked: version, source: path } : [];
    }),
  );
  return numbered.sort((a, b) => a.lowest.compare(b.lowest)).slice(0, 1);
}

function installedVersions({ homes, tool }: Runtime): { folder: string; version: string }[] {
  // GitHub's runners keep several of each.
  const cache = process.env.RUNNER_TOOL_CACHE;
  const patterns = [
    ...homes.map((home) => join(homedir(), home)),
    ...(cache ? [join(cache, tool === "python" ? "Python" : tool, "*", process.arch, "bin")] : []),
  ];
  const found = patterns.flatMap((pattern) => {
    const [parent = "", below = ""] = pattern.split("/*/");
    return (existsSync(parent) ? readdirSync(parent) : []).flatMap((name) => {
      const version = /^(?:v|go|cpython-)?(\d+\.\d+\.\d+)(-|$)/.exec(name)?.[1];
      return version && semver.valid(version) ? { folder: join(parent, name, below), version } : [];
    });
  });
  return found.filter(({ folder }) => existsSync(folder)).sort((a, b) => semver.compare(a.version, b.version));
}
