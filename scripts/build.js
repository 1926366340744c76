import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { buildSampleRepo } from "../examples/sample-repo.js";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const outdir = resolve(process.argv[2] ?? "dist");

// Slow to load and often not needed, so each is one file that is read when it is first used.
const APART = [
  "@anthropic-ai/sdk",
  "@changesets/assemble-release-plan",
  "@changesets/config",
  "@changesets/parse",
  "@octokit/auth-app",
  "@octokit/rest",
  "@slack/bolt",
  "@slack/web-api",
  "encoding-sniffer",
  "execa",
  "jsonc-parser",
  "kysely",
  "pino",
  "prom-client",
  "semver",
  "toml-eslint-parser",
  "web-tree-sitter",
  "yaml",
  "zod",
];
// These load files of their own at run time.
const INSTALLED = ["better-sqlite3", "pg", "bullmq"];
// Copied, so that no installed Slipway needs the packages that they come in, which would compile native parsers.
const WASM = [
  "web-tree-sitter/web-tree-sitter",
  "tree-sitter-typescript/tree-sitter-tsx",
  ...["typescript", "javascript", "python", "go", "rust"].map((name) => `tree-sitter-${name}/tree-sitter-${name}`),
];
const fileOf = (name) => `vendor/${name.replace(/^@/, "").replace("/", "-")}`;

// Its module form needs `import.meta`.
const CJS_TREE_SITTER = "./node_modules/web-tree-sitter/web-tree-sitter.cjs";

const common = {
  outdir,
  bundle: true,
  // CommonJS starts sooner, and V8 can cache it as a script.
  format: "cjs",
  platform: "node",
  target: "node20",
  supported: { "dynamic-import": false },
  // Names stay, for stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: "warning",
};
const keepApart = {
  name: "keep-apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[^.]/ }, ({ path }) =>
      APART.includes(path) ? { path: `./${fileOf(path)}.js`, external: true } : null,
    ),
};
// Changesets' settings are checked in memory. What would read them from a disk is most of that library's loading time.
const withoutDisk = {
  name: "without-disk",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(fs-extra|@manypkg\/get-packages)$/ }, ({ path, importer }) =>
      importer.includes(join("@changesets", "config")) ? { path, namespace: "unused" } : null,
    );
    onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "module.exports = {};" }));
  },
};

rmSync(outdir, { recursive: true, force: true });
await build({
  ...common,
  entryPoints: APART.map((name) => ({ in: name, out: fileOf(name) })),
  // Its main file is UMD, whose `require` calls esbuild cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js", "web-tree-sitter": CJS_TREE_SITTER },
  plugins: [withoutDisk],
});
const { outputFiles } = await build({
  ...common,
  entryPoints: { program: "src/cli/main.ts" },
  external: INSTALLED,
  plugins: [keepApart],
  define: { SLIPWAY_VERSION: JSON.stringify(version), "import.meta.dirname": "__dirname" },
  write: false,
});
const [program] = outputFiles;
const hash = createHash("sha256").update(program.contents);
for (const file of readdirSync(join(outdir, "vendor")).sort()) hash.update(readFileSync(join(outdir, "vendor", file)));
writeFileSync(
  program.path,
  `"use strict";const SLIPWAY_BUILD="${hash.digest("hex").slice(0, 16)}";${inAscii(program.text)}`,
);
writeFileSync(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
copyFileSync("scripts/launch.cjs", join(outdir, "slipway.js"));
chmodSync(join(outdir, "slipway.js"), 0o755);
mkdirSync(join(outdir, "grammars"));
for (const name of WASM) {
  copyFileSync(`node_modules/${name}.wasm`, join(outdir, "grammars", `${basename(name)}.wasm`));
  copyFileSync(`node_modules/${dirname(name)}/LICENSE`, join(outdir, "grammars", `${dirname(name)}.LICENSE`));
}
warmUp();

/** esbuild leaves patterns as they are, and one such character makes V8 keep the whole source at twice the size. */
function inAscii(source) {
  return source.replace(/(?<!\\)[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** One real run, so that the cache holds the functions that a run calls. */
function warmUp() {
  const repo = mkdtempSync(join(tmpdir(), "slipway-build-"));
  try {
    buildSampleRepo(repo);
    const args = [join(outdir, "slipway.js"), "prepare", "--no-model", "--no-tests"];
    execFileSync(process.execPath, args, {
      cwd: repo,
      env: { PATH: process.env.PATH, WRITE_CODE_CACHE: "1" },
      stdio: "pipe",
    });
  } catch (error) {
    console.warn(`Slipway will start more slowly, as its code cache could not be made: ${error.message}`);
  } finally {
    rmSync(repo, { recursive: true, force: true });
  }
}
