import { build } from "rolldown";
import { expect, test } from "vitest";

test("every command starts with only a few small libraries, and no agent", async () => {
  const { output } = await build({ input: "./src/cli/main.ts", platform: "node", external: /^[@a-z]/, write: false });
  const chunks = new Map(output.map((chunk) => [chunk.fileName, chunk]));
  const loaded = new Set([output.find(({ isEntry }) => isEntry).fileName]);
  for (const name of loaded) for (const next of chunks.get(name)?.imports ?? []) loaded.add(next);

  expect([...loaded].filter((name) => !chunks.has(name) && !name.startsWith("node:")).sort()).toEqual([
    "@exodus/bytes/encoding-lite.js",
    "commander",
    "diff",
    "dotenv",
    "fastest-levenshtein",
    "keep-a-changelog/src/Change.ts",
    "p-limit",
    "picomatch",
  ]);
  const modules = [...loaded].flatMap((name) => chunks.get(name)?.moduleIds ?? []);
  expect(modules.filter((path) => path.endsWith("agents/writing/rules.ts"))).toHaveLength(1);
  expect(modules.filter((path) => /model\/(loop|tool)\.ts$|agents\/main\.ts$/.test(path))).toEqual([]);
});
