import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";
import { npm } from "./compare.ts";

// CI also runs this on the packed package, which has no grammars but those in dist.
test("the built program reads every language, also side by side in one folder", async () => {
  const sources = (name) => ({
    "src/index.ts": `export * from "./view"; export * from "./util"; export const ${name}Ts = 1;`,
    "src/view.tsx": `export const ${name}Tsx = () => <p />;`,
    "src/util.js": `export const ${name}Js = 1;`,
    "src/kit/__init__.py": `def ${name}Py(): ...`,
    "kit.go": `package kit\nfunc ${name}Go() {}\n`,
    "src/lib.rs": `pub struct ${name}Rs;`,
  });
  const repo = createRepo();
  const start = repo.commit("Start", {
    "package.json": npm(),
    "pyproject.toml": '[project]\nname = "kit"',
    "go.mod": "module example.com/kit",
    "Cargo.toml": '[package]\nname = "kit"',
    ...sources("Old"),
  });
  repo.commit("Rename", sources("New"));
  const { json } = await slipway(["api", "--from", start, "--json"], { cwd: repo.dir });
  const names = json.removed.map(({ name }) => name).sort();
  expect(names).toEqual(["OldJs", "OldTs", "OldTsx", "kit.OldGo", "kit.OldPy", "kit::OldRs"]);
  expect(json.unseen).toEqual([]);
});
