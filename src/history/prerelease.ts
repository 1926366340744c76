import { ReleaseError } from "../base/errors.ts";
import type { Scheme } from "./tags.ts";
import { compareNumbers, compareVersions, isStable, parseVersion, type Version } from "./version.ts";

/** The words that ask for a prerelease. `prerelease` goes on with the last one's word, or else begins a beta. */
export const STAGES = ["alpha", "beta", "rc", "prerelease"];

const SHORT: Record<string, string> = { alpha: "a", beta: "b" };

export const stageIn = (typed = ""): string | undefined => STAGES.find((stage) => stage === typed.trim().toLowerCase());

const stageOf = ({ prerelease: [word] }: Version): string =>
  Object.keys(SHORT).find((stage) => SHORT[stage] === word) ?? String(word);

export const stableOf = ({ text, numbers }: Version): Version => ({
  text: /^[\d.]*\d/.exec(text)?.[0] ?? text,
  numbers,
  prerelease: [],
});

/** The next prerelease of `target`, spelled and numbered as the project's earlier ones are. */
export function nextPrerelease(target: Version, asked: string, { tags }: Scheme, previous?: Version): Version {
  const last = previous && !isStable(previous) && compareNumbers(previous, target) === 0 ? previous : null;
  const stage = asked === "prerelease" ? (last ? stageOf(last) : "beta") : asked;
  const earlier = tags
    .map(({ version }) => version)
    .filter(({ prerelease: [word, number] }) => typeof word === "string" && typeof number === "number");
  const model =
    earlier.find((version) => stageOf(version) === stage) ??
    earlier.find((version) => STAGES.includes(stageOf(version)));
  const numbersAt = (version: Version, word: string): number[] =>
    earlier
      .filter((each) => compareNumbers(each, version) === 0 && stageOf(each) === word)
      .map(({ prerelease }) => Number(prerelease[1]));
  const taken = numbersAt(target, stage);
  const first = model && numbersAt(model, stageOf(model)).includes(0) ? 0 : 1;
  const next = spell(target, stage, taken.length > 0 ? Math.max(...taken) + 1 : first, model);
  if (!last || compareVersions(next, last) > 0) return next;
  throw new ReleaseError("version_backwards", {
    problem: `${next.text} would be lower than ${last.text}, which this branch already contains.`,
    fix: `Ask for ${stageOf(last)}, or for a higher version by its number.`,
  });
}

/** As `-rc.1`, `-RC1` or Python's `b1`. */
function spell({ text }: Version, stage: string, number: number, model?: Version): Version {
  const [, before = "-", word = "beta", after = "."] = /\d([-._]?)([a-z]+)([-.]?)\d/i.exec(model?.text ?? "") ?? [];
  const isShort = word.length === 1 || (before === "" && word === "rc");
  const spelled = (isShort && SHORT[stage]) || stage;
  const own = `${text}${before}${word === word.toUpperCase() ? spelled.toUpperCase() : spelled}${after}${number}`;
  const plain = `${text}-${stage}.${number}`;
  const version = parseVersion(own) ?? parseVersion(plain);
  if (version) return version;
  throw new ReleaseError("bad_version", {
    problem: `${plain} is not a version.`,
    fix: "Give the branch a word such as beta, under `prereleases` in .github/slipway.yml.",
  });
}
