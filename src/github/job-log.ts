import { stripVTControlCharacters } from "node:util";
import { clip } from "../base/text.ts";

const MOST_LINES = 8;

/** The last lines that the failed step of an Actions job printed, up to its first error. */
export function causeIn(log: string): string {
  const lines = stripVTControlCharacters(log)
    .split(/\r?\n/)
    .map((line) => line.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/, "").trimEnd());
  // What follows the error is the runner cleaning up, and a step's output follows the group that shows its command.
  const end = lines.findIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  const start = lines.slice(0, end).lastIndexOf("##[endgroup]") + 1;
  return lines
    .slice(start, end)
    .filter(Boolean)
    .slice(-MOST_LINES)
    .map((line) => clip(line.replace(/^##\[error\]/, ""), 200))
    .join("\n");
}
