import { posix } from "node:path";
import { z } from "zod";
import { type RepoSettings, TOPICS } from "./types.ts";
import { flag, group, listOf, parseYaml, text } from "./yaml.ts";

const DURATION_PART = /(?<!\d)(\d+(?:\.\d+)?) *(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)(?![a-z]) */g;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };
// A timer set for more than 24 days fires at once.
const LONGEST_MS = 24 * 24 * 3_600_000;

/** NaN for a bare number, which is seconds to some people and minutes to others. */
function milliseconds(duration: string): number {
  if (duration.replace(DURATION_PART, "") !== "" && duration !== "0") return Number.NaN;
  const parts = [...duration.matchAll(DURATION_PART)];
  const unitMs = (unit = ""): number => (unit === "ms" ? 1 : (UNIT_MS[unit.charAt(0)] ?? Number.NaN));
  return Math.round(parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitMs(unit), 0));
}

const duration = text
  .toLowerCase()
  .transform(milliseconds)
  .refine((ms) => ms <= LONGEST_MS, "must be a duration with its unit, such as 90s, 20m or 1h30m, of 24 days at most");

const path = text
  .transform((typed) => posix.normalize(typed.replaceAll("\\", "/")))
  .refine(
    (typed) => !/^(\/|~\/|[a-z]:)|(^|[/{,])(\.\.|\.git)([/,}]|$)/i.test(typed),
    "must be a path inside the repository, from its root",
  );

const form = text.refine(
  (typed) => !/\$(?!VERSION|TAG)[A-Za-z{]/.test(typed),
  "can use only the variables $VERSION and $TAG",
);

/** As prefixes have them. */
const SHORT: Record<string, string> = {
  ci: "CI",
  docs: "documentation",
  deps: "dependencies",
  test: "tests",
  refactor: "refactoring",
  chores: "chore",
};

const topic = text
  .toLowerCase()
  .transform((typed) => SHORT[typed] ?? typed)
  .pipe(z.enum(TOPICS, { error: `must be one of ${TOPICS.join(", ")}` }));

const settings = group({
  tests: group({
    setup: text.optional(),
    command: text.optional(),
    reports: listOf(path).optional(),
    timeout: duration.refine((ms) => ms !== 0, "must be more than 0").optional(),
    diagnosis: duration.optional(),
  }).prefault({}),
  checks: group({ tests: listOf(text).optional(), ignore: listOf(text).optional() }).optional(),
  changelog: text
    .transform((typed) => (/^(false|no|off|none)$/i.test(typed) ? false : typed))
    .pipe(z.union([z.literal(false), path], { error: "must be false, or a path inside the repository, from its root" }))
    .optional(),
  addMissingEntries: flag.optional(),
  api: flag.optional(),
  changes: group({ include: listOf(topic).optional(), exclude: listOf(topic).optional() })
    .refine(
      ({ include, exclude }) => !include?.some((each) => exclude?.includes(each)),
      "cannot both include and exclude a kind",
    )
    .optional(),
  prereleases: z
    .record(text, text.regex(/^[a-z]+$/, "must be a word in small letters, such as beta"), {
      error: 'must hold a word for each branch, such as "next: beta"',
    })
    .optional(),
  version: group({ command: text.optional(), files: listOf(path).optional(), learn: flag.optional() }).prefault({}),
  release: group({ commit: form.optional(), tagMessage: form.optional() }).prefault({}),
});

export function parseRepoSettings(file: string, bytes: Uint8Array): RepoSettings {
  const { tests, ...rest } = parseYaml(file, bytes, settings);
  const { timeout, diagnosis, ...commands } = tests;
  return { ...rest, tests: { ...commands, timeoutMs: timeout, diagnosisMs: diagnosis } };
}
