import type { Failure } from "../base/errors.ts";
import { escapeMarkdown } from "../base/markdown.ts";
import { pageOf } from "../history/repository.ts";
import type { Release } from "../record/release.ts";

export const explain = ({ problem, fix }: Failure): string => escapeMarkdown(`${problem} ${fix}`);

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

export function changeLink({ webUrl }: Pick<Release, "webUrl">, id: string): string {
  return webUrl ? `[${id}](${pageOf(webUrl, id)})` : id;
}

export const escapedBullets = (lines: string[]): string => bullets(lines.map((line) => escapeMarkdown(line)));

export const stateName = (state: string): string => state.replaceAll("_", " ");
