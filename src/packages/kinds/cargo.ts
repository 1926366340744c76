import { entriesAt, foundAt, has, isTrue, textAt, textsAt, type Value, valuesAt } from "../document.ts";
import type { Dependency, Facts } from "../types.ts";

const KINDS = new Map<string, Dependency["kind"]>([
  ["dependencies", "runtime"],
  ["dev-dependencies", "dev"],
  ["build-dependencies", "build"],
]);

export function cargoToml(root: Value): Facts {
  const members = [
    ...textsAt(root, "workspace", "members"),
    // A crate that the root takes by its path is a member without being listed.
    ...[...entriesAt(root, "dependencies"), ...entriesAt(root, "workspace", "dependencies")].flatMap(([, crate]) =>
      textsAt(crate, "path"),
    ),
    ...textsAt(root, "workspace", "exclude").map((folder) => `!${folder}`),
  ];
  const [version = null] = foundAt(root, "workspace", "package", "version");
  const targets = entriesAt(root, "target").map(([, target]) => target);
  const shared = valuesAt(root, "workspace").flatMap(dependenciesIn);
  return {
    name: textAt(root, "package", "name"),
    versions: foundAt(root, "package", "version"),
    inheritsVersion: isTrue(root, "package", "version", "workspace"),
    isPublishable: valuesAt(root, "package", "publish")[0]?.scalar !== false,
    dependencies: [
      ...[root, ...targets].flatMap(dependenciesIn),
      ...shared.map((each): Dependency => ({ ...each, kind: "shared" })),
    ],
    workspace: has(root, "workspace") ? { members, version } : null,
  };
}

const dependenciesIn = (table: Value): Dependency[] =>
  table.entries.flatMap(([heading, { entries }]) => {
    const kind = KINDS.get(heading.replace("_", "-"));
    if (!kind) return [];
    return entries.map(([key, crate]) => ({
      name: textAt(crate, "package") ?? key,
      kind: isTrue(crate, "optional") ? "optional" : kind,
      requirement: crate.found ?? foundAt(crate, "version")[0] ?? null,
      isLocal: has(crate, "path"),
    }));
  });
