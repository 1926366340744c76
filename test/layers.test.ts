import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./helpers/cli.ts";

// As in docs/architecture.md: a folder imports only from those after it.
const ORDER = [
  ...["cli", "service", "slack", "webhooks", "flows", "engine", "views", "agents", "model", "github", "testing"],
  ...["files", "api", "history", "packages", "record", "store", "settings", "messages", "base"],
];
const folderOf = (path) => path.replace(/^src\//, "").split("/")[0];

test("imports point one way", () => {
  const files = ["src", "agents"].flatMap((top) =>
    readdirSync(join(ROOT, top), { recursive: true }).map((file) => join(top, file)),
  );
  const imports = files
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) =>
      [...readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, path]) => [
        file,
        relative(ROOT, join(ROOT, dirname(file), path)),
      ]),
    );
  expect(imports.filter(([from]) => !ORDER.includes(folderOf(from)))).toEqual([]);
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(([from, to]) => ORDER.indexOf(folderOf(from)) > ORDER.indexOf(folderOf(to)))).toEqual([]);
});
