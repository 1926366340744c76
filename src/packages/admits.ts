import type { Admits } from "./plan.ts";

/** Loads the rules by which each ecosystem reads a requirement. One that cannot be read admits everything. */
export async function loadAdmits(): Promise<Admits> {
  const semver = (await import("semver")).default;
  const holds = (range: string, version: string): boolean =>
    !semver.validRange(range) || semver.satisfies(version, range, { loose: true });
  const inFull = (version: string): string =>
    semver.valid(version, { loose: true }) ?? semver.coerce(version)?.version ?? version;

  const pythonClause = (clause: string): string => {
    const [, operator = "", version = ""] = /^([<>=!~^]*)\s*(.*)/.exec(clause.trim()) ?? [];
    if (operator === "~=") return `>=${inFull(version)} ${version.replace(/\.[^.]*$/, ".x")}`;
    if (operator === "!=") return "*";
    return version.endsWith("*") ? version : operator.replace(/=+/, "=") + inFull(version);
  };

  return ({ ecosystem, version: current }, requirement, version) => {
    // Maven and Go name the least version that will do.
    if (ecosystem === "maven" || ecosystem === "go") return true;
    const clauses = requirement.split(",");
    if (ecosystem === "cargo")
      return holds(clauses.map((clause) => clause.trim().replace(/^(?=\d[^*]*$)/, "^")).join(" "), version);
    if (ecosystem === "python") return holds(clauses.map(pythonClause).join(" "), inFull(version));
    // `workspace:*` is published as the exact version of the day, and `workspace:^` as a range from it.
    const range = requirement.replace(/^workspace:(?:\*|([~^]))$/, `$1${current}`).replace(/^workspace:/, "");
    return range === "*" || holds(range, version);
  };
}
