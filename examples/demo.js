// Releases a sample repository to a remote on disk. Its tests really run, and every line comes from Slipway's --json.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildDemoRepo } from "./demo-repo.js";

const SLIPWAY = fileURLToPath(new URL("../dist/slipway.js", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "slipway-demo-"));
const repo = join(scratch, "widgets");

function slipway(...args) {
  console.log(`$ slipway ${args.join(" ")}`);
  // With none of the user's credentials or git settings.
  const options = { cwd: repo, env: { PATH: process.env.PATH, HOME: scratch }, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(process.execPath, [SLIPWAY, ...args, "--json"], options);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

function show(label, lines) {
  for (const [index, line] of lines.entries()) console.log(`  ${(index === 0 ? label : "").padEnd(12)}${line}`);
}

try {
  const mend = buildDemoRepo(repo);
  const { changes, changelog, files, api, tests, tag, verdict } = slipway("prepare");
  const named = (id) => `${id}, "${changes.find((change) => change.id === id).title}"`;
  const removed = files.filter(({ diff }) => diff.includes("+++ /dev/null"));
  show(
    "Fragment",
    removed.map(({ path }) => `${path} goes into ${changelog.path}`),
  );
  show(
    "Learned",
    files.flatMap(({ path, why }) => (why ? `${path} holds the version, ${why}` : [])),
  );
  show(
    "API break",
    api.removed.map(({ name, change }) => `${name} is removed by ${named(change)}`),
  );
  show(
    "Tests",
    tests.failures.flatMap(({ name, finding }) => [`"${name}" fails.`, ...finding.split(/(?<=\.) /)]),
  );
  show("Verdict", [`${tag} is ${verdict}`]);

  mend();
  console.log("\nBoth #13 and #14 are reverted.\n");
  const mended = slipway("prepare", "--publish", "--yes");
  show("Tests", [mended.tests.headline]);
  show("Changelog", mended.changelog.section.split("\n").filter(Boolean));
  show("Commit", [mended.files.map(({ path }) => path).join(", ")]);
  show("Verdict", [`${mended.tag} is ${mended.publication.state}`]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
