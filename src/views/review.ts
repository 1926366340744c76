// A pull request's one comment. All that the model or the pull request wrote is escaped here.

import { bullets, escapeMarkdown as md } from "../base/markdown.ts";
import { english, type Said } from "../base/said.ts";
import { clip, count, listSome, shortSha } from "../base/text.ts";
import type { Bump } from "../history/version.ts";
import { says } from "../messages/say.ts";
import { asData } from "../model/conversation.ts";
import type { Api } from "../record/api.ts";
import type { Change, Fragment } from "../record/release.ts";
import type { Finding, Opinion } from "../record/review.ts";
import type { Check } from "../testing/types.ts";

const MOST_LISTED = 30;
const BUMPS = ["none", "patch", "minor", "major"];

interface Preview {
  number: number;
  change: Pick<Change, "title" | "category" | "breaking" | "skipped">;
  bump: Bump | null;
  failing: Check[];
  unread: string[];
}

interface Review extends Preview {
  url: string;
  head: string;
  api: Api | null;
  /** How the project keeps fragments, if it does, and those of this pull request. */
  kept: { tool: Fragment["tool"]; folder: string; types: { key: string }[]; problem?: string } | null;
  fragments: Fragment[];
  opinion: Opinion | null;
  /** Why the model has not read this head. */
  why: Said | null;
  /** Whether `/slipway` comments are obeyed. */
  commands: boolean;
}

const paragraphs = (parts: (string | false | null)[]): string => parts.filter(Boolean).join("\n\n");

export const describePreview = (preview: Preview): string =>
  paragraphs([entryOf(preview), checksOf(preview), unreadOf(preview)]);

export const describeReview = (review: Review): string =>
  paragraphs([
    entryOf(review),
    fragmentsOf(review),
    ...apiOf(review),
    findingsOf(review),
    checksOf(review),
    unreadOf(review),
    footerOf(review),
  ]);

/** Any text as one code span, in which nothing is markup or a mention. */
function code(text: string): string {
  const line = clip(asData(text).replace(/\s+/g, " ").trim(), 300);
  const mark = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return mark.length > 1 ? `${mark} ${line} ${mark}` : `\`${line || " "}\``;
}

const some = (lines: string[]): string =>
  bullets([
    ...lines.slice(0, MOST_LISTED),
    ...(lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : []),
  ]);

function entryOf({ number, change: { category, breaking, title, skipped }, bump }: Preview): string {
  if (skipped) return `This adds no changelog line and no version bump: ${md(english(skipped).replace(/\.$/, ""))}.`;
  const heading = category.charAt(0).toUpperCase() + category.slice(1);
  const entry = `${breaking ? "**Breaking:** " : ""}${md(title)} (#${number})`;
  return `This calls for a **${bump}** release, with this changelog line under **${heading}**:\n\n- ${entry}`;
}

function checksOf({ failing }: Preview): string | false {
  const names = failing.map(({ name, url }) =>
    url && /^https?:\/\/[^\s<>]+$/.test(url) ? `[${md(name)}](<${url}>)` : md(name),
  );
  return failing.length > 0 && `Failing checks (${failing.length}):\n\n${some(names)}`;
}

const unreadOf = ({ unread }: Preview): string | false =>
  unread.length > 0 && `Its ${unread.join(" and ")} could not be read, so this may be incomplete.`;

function fragmentsOf({ kept, fragments, change, bump }: Review): string | null {
  if (!kept) return null;
  const noun = kept.tool === "changesets" ? "changeset" : "news fragment";
  if (kept.problem) return `**Its ${noun} cannot be read.** ${md(kept.problem)}`;
  if (fragments.length === 0) {
    const types =
      kept.types.length > 0 ? `, of one of the types ${kept.types.map(({ key }) => code(key)).join(", ")}` : "";
    const how =
      kept.tool === "changesets" ? "Add one with `npx changeset`" : `Add one to ${code(`${kept.folder}/`)}${types}`;
    return change.skipped ? null : `**It has no ${noun}.** ${how}.`;
  }
  const has = `The release will take its words from ${listSome(
    fragments.map(({ path }) => code(path)),
    3,
  )}.`;
  const stated = Math.max(
    0,
    ...fragments.flatMap(({ bumps }) => Object.values(bumps).map((each) => BUMPS.indexOf(each))),
  );
  const differs = kept.tool === "changesets" && bump && BUMPS[stated] !== bump;
  return differs ? `${has} **That asks for ${stated ? `a ${BUMPS[stated]} release` : "no release"}.**` : has;
}

function apiOf({ api, bump }: Review): (string | false)[] {
  if (!api) return [];
  const breaks = [
    ...api.removed.map(({ name, file }) => `${code(name)} is removed (${code(file)})`),
    ...api.changed.map(({ name, file, how }) => `${code(name)} ${md(english(how))} (${code(file)})`),
  ];
  const advice = bump === "major" ? "" : ", which may call for a larger bump";
  return [
    breaks.length > 0 && `**API breaks (${breaks.length})**${advice}:\n\n${some(breaks)}`,
    api.unseen.length > 0 &&
      `Not all of the API could be compared. ${md(clip(api.unseen.slice(0, 3).map(english).join(" "), 600))}`,
  ];
}

function findingsOf({ opinion, head, url }: Review): string | null {
  if (!opinion?.findings.length) return opinion?.entry && opinion.head === head ? "No likely bug was found." : null;
  const describe = ({ path, at, line, code: quoted, problem }: Finding): string => {
    const page = `${url.replace(/\/pull\/\d+$/, "")}/blob/${opinion[at]}/${path.split("/").map(encodeURIComponent).join("/")}`;
    const place = `[${code(`${path}:${line}`)}](<${page}#L${line}>)${at === "base" ? ", removed" : ""}`;
    return `${place}: ${code(quoted)}\n  ${md(problem)}`;
  };
  const when = opinion.head === head ? "" : ` at the earlier commit ${shortSha(opinion.head)}`;
  return `**Likely bugs (${opinion.findings.length})**${when}:\n\n${bullets(opinion.findings.map(describe))}`;
}

function footerOf({ opinion, why, head, failing, commands }: Review): string {
  const again = (what: string): string | false =>
    commands && `With write access, comment \`/slipway review\` to ${what}.`;
  const commit = shortSha(head);
  const isBehind = failing.some(({ name }) => !opinion?.failing.includes(name));
  const wasBegun = opinion?.head === head && opinion.findings.length > 0;
  const search = wasBegun ? "the search for bugs was not finished" : "it was not searched for bugs";
  const sentences = why
    ? [
        `Rules wrote this for ${commit}, and ${search}: ${md(english(why))}.`,
        !says(why, "model.absent") && again("ask the model"),
      ]
    : [
        `A model read ${commit} and ran none of it. It can be wrong, and this is no approval.`,
        !!opinion?.unshown && `${count(opinion.unshown, "file")} did not fit, and may have gone unread.`,
        isBehind && again("have it read the failing checks' logs"),
      ];
  return sentences.filter(Boolean).join(" ");
}
