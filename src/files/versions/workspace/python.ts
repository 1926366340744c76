import { normalisePythonName } from "../../../packages/kinds/python.ts";
import { membersOf } from "../../../packages/workspace.ts";
import type { Replacement } from "../../types.ts";
import { spelledFor } from "../numbers.ts";
import { type Bumping, inTomlLocks, type Move, pathsNamed, upwards } from "./bumping.ts";
import { followLinks } from "./habit.ts";
import { admits } from "./ranges.ts";

const MANIFEST = "pyproject.toml";

/** uv.lock has the members' versions, and none of their ranges on each other. */
export async function followPython(bumping: Bumping, moves: Move[]): Promise<Replacement[]> {
  const { tree, manifests } = bumping;
  const moved = new Map(
    moves.flatMap((move) => (move.manifest.name ? [[normalisePythonName(move.manifest.name), move]] : [])),
  );
  const above = await manifests(moves.flatMap(({ manifest }) => upwards(manifest.path, MANIFEST)));
  const roots = above.filter(({ workspace }) => workspace);
  const members = roots.length > 0 ? await manifests(membersOf(roots, MANIFEST, pathsNamed(tree, MANIFEST))) : [];
  const links = [...roots, ...members].flatMap(({ path, dependencies }) =>
    dependencies.flatMap((dependency) => {
      const move = moved.get(normalisePythonName(dependency.name));
      if (!move || !admits(toSemver(dependency.requirement?.value ?? ""), move.from)) return [];
      return { path, dependency, move };
    }),
  );
  const locked = [...moved].map(([name, { manifest, to }]) => ({ path: manifest.path, name, to }));
  const ranges = await followLinks(bumping, links, toSemver);
  return [...ranges.values(), ...(await inTomlLocks(tree, "uv.lock", locked))];
}

function toSemver(specifier: string): string {
  const clauses = specifier.split(",").map((clause) => {
    const [, operator = "", version = ""] = /^\s*([^\w\s]*)\s*(\S*)/.exec(clause) ?? [];
    const full = spelledFor("package.json", version);
    if (operator === "!=") return "";
    // `~=1.4.2` is `>=1.4.2, ==1.4.*`.
    if (operator === "~=") return `>=${full} ${/^[\d.]+(?=\.\d)/.exec(version)?.[0]}.x`;
    return operator.replace(/^=+$/, "") + (version.endsWith("*") ? version : full);
  });
  return clauses.join(" ");
}
