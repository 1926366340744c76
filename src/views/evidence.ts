import { escapeMarkdown } from "../base/markdown.ts";
import { english } from "../base/said.ts";
import { clip, listSome } from "../base/text.ts";
import type { ShownCheck, TestResult } from "../record/proposal.ts";

const MOST_NAMES = 4;

function nameAll(checks: ShownCheck[], withReasons = false): string {
  const describe = ({ name, pull, why }: ShownCheck): string =>
    `${clip(name, 60)}${pull ? ` on pull request #${pull}` : ""}${withReasons && why ? ` (${english(why)})` : ""}`;
  return listSome([...new Set(checks.map(describe))], MOST_NAMES);
}

/** What the verdict rests on, and which of CI's checks played no part in it. */
export function describeEvidence({ evidence = [], checks = [] }: TestResult): string {
  const withRole = (role: ShownCheck["role"]): ShownCheck[] => checks.filter((check) => check.role === role);
  const [tests, others, ignored] = [withRole("test"), withRole("other"), withRole("ignored")];
  const noTest = checks.length > 0 && tests.length === 0 ? ", since no check is a test" : "";
  const sources = { checks: "CI's checks", run: `tests run by Slipway${noTest}`, reports: "the reports given" };
  const sentences = [
    evidence.length > 0 && `Evidence: ${evidence.map((source) => sources[source]).join(" and ")}.`,
    tests.length > 0 && `Tests in CI: ${nameAll(tests)}.`,
    others.length > 0 && `Other checks: ${nameAll(others)}.`,
    ignored.length > 0 && `Not counted: ${nameAll(ignored, true)}.`,
  ];
  return escapeMarkdown(sentences.filter(Boolean).join(" "));
}
