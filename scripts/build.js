import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { build } from "rolldown";
import { warmUp } from "./warm-up.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const outdir = resolve(process.argv[2] ?? "dist");

// These load files of their own at run time.
const INSTALLED = ["better-sqlite3", "pg", "bullmq"];
// Copied, so that no installed Slipway needs the packages that they come in, which would compile native parsers.
const WASM = [
  "web-tree-sitter/web-tree-sitter",
  "tree-sitter-typescript/tree-sitter-tsx",
  ...["typescript", "javascript", "python", "go", "rust"].map((name) => `tree-sitter-${name}/tree-sitter-${name}`),
];
const UNHASHED = "the build's hash";

// Changesets' settings are checked in memory. What would read them from a disk is most of that library's loading time.
const withoutDisk = {
  name: "without-disk",
  resolveId: {
    filter: { id: /^(fs-extra|@manypkg\/get-packages)$/ },
    handler: (_, importer) => (importer.includes(join("@changesets", "config")) ? "\0unused" : null),
  },
  load: { filter: { id: /^\0unused$/ }, handler: () => "module.exports = {};" },
};

const { output: chunks } = await build({
  input: { program: "src/cli/main.ts" },
  platform: "node",
  external: INSTALLED,
  plugins: [withoutDisk],
  resolve: {
    alias: {
      // Its main file is UMD, whose `require` calls no bundler can follow.
      "jsonc-parser": "jsonc-parser/lib/esm/main.js",
      // Its module form needs `import.meta`.
      "web-tree-sitter": resolve("node_modules/web-tree-sitter/web-tree-sitter.cjs"),
    },
  },
  transform: {
    target: "node20",
    define: { SLIPWAY_VERSION: JSON.stringify(version), SLIPWAY_BUILD: JSON.stringify(UNHASHED) },
  },
  // The parser's loader has an `eval` that none of our grammars reach.
  checks: { eval: false },
  write: false,
  output: {
    // CommonJS starts sooner, and V8 can cache it as a script. What `import()` names is read when it is first used.
    format: "cjs",
    dynamicImportInCjs: false,
    chunkFileNames: "[name].js",
    // Names and lines stay, for stack traces.
    minify: "dce-only",
    comments: false,
    // One other character makes V8 keep the whole source at twice the size.
    charset: "ascii",
  },
});

rmSync(outdir, { recursive: true, force: true });
mkdirSync(join(outdir, "grammars"), { recursive: true });
mkdirSync(join(outdir, "chunks"));
const hash = chunks.reduce((sum, { code }) => sum.update(code), createHash("sha256")).digest("hex");
for (const { fileName, code } of chunks)
  writeFileSync(join(outdir, "chunks", fileName), code.replaceAll(UNHASHED, hash.slice(0, 16)));
writeFileSync(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
copyFileSync("scripts/launch.cjs", join(outdir, "slipway.js"));
chmodSync(join(outdir, "slipway.js"), 0o755);
for (const name of WASM) {
  copyFileSync(`node_modules/${name}.wasm`, join(outdir, "grammars", `${basename(name)}.wasm`));
  copyFileSync(`node_modules/${dirname(name)}/LICENSE`, join(outdir, "grammars", `${dirname(name)}.LICENSE`));
}
warmUp(join(outdir, "slipway.js"));
