import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { redact } from "../base/secrets.ts";
import { count } from "../base/text.ts";
import { attempt, type Finding, unset } from "./doctor/finding.ts";
import { checkDatabase, checkGit, checkModel, checkSandbox } from "./doctor/machine.ts";
import { checkGitHub, checkRepositories } from "./doctor/repositories.ts";
import { type Area, readConfig, readEnvironment } from "./doctor/settings.ts";
import { checkSlack } from "./doctor/slack.ts";
import { paint, printable } from "./terminal.ts";

const MARKS = { well: ["green", "✓"], unset: ["dim", "–"], problem: ["red", "✗"] } as const;

/** Checks all that `serve` would use, and only reads. */
export async function doctorCommand(): Promise<void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "slipway-doctor-")));
  const sections = await examine(scratch).finally(() => rmSync(scratch, { recursive: true, force: true }));
  const problems = sections.flatMap(([, findings]) => findings).filter(({ status }) => status === "problem").length;
  const report = sections.map(([name, findings]) => [paint(process.stdout, "bold", name), ...findings.map(line)]);
  const verdict = problems > 0 ? `${count(problems, "problem")} to mend.` : "No problem found.";
  process.stdout.write(`${[...report.map((lines) => lines.join("\n")), verdict].join("\n\n")}\n`);
  process.exitCode = problems > 0 ? 2 : 0;
}

async function examine(scratch: string): Promise<[string, Finding[]][]> {
  const { settings, broken, findings } = readEnvironment();
  const { repos, findings: ofConfig } = readConfig();
  // With a bad address left out, a token would go to the default one.
  const check = async (area: Area, work: () => Promise<Finding[]>): Promise<[string, Finding[]]> => [
    area,
    broken.includes(area) ? [unset("Not checked until its settings are mended.")] : await attempt(work),
  ];
  const ofGit = await attempt(checkGit);
  const hasGit = ofGit.every(({ status }) => status === "well");
  const checked = await Promise.all([
    check("Slack", () => checkSlack(settings.slack, repos)),
    check("GitHub", async () => checkGitHub(settings)),
    check("Repositories", async () =>
      hasGit
        ? checkRepositories(settings, repos, scratch, broken.includes("GitHub"))
        : [unset("Not checked until git is mended.")],
    ),
    check("Model", () => checkModel(settings.model)),
    check("Sandbox", () => checkSandbox(settings)),
    check("Database", () => checkDatabase(settings)),
  ]);
  return [["Settings", [...findings, ...ofConfig]], ["Git", ofGit], ...checked];
}

function line({ status, text, fix }: Finding): string {
  const [style, mark] = MARKS[status];
  // A password in an address that could not be read was never marked as a secret.
  const safe = redact(fix ? `${text}\nFix: ${fix}` : text).replace(/(?<=:\/\/)[^\s/]+(?=@)/g, "[redacted]");
  return `  ${paint(process.stdout, style, mark)} ${printable(safe).replace(/\n+/g, "\n    ")}`;
}
