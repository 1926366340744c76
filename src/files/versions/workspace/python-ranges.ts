import { normalisePythonName } from "../../../packages/kinds/python.ts";
import type { Manifest } from "../../../packages/types.ts";
import { membersOf } from "../../../packages/workspace.ts";
import type { Replacement } from "../../types.ts";
import { spelledFor } from "../numbers.ts";
import { type Bumping, type Move, pathsNamed } from "./bumping.ts";
import { followLinks } from "./habit.ts";
import { admits } from "./ranges.ts";

/** The ranges that change between the members of the workspaces that `roots` declare. `moved` is by normalised name. */
export async function rangesAmong(
  bumping: Bumping,
  roots: Manifest[],
  moved: Map<string, Move>,
): Promise<Replacement[]> {
  const members = await bumping.manifests(
    membersOf(roots, "pyproject.toml", pathsNamed(bumping.tree, "pyproject.toml")),
  );
  const links = [...roots, ...members].flatMap(({ path, dependencies }) =>
    dependencies.flatMap((dependency) => {
      const move = moved.get(normalisePythonName(dependency.name));
      if (!move || !admits(toSemver(dependency.requirement?.value ?? ""), move.from)) return [];
      return { path, dependency, move };
    }),
  );
  return [...(await followLinks(bumping, links, toSemver)).values()];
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
