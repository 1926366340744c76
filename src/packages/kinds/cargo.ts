import { entriesAt, foundAt, has, isTrue, textAt, textsAt, type Value, valuesAt } from "../document.ts";
import type { Dependency, Facts } from "../types.ts";

export function cargoToml(root: Value): Facts {
  const members = [
    ...textsAt(root, "workspace", "members"),
    ...textsAt(root, "workspace", "exclude").map((folder) => `!${folder}`),
  ];
  const [version = null] = foundAt(root, "workspace", "package", "version");
  const targets = entriesAt(root, "target").map(([, target]) => target);
  return {
    name: textAt(root, "package", "name"),
    versions: foundAt(root, "package", "version"),
    inheritsVersion: isTrue(root, "package", "version", "workspace"),
    dependencies: [root, ...valuesAt(root, "workspace"), ...targets].flatMap(dependenciesIn),
    workspace: has(root, "workspace") ? { members, version } : null,
  };
}

const dependenciesIn = (table: Value): Dependency[] =>
  table.entries
    .flatMap(([key, { entries }]) => (/^((dev|build)[-_])?dependencies$/.test(key) ? entries : []))
    .map(([key, crate]) => ({
      name: textAt(crate, "package") ?? key,
      requirement: crate.found ?? foundAt(crate, "version")[0] ?? null,
      isLocal: has(crate, "path"),
    }));
