import { expect, test } from "vitest";
import { slipway } from "../helpers/cli.ts";
import { createRepo } from "../helpers/repo.ts";
import { npm } from "./compare.ts";

const MANIFESTS = {
  "package.json": npm(),
  "pyproject.toml": '[project]\nname = "kit"\n',
  "go.mod": "module example.com/kit\n",
  "Cargo.toml": '[package]\nname = "kit"\n',
};
const sources = (name) => ({
  "src/index.ts": `export * from "./view";\nexport * from "./util";\nexport const ${name}Ts = 1;\n`,
  "src/view.tsx": `export const ${name}Tsx = () => <p />;\n`,
  "src/util.js": `export const ${name}Js = 1;\n`,
  "src/kit/__init__.py": `def ${name}Py():\n    pass\n`,
  "kit.go": `package kit\nfunc ${name}Go() {}\n`,
  "src/lib.rs": `pub struct ${name}Rs;\n`,
});
const api = async (repo, from) => (await slipway(["api", "--from", from, "--json"], { cwd: repo.dir })).json;

// CI also runs this on the packed package, which has no grammars but those in dist.
test("the built program reads every language, side by side in one folder, and traces each break", async () => {
  const repo = createRepo();
  const start = repo.commit("Start", { ...MANIFESTS, ...sources("Old") });
  for (const [at, [file, text]] of Object.entries(sources("New")).entries())
    repo.commit(`Rename (#${at + 1})`, { [file]: text });
  const { removed, unseen } = await api(repo, start);
  expect(Object.fromEntries(removed.map(({ name, change }) => [name, change]))).toEqual({
    ...{ OldTs: "#1", OldTsx: "#2", OldJs: "#3" },
    ...{ "kit.OldPy": "#4", "kit.OldGo": "#5", "kit::OldRs": "#6" },
  });
  expect(unseen).toEqual([]);
});

test("files that are saved again with a byte order mark and CRLF have the same API", async () => {
  const repo = createRepo();
  const files = { ...MANIFESTS, ...sources("Old") };
  const start = repo.commit("Start", files);
  const saved = Object.entries(files).map(([file, text]) => [file, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  repo.commit("Save on Windows", Object.fromEntries(saved));
  expect(await api(repo, start)).toEqual({ removed: [], changed: [], added: [], unseen: [] });
});
