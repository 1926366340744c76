import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../base/decode.ts";
import { keyDistance, nearestKey } from "./nearest.ts";
import { atLine, type VariableProblem } from "./problems.ts";
import { statementsOf } from "./statements.ts";

/** Fills in the variables that `env` lacks from the sound lines of the folder's `.env`. No message shows a value. */
export function loadDotEnv(
  dir: string,
  env: NodeJS.ProcessEnv,
  known: string[],
): { problems: VariableProblem[]; warnings: string[] } {
  const file = join(dir, ".env");
  // Python projects often keep a virtual environment in a folder of this name.
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? true) return { problems: [], warnings: [] };
  const values = new Map<string, string>();
  const problems: VariableProblem[] = [];
  const warnings: string[] = [];
  for (const { line, source, key, value, unclosed } of statementsOf(decodeText(readFileSync(file)))) {
    const say = (text: string): string => atLine(".env", { line, text });
    if (!key) {
      const meant = known.find((name) => source.toUpperCase().includes(name) && name.includes("_"));
      const text = say(`this is not ${meant ?? "NAME"}=value. Put a value of several lines in quotes.`);
      problems.push({ text, variables: meant ? [meant] : [] });
    } else if (unclosed === "quote") {
      problems.push({ text: say(`the quotes around ${key}'s value do not match.`), variables: [key] });
    } else if (!known.includes(key) && isMistyped(key, known)) {
      const nearest = nearestKey(key, known);
      const text = say(`unknown key "${key}". The nearest known key is "${nearest}".`);
      problems.push({ text, variables: [key, nearest] });
    } else {
      if (!known.includes(key)) warnings.push(say(`${key} is not a setting of Slipway; it is passed on.`));
      values.set(key, value);
    }
  }
  for (const [key, value] of values) {
    if (value !== "") env[key] ??= value.startsWith("-----BEGIN") ? value.replaceAll("\\n", "\n") : value;
  }
  // In a faulty file, a piece of a key could pass for a name and be shown in a warning.
  return { problems, warnings: problems.length > 0 ? [] : warnings };
}

/** In a short name only swapped letters count: POST is no attempt at PORT. Nor is GITLAB_TOKEN one at GITHUB_TOKEN. */
function isMistyped(key: string, known: string[]): boolean {
  const letters = (name: string): string => [...name.toUpperCase()].sort().join("");
  const isNear = (name: string): boolean =>
    keyDistance(key, name) <= 2 && (name.length >= 8 || letters(key) === letters(name));
  return /^SLIPWAY_/i.test(key) || (!/^GIT(LAB|EA)?_/.test(key) && known.some(isNear));
}
