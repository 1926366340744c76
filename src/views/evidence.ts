import { escapeMarkdown } from "../base/markdown.ts";
import { english, type Speak } from "../base/said.ts";
import { clip } from "../base/text.ts";
import { say } from "../messages/say.ts";
import type { ShownCheck, TestResult } from "../record/proposal.ts";

/** What the verdict rests on, as plain text. */
export function describeSources({ evidence: sources = [], checks = [] }: TestResult, speak: Speak): string {
  const noTest = checks.length > 0 && checks.every(({ role }) => role !== "test");
  return sources.length > 0 ? speak(say("evidence.sources", { sources, noTest })) : "";
}

/** That, and which of CI's checks played a part in it. */
export function describeEvidence(tests: TestResult, speak: Speak = english): string {
  const describe = ({ name, pull, why, role }: ShownCheck): string =>
    speak(
      say("evidence.check", { name: clip(name, 60), pull: pull ?? null, why: (role === "ignored" && why) || null }),
    );
  const listed = (id: "tests" | "others" | "ignored", role: ShownCheck["role"]): string => {
    const names = [...new Set(tests.checks?.filter((check) => check.role === role).map(describe))];
    return names.length > 0 ? speak(say(`evidence.${id}`, { names })) : "";
  };
  const sentences = [
    describeSources(tests, speak),
    listed("tests", "test"),
    listed("others", "other"),
    listed("ignored", "ignored"),
  ];
  return escapeMarkdown(sentences.filter(Boolean).join(" "));
}
