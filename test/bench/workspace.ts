import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import "../helpers/environment.ts";
import { tempDir } from "../helpers/repo.ts";

const SLIPWAY = fileURLToPath(new URL("../../dist/slipway.js", import.meta.url));
const PREPARE = [SLIPWAY, "prepare", "--no-model", "--no-tests", "--no-api"];
const PEER = "@changesets/cli@2.31.1";

const git = (dir, args, input = "") => execFileSync("git", args, { cwd: dir, input, encoding: "utf8" }).trim();
const node = (dir, args) =>
  execFileSync(process.execPath, args, { cwd: dir, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

/**
 * Times `slipway prepare` on generated workspaces of 100 and 1,000 packages. With `--repo DIR --release COMMIT` it
 * instead races `changeset version` on a clone as it stood just before that release commit.
 */
export default async function (args: string[]) {
  const text = { type: "string" };
  const { repo, release, runs } = parseArgs({
    args,
    options: { repo: text, release: text, runs: { ...text, default: "5" } },
  }).values;
  if (repo && !release) throw new Error("--repo needs --release COMMIT.");
  if (repo) return race(rewind(resolve(repo), release), Number(runs));
  for (const changesets of [true, false]) {
    const dirs = [100, 1_000].map((size) => {
      const dir = generate(size, changesets);
      const { packages } = JSON.parse(node(dir, [...PREPARE, "--json"]));
      if (packages.length !== size) throw new Error(`Slipway released ${packages.length} of ${size} packages.`);
      return dir;
    });
    const [small, large] = medians(
      Number(runs),
      dirs.map((dir) => () => time(dir, PREPARE)),
    );
    const times = `100 packages take ${small} ms and 1,000 take ${large} ms, ${(large / small).toFixed(1)} times as long`;
    console.log(`${changesets ? "With" : "Without"} changesets, ${times}.`);
  }
}

function race(dir, runs) {
  const peers = tempDir();
  execFileSync("npm", ["install", "--prefix", peers, "--ignore-scripts", "--silent", PEER]);
  // A project's own changelog writer needs its dependencies, and often GitHub, so the peer uses the default one.
  const config = join(dir, ".changeset/config.json");
  const plain = {
    ...JSON.parse(readFileSync(config, "utf8")),
    changelog: "@changesets/cli/changelog",
  };
  const peer = () => {
    writeFileSync(config, JSON.stringify(plain));
    const took = time(dir, [join(peers, "node_modules/@changesets/cli/bin.js"), "version"]);
    git(dir, ["reset", "-q", "--hard"]);
    git(dir, ["clean", "-qfd"]);
    return took;
  };
  const [ours, theirs] = medians(runs, [() => time(dir, PREPARE), peer]);
  console.log(
    `slipway prepare takes ${ours} ms and changeset version ${theirs} ms: ${(ours / theirs).toFixed(2)} of its time.`,
  );
}

/** The contestants take turns, so that a busy moment falls on all. The first round only warms the disk cache. */
function medians(runs, contestants) {
  const rounds = Array.from({ length: runs + 1 }, () => contestants.map((run) => run())).slice(1);
  return contestants.map((_, index) =>
    Math.round(rounds.map((round) => round[index]).sort((a, b) => a - b)[runs >> 1]),
  );
}

function time(dir, args) {
  const started = performance.now();
  node(dir, args);
  return performance.now() - started;
}

/** A clone at the release's parent, with only the tags that this contains. */
function rewind(repo, release) {
  const dir = tempDir();
  const commit = git(repo, ["rev-parse", "--verify", "--end-of-options", `${release}^`]);
  git(dir, ["clone", "-q", "--shared", "--no-checkout", repo, "."]);
  git(dir, ["update-ref", "--no-deref", "HEAD", commit]);
  git(dir, ["reset", "-q", "--hard"]);
  const later = git(dir, ["for-each-ref", "--format=delete %(refname)", `--no-merged=${commit}`, "refs/tags"]);
  if (later) git(dir, ["update-ref", "--stdin"], `${later}\n`);
  return dir;
}

/** Each package requires an earlier one, was last released at a commit of its own, and has had a fix since. */
function generate(size, changesets) {
  const dir = tempDir();
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  let clock = 1.7e9;
  const commit = (message, files) =>
    `commit refs/heads/main\ncommitter Test Author <author@example.com> ${clock++} +0000\n${data(message)}` +
    Object.entries(files)
      .map(([path, text]) => `M 644 inline ${path}\n${data(text)}`)
      .join("");
  const each = (write) => Array.from({ length: size }, (_, n) => write(`part-${n}`, n));
  const stream = [
    commit("Begin", {
      "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"] }),
      ...(changesets && { ".changeset/config.json": "{}" }),
    }),
    ...each((name, n) => {
      const dependencies = n > 0 ? { [`part-${n >> 1}`]: "^1.0.0" } : {};
      const files = {
        [`packages/${name}/package.json`]: JSON.stringify({ name, version: "1.0.0", dependencies }, null, 2),
        [`packages/${name}/CHANGELOG.md`]: `# ${name}\n\n## 1.0.0\n\n### Major Changes\n\n- The first release.\n`,
      };
      return `${commit(`Release ${name}`, files)}\nreset refs/tags/${name}@1.0.0\nfrom refs/heads/main\n`;
    }),
    ...each((name, n) =>
      commit(`fix: mend ${name} (#${n + 1})`, {
        [`packages/${name}/index.js`]: `export const value = ${n};`,
        ...(changesets && { [`.changeset/${name}.md`]: `---\n${name}: patch\n---\n\nMend ${name}.` }),
      }),
    ),
  ];
  git(dir, ["init", "-q", "-b", "main"]);
  git(dir, ["fast-import", "--quiet"], stream.join("\n"));
  git(dir, ["reset", "-q", "--hard"]);
  return dir;
}
