// How towncrier writes a release where the changelog has none to copy.
import type { NewsTitle } from "../../history/news/settings.ts";
import type { Precedent } from "./precedent.ts";

const USUAL_TITLE = "{name} {version} ({project_date})";

/** Fills in a setting such as `title_format`. A name that is not known stays as it is. */
export const formatted = (format: string, values: Record<string, string>): string =>
  format.replace(/\{\{|\}\}|\{(\w+)\}/g, (found, key?: string) => (key ? (values[key] ?? found) : found.charAt(0)));

/** The release's heading, and the precedent that it sets for the headings below it. */
export function firstSection(
  precedent: Precedent,
  { format, name, underlines: [underline = "=", ...marks] }: NewsTitle,
  date: string,
): { heading: string[]; precedent: Precedent } {
  const { outline, style, version } = precedent;
  const text = formatted(format || USUAL_TITLE, { name, version, project_date: date });
  const lines = text.trim().replace(/ +/g, " ").split("\n");
  const level = /^#+(?= )/m.exec(text)?.[0].length;
  if (level) return { heading: lines, precedent: { ...precedent, level } };
  const title = lines.pop() ?? "";
  if (outline.syntax === "markdown")
    return { heading: [...lines, `# ${title}`], precedent: { ...precedent, level: 1 } };
  const gap: typeof style.gap = (above, below) =>
    above === "entry" && below === "heading" ? 2 : style.gap(above, below);
  return {
    heading: [...lines, title, underline.repeat(title.length)],
    precedent: { ...precedent, marks, style: { ...style, gap } },
  };
}
