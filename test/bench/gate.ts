import { existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { byId } from "../../agents/writing/changes.ts";
import { readAt } from "../../src/base/tree.ts";
import { readLead } from "../helpers/release.ts";
import { cloneOf } from "./clones.ts";
import { judgeOf } from "./judge.ts";

const TARGET = 0.95;
const RELEASES = new URL("../../../shared/releases/releases.jsonl", import.meta.url);

/** The share of real maintainers' entries that the gate accepts, and of the same entries under the wrong change. */
export default async function (args: string[]) {
  const options = { clones: { type: "string" }, misses: { type: "boolean" } };
  const { clones, misses } = parseArgs({ args, options }).values;
  if (!clones || !existsSync(RELEASES)) {
    console.log("Skipped: it needs ../shared/releases, and --clones DIR with a clone of each project as owner+name.");
    return;
  }
  const total = { listed: 0, judged: 0, accepted: 0, misplaced: 0 };
  for (const line of readFileSync(RELEASES, "utf8").trim().split("\n")) {
    const { repo, package: path, changelog, from, to, commit, entries: listed } = JSON.parse(line);
    const dir = cloneOf(clones, repo);
    const release = await readLead(dir, { from, to: commit, path: path || undefined });
    const judge = judgeOf(dir, release);
    const changes = byId(release.changes);
    const problemsOf = (text, cited) => judge({ section: "changed", text, changes: cited }, changelog);

    const bullets = bulletsOf(String(await readAt(dir, "HEAD", changelog)), to);
    total.listed += listed.length;
    for (const { prs } of listed) {
      const at = bullets.findIndex((bullet) => prs.every((pr) => new RegExp(`(#|/pull/)${pr}\\b`).test(bullet)));
      const ids = prs.map((pr) => `#${pr}`).filter((id) => changes.has(id));
      if (at < 0 || ids.length === 0) {
        if (misses) console.log(`${repo} ${to} #${prs}: not judged, ${at < 0 ? "no such bullet" : "no such change"}`);
        continue;
      }
      const text = withoutReferencesOrCredits(bullets.splice(at, 1)[0]);
      const problems = await problemsOf(text, ids);
      const other = [...changes.keys()].findLast((id) => !ids.includes(id));
      total.judged += 1;
      if (problems.length === 0) total.accepted += 1;
      else if (misses) console.log(`${repo} ${to}: ${text}\n  ${problems.join("\n  ")}`);
      if ((await problemsOf(text, [other])).length > 0) total.misplaced += 1;
    }
  }
  const share = (part) => `${part} of ${total.judged} (${((100 * part) / total.judged).toFixed(1)}%)`;
  console.log(`Maintainers' entries found in the changelogs and the history: ${total.judged} of ${total.listed}`);
  console.log(`Accepted: ${share(total.accepted)}; the target is ${TARGET * 100}%`);
  console.log(`Refused when made to cite another change: ${share(total.misplaced)}`);
  if (!(total.accepted / total.judged >= TARGET)) process.exitCode = 1;
}

/** The top-level bullets from a version's heading on, each on one line. */
function bulletsOf(changelog, tag) {
  const version = tag.match(/\d.*/)[0].replaceAll(".", "\\.");
  const start = changelog.search(new RegExp(`^#+ .*(?<![\\d.])${version}(?![\\d.-])`, "m"));
  const bullets = changelog.slice(Math.max(start, 0)).match(/^ ?[-*] .*(?:\r?\n(?![-*#] |##|\s*[-*] ).+)*/gm);
  return bullets.map((bullet) => bullet.replace(/\s+/g, " ").trim().slice(2));
}

const withoutReferencesOrCredits = (bullet) =>
  bullet
    .replace(/\[[^[\]]*\]\(https:\/\/(?:redirect\.)?github\.com\/[^/]+\/[^/]+\/(?:pull|issues|commit)\/[^)]*\)/g, "#0")
    .replace(/https:\/\/github\.com\/[^/]+\/[^/]+\/(?:pull|issues)\/\d+|\[#\d+\]|[\w-]+\/[\w-]+#\d+/g, "#0")
    .replace(/\[(@[\w-]+)\]\([^)]*\)/g, "$1")
    .replace(/(?:\b(?:see|closes|fixes|by|and|PR|issue):? )*(?<![\w`])(?:#\d+|@[\w-]+(?=[\s,).]*(?:@|and @|$)))/gi, "")
    .replace(/\([\s,]*\)/g, "")
    .replace(/[\s,.]+$/, "");
