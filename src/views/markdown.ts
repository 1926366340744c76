import type { Failure } from "../base/errors.ts";
import { bullets, escapeMarkdown } from "../base/markdown.ts";
import type { Said, Speak } from "../base/said.ts";
import { english } from "../base/said.ts";
import { linkTo } from "../history/hosts.ts";
import { say } from "../messages/say.ts";
import type { Release } from "../record/release.ts";

export const explain = (failure: Failure, speak: Speak = english): string => speak(say("reply.failure", failure));

export function changeLink({ webUrl }: Pick<Release, "webUrl">, id: string): string {
  return linkTo(webUrl, id);
}

export const escapedBullets = (lines: Said[], speak: Speak = english): string =>
  bullets(lines.map((line) => escapeMarkdown(speak(line))));

export const stateName = (state: string): string => state.replaceAll("_", " ");
