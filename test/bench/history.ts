import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { cleanUp } from "../helpers/cleanup.ts";
import "../helpers/environment.ts";
import { tempDir } from "../helpers/repo.ts";

const SLIPWAY = fileURLToPath(new URL("../../dist/slipway.js", import.meta.url));
const PEERS = ["git-cliff@2.14.2", "conventional-changelog@7.2.1", "conventional-changelog-angular@8.3.1"];
const GNU_TIME = "/usr/bin/time";

const git = (dir, args, input = "") => execFileSync("git", args, { cwd: dir, input, encoding: "utf8" }).trim();

/**
 * Times `slipway prepare` beside its peers, on `--repo DIR --from TAG --to REF` or else on generated histories of 50,
 * 1,000 and 10,000 commits. The tools take turns, so that a busy moment falls on all of them.
 * `--unreleased` drops the clone's later tags, which conventional-changelog needs: it cannot be given a range.
 * `--no-api` is passed on. `--beside PATH/slipway.js` also times another build, without that flag.
 */
export default async function (args: string[]) {
  const text = { type: "string" };
  const options = {
    repo: text,
    from: text,
    beside: text,
    to: { ...text, default: "HEAD" },
    runs: { ...text, default: "9" },
  };
  const { values } = parseArgs({
    args,
    options: { ...options, unreleased: { type: "boolean" }, "no-api": { type: "boolean" } },
  });
  const { repo, from, to, runs, unreleased, beside } = values;
  if (repo && !from) throw new Error("--repo needs --from TAG.");
  if (!existsSync(GNU_TIME)) throw new Error(`Peak memory is read with GNU time. Install it as ${GNU_TIME}.`);
  try {
    const peers = tempDir();
    execFileSync("npm", ["install", "--prefix", peers, "--ignore-scripts", "--silent", ...PEERS]);
    const race = (dir, tag) =>
      compare(dir, tag, join(peers, "node_modules"), Number(runs), values["no-api"] ? ["--no-api"] : [], beside);
    if (repo) return void race(rewind(resolve(repo), from, to, unreleased), from);
    const [, small, large] = [50, 1_000, 10_000].map((commits) => race(generate(commits), "v1.0.0"));
    console.log(`\nTen times the commits cost ${(large / small).toFixed(1)} times the time.`);
  } finally {
    await cleanUp();
  }
}

function compare(dir, from, modules, runs, flags, beside) {
  const commits = Number(git(dir, ["rev-list", "--count", `${from}..HEAD`]));
  const prepareBy = (program) => [process.execPath, program, "prepare", "--from", from, "--no-model", "--no-tests"];
  const prepare = [...prepareBy(SLIPWAY), ...flags];
  // The native binary, without the Node launcher that its npm package puts in front.
  const cliff = join(modules, `git-cliff-${process.platform}-${process.arch}/bin/git-cliff`);
  const conventional = join(modules, ".bin/conventional-changelog");
  const tools = {
    slipway: prepare,
    ...(beside && { "the other build": prepareBy(resolve(beside)) }),
    "git-cliff": [cliff, "--offline", "-c", "keepachangelog", `${from}..HEAD`],
    "conventional-changelog": [process.execPath, conventional, "-p", "angular", "-u", "--stdout"],
  };
  if (git(dir, ["tag", "--points-at", "HEAD"])) delete tools["conventional-changelog"];
  const { changes, packages } = JSON.parse(measure(dir, [...prepare, "--json"]).output);
  const covered = changes.flatMap((change) => change.commits).length;
  // In a workspace, a commit outside every package is in no release.
  const folders = packages.map(({ path }) => path);
  const due = folders.includes("")
    ? commits
    : Number(git(dir, ["rev-list", "--count", `${from}..HEAD`, "--", ...folders]));
  if (covered !== due) throw new Error(`Slipway accounted for ${covered} of ${due} commits.`);

  for (const [name, command] of Object.entries(tools)) {
    // This round warms the disk cache. A peer that cannot read the history is left out of the rest.
    try {
      measure(dir, command);
    } catch (error) {
      if (name === "slipway") throw error;
      console.log(`${name} is left out. ${error.message}`);
      delete tools[name];
    }
  }
  const rounds = Array.from({ length: runs }, () => Object.values(tools).map((tool) => measure(dir, tool)));
  const median = (tool, key) => rounds.map((round) => round[tool][key]).sort((a, b) => a - b)[runs >> 1];
  const rows = Object.keys(tools).map((name, tool) => [
    name,
    {
      "wall ms": Math.round(median(tool, "wall")),
      "CPU ms": Math.round(median(tool, "cpu")),
      "peak MB": Math.round(median(tool, "megabytes")),
      characters: rounds[0][tool].output.length,
      "Slipway's share of wall": Number((median(0, "wall") / median(tool, "wall")).toFixed(2)),
    },
  ]);
  console.log(`\n${commits} commits, medians of ${runs} runs. Peak memory is that of the largest process.`);
  console.table(Object.fromEntries(rows));
  return median(0, "wall");
}

