import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { stringify } from "yaml";
import { mirrorOf } from "../../src/service/world.ts";
import { BIN } from "../helpers/cli.ts";
import { createProject } from "../helpers/project.ts";
import { tempDir } from "../helpers/repo.ts";

const FEW = 30;
const MANY = 300;

/**
 * Times `slipway unreleased` in a bot's folder against one `prepare` for each repository. The mirrors exist, and are
 * fetched again from disk in every run. With `--clones DIR`, the repositories are the first 30 clones there.
 */
export default async function (args: string[]) {
  const options = { clones: { type: "string" }, runs: { type: "string", default: "3" } };
  const { clones, runs } = parseArgs({ args, options }).values;
  const sources = clones
    ? readdirSync(clones)
        .slice(0, FEW)
        .map((name) => resolve(clones, name))
    : Array.from({ length: FEW }, () => createProject().dir);
  if (sources.length < FEW) throw new Error(`${clones} has only ${sources.length} clones.`);
  const [few, many] = [FEW, MANY].map((size) => botFor(sources, size));
  const prepareEach = (...more) => {
    for (const mirror of few.mirrors)
      run(few.dir, ["prepare", "--repo", mirror, "--no-model", "--no-tests", "--json", ...more]);
  };
  const overview = ({ dir, mirrors }) => {
    const read = JSON.parse(run(dir, ["unreleased", "--json"])).filter(({ problem }) => !problem);
    if (read.length !== mirrors.length) throw new Error(`Only ${read.length} of ${mirrors.length} were read.`);
  };
  const contestants = [() => overview(few), () => overview(many), () => prepareEach(), () => prepareEach("--no-api")];
  // They take turns, so that a busy moment falls on all.
  const rounds = Array.from({ length: Number(runs) }, () => contestants.map(seconds));
  const [small, large, whole, bare] = contestants.map(
    (_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[rounds.length >> 1],
  );
  const against = (name, time, ratio) => console.log(`${name}: ${time.toFixed(1)} s, a ratio of ${ratio.toFixed(2)}.`);
  console.log(`unreleased over ${FEW}: ${small.toFixed(1)} s.`);
  against(`${FEW} times prepare`, whole, small / whole);
  against(`${FEW} times prepare --no-api`, bare, small / bare);
  against(`unreleased over ${MANY}`, large, large / small);
}

function run(cwd, args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`slipway ${args.join(" ")} exited with ${status}: ${stderr}`);
  return stdout;
}

function seconds(task) {
  const started = performance.now();
  task();
  return (performance.now() - started) / 1000;
}

/** Beyond the sources, the same ones come again under other names, each with a mirror of its own. */
function botFor(sources, size) {
  const dir = tempDir();
  const repos = Array.from({ length: size }, (_, n) => ({ repo: `acme/r${n}`, url: sources[n % sources.length] }));
  writeFileSync(join(dir, "slipway.config.yml"), stringify({ repos }));
  const mirrors = repos.map(({ repo, url }) => {
    const mirror = mirrorOf(join(dir, ".slipway"), repo);
    execFileSync("git", ["clone", "-q", "--bare", "--shared", "--template=", url, mirror]);
    return mirror;
  });
  return { dir, mirrors };
}
