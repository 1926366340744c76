// The line below which a tool writes each new release.
import type { Outline } from "./outline.ts";

const USUAL = /^(<!-- |\.\. )(towncrier release notes start|scriv-insert-here)\b/;

/** The number of the first line after the marker; null when the file has none. `named` may span lines. */
export function belowMarker({ lines }: Outline, named?: string | null): number | null {
  if (!named?.trim()) return lines.findIndex((line) => USUAL.test(line)) + 1 || null;
  const text = `${lines.join("\n")}\n`;
  const at = text.indexOf(named);
  return at < 0 ? null : text.slice(0, at + named.trimEnd().length).split("\n").length;
}