function measure(dir, command) {
  const report = join(dir, ".git/time");
  const started = performance.now();
  const run = spawnSync(GNU_TIME, ["-o", report, "-f", "%M %U %S", ...command], {
    cwd: dir,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const wall = performance.now() - started;
  if (run.status !== 0)
    throw new Error(`It exited with ${run.status}: ${/.*Error.*/.exec(run.stderr)?.[0] ?? run.stderr.slice(-500)}`);
  const [kilobytes, user, system] = readFileSync(report, "utf8").split(" ").map(Number);
  return { wall, cpu: (user + system) * 1000, megabytes: kilobytes / 1024, output: run.stdout };
}

/** A clone that ends at `to`. Without its later tags it stands as it did before the release. */
function rewind(repo, from, to, dropTags) {
  const dir = tempDir();
  const commit = git(repo, ["rev-parse", "--verify", "--end-of-options", `${to}^{commit}`]);
  git(dir, ["clone", "-q", "--shared", "--no-checkout", repo, "."]);
  git(dir, ["update-ref", "--no-deref", "HEAD", commit]);
  const later =
    dropTags && git(dir, ["for-each-ref", "--format=delete %(refname)", `--no-merged=${from}`, "refs/tags"]);
  if (later) git(dir, ["update-ref", "--stdin"], `${later}\n`);
  return dir;
}

/** 200 released commits and then `commits` more: squashes, direct commits, and a merged branch in every ten. */
function generate(commits) {
  const dir = tempDir();
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const titles = ["feat(cli): add option", "fix: handle case", "Improve module", "docs: explain part", "Bump library"];
  const stream = Array.from({ length: 200 + commits }, (_, n) => {
    const merges = n % 10 === 9;
    const title = `${titles[n % titles.length]} ${n}`;
    const message = merges
      ? `Merge pull request #${n} from someone/topic\n\n${title}`
      : `${title}${n % 10 < 7 ? ` (#${n + 1})` : ""}\n\nA sentence or two about the reason for this change.`;
    const changed = merges ? n - 1 : n;
    return [
      `commit refs/heads/main\nmark :${n + 1}\n`,
      `committer Test Author ${n % 40} <author${n % 40}@example.com> ${1.7e9 + n * 600} +0000\n${data(message)}`,
      merges ? `from :${n - 1}\nmerge :${n}\n` : "",
      `M 644 inline src/part-${changed % 20}/file-${changed % 300}.js\n${data(`export const value = ${changed};`)}`,
      n === 0 ? `M 644 inline package.json\n${data('{ "name": "example", "version": "1.0.0" }')}` : "",
    ].join("");
  });
  git(dir, ["init", "-q", "-b", "main"]);
  git(dir, ["fast-import", "--quiet"], `${stream.join("\n")}\nreset refs/tags/v1.0.0\nfrom :200\n`);
  git(dir, ["reset", "-q", "--hard"]);
  return dir;
}
