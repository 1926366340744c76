import type { Upkeep } from "../../../agents/plan.ts";
import { parseTag } from "../../history/tags.ts";
import type { ReleaseQuery, Route } from "../../record/inputs.ts";
import { nearestRepo } from "../../settings/nearest.ts";
import { namesToDismiss } from "./names.ts";
import { parseUpkeep } from "./parse-upkeep.ts";

/** A request that code understands without a model. */
export type Command =
  | Upkeep
  | ({ kind: "prepare"; repo?: string } & ReleaseQuery)
  | { kind: "help" | "status" | "cancel" | "retry" | "refresh" }
  | { kind: "approve"; revision?: number; route?: Route; override?: string; despiteFreeze?: string }
  | { kind: "revise"; version?: string; drop?: string[]; add?: string[]; dismiss?: string[]; undo?: boolean }
  | { kind: "review"; repo?: string; pr?: number }
  | { kind: "remember"; repo?: string; rule: string; until?: string }
  | { kind: "memory"; repo?: string }
  | { kind: "forget"; repo?: string; id: number }
  | { kind: "ask"; repo?: string; about: "overview" | "unreleased" | "tests" | "change" | "shipped"; change?: string };

const VERSION = /^(?:(?:\S+[@/-])?v?\d+(?:\.\w+)*(?:[-+][\w.+-]+)?|major|minor|patch|alpha|beta|rc|prerelease)$/i;
const LONGEST_TAG = 255;
const LONGEST_SENTENCE = 1000;
const BUMP = /^(?:major|minor|patch|alpha|beta|rc|prerelease)$/i;
const CHANGE = /#\d+|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b/g;
const APPROVAL = /^approve +(?:revision +|r)?(\d{1,6})(?: +(merge-back|pull-request))?(?:[.,:;]?(?: +(?! )(.*))?)$/i;
const PREPARE = /^(?:(?:prepare|release|ship|cut)(?: |$)|准备(?:发布|发版|发)?|发布|发版)(.*)$/i;
const REVIEW =
  /^(?:review|审查|评审) ?(?:(?:pr|pull request) )?(?:(?<before>[\w./-]+?)(?: #?|#)|#)?(?<pr>\d{1,9})(?: (?:in|of|for) (?<after>[\w./-]+))?$/i;
const UNRELEASED = /^(?:(?:what(?:['’]?s| is) )?unreleased|未发布)(?: (?:(?:in|for|of) )?([\w./-]+))?\??$/i;
const PULL_PAGE = /(?:https?:\/\/)?[\w.:-]+\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)\S*$/;
const FILLER = /^(?:a|an|the|new|next|release|version|branch|please|版本|分支)$/i;
const PREPOSITIONS: Record<string, "to" | "from" | "path" | "repo"> = {
  from: "to",
  on: "to",
  since: "from",
  package: "path",
  in: "path",
  for: "repo",
  of: "repo",
  "--to": "to",
  "--from": "from",
  "--path": "path",
};
const WORDS: Record<string, "help" | "status" | "cancel" | "retry" | "refresh"> = {
  "": "help",
  help: "help",
  帮助: "help",
  status: "status",
  状态: "status",
  cancel: "cancel",
  stop: "cancel",
  取消: "cancel",
  retry: "retry",
  重试: "retry",
  refresh: "refresh",
  刷新: "refresh",
};

/** Reads a plain command, or gives null: one word that it cannot place leaves the request to the main agent. */
export function parseCommand(text: string, repos: string[] = []): Command | null {
  const verbatim = parseMemory(text.trim()) ?? parseUpkeep(text);
  if (verbatim) return verbatim;
  const plain = text
    .normalize("NFKC")
    .replace(/[`*]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^[ ,:]*(?:please |请)?|(?<![ .!。])[ .!。]+$/gi, "");
  if (Object.hasOwn(WORDS, plain.toLowerCase())) return { kind: WORDS[plain.toLowerCase()] ?? "help" };
  if (/^(?:approve\b|批准)/i.test(plain)) return parseApproval(text.trim());

  if (/^(?:undo|撤销)$/i.test(plain)) return { kind: "revise", undo: true };
  // From the text as it was typed, since backticks and stars matter in a name.
  const dismiss = /^dismiss /i.test(plain) && namesToDismiss(text.normalize("NFKC"));
  if (dismiss) return { kind: "revise", dismiss };
  if (/^(?:review|审查|评审)/i.test(plain)) return parseReview(plain, repos);
  const unreleased = UNRELEASED.exec(plain);
  if (unreleased && (!unreleased[1] || isLikeRepo(unreleased[1], repos)))
    return { kind: "ask", about: /^what/i.test(plain) ? "unreleased" : "overview", repo: unreleased[1] };

  const version = plain.match(/^(?:make it|改成|改为) ?(?:an? )?(\S+)$/i)?.[1];
  if (version && isVersion(version)) return { kind: "revise", version };
  const drop = changesIn(plain.match(/^(?:drop|leave out|去掉)(.*)$/i)?.[1]);
  if (drop) return { kind: "revise", drop };
  const add = changesIn(plain.match(/^(?:add|加上)(.*)$/i)?.[1]);
  if (add) return { kind: "revise", add };

  const rest = plain.match(PREPARE)?.[1];
  return rest === undefined ? null : parsePrepare(rest.split(/,? (?:and )?/), repos);
}

const isVersion = (word: string): boolean => word.length <= LONGEST_TAG && VERSION.test(word);

/** A list of changes and nothing else. */
const changesIn = (text = ""): string[] | null =>
  /^(?:[ ,、和]|and)*$/.test(text.replace(CHANGE, "")) ? text.match(CHANGE) : null;

function parsePrepare(words: string[], repos: string[]): Command | null {
  const found: Partial<Record<"repo" | "from" | "to" | "path", string>> = {};
  let expected: keyof typeof found | undefined;
  const versions: string[] = [];
  for (const word of words.filter(Boolean)) {
    if (!expected && isVersion(word) && !findRepo(word, repos)) {
      versions.push(word);
      continue;
    }
    // "from release" names a branch, though "release" is otherwise filler.
    if (FILLER.test(word) && !(expected && /^(?:release|next)$/.test(word))) continue;
    if (!expected && Object.hasOwn(PREPOSITIONS, word.toLowerCase())) {
      expected = PREPOSITIONS[word.toLowerCase()];
      continue;
    }
    const repo = !expected || expected === "repo" || expected === "path" ? findRepo(word, repos) : undefined;
    const slot = repo ? "repo" : expected;
    if (!slot || found[slot] || (slot === "repo" && !repo)) return null;
    found[slot] = repo ?? word;
    expected = undefined;
  }
  const [version, ...others] = versions.map((word) => (BUMP.test(word) ? word.toLowerCase() : word));
  if (expected) return null;
  if (others.length === 0) return { kind: "prepare", ...found, ...(version && { version }) };
  // Several must be tags of different packages: "1.2 1.3" is a slip, or a sentence.
  const prefixes = new Set(versions.map((word) => parseTag(word)?.prefix));
  return prefixes.size === versions.length && !prefixes.has(undefined)
    ? { kind: "prepare", ...found, tags: versions }
    : null;
}

function parseReview(text: string, repos: string[]): Command | null {
  if (/^review(?: this)?$/i.test(text)) return { kind: "review" };
  if (text.length > LONGEST_SENTENCE) return null;
  const { pr, before, after } = REVIEW.exec(text.replace(PULL_PAGE, "$1#$2"))?.groups ?? {};
  const repo = before ?? after;
  // One that is not this channel's is passed on, to be refused by name. Any other word is part of a sentence.
  if (!pr || (repo && !repo.includes("/") && !findRepo(repo, repos))) return null;
  return { kind: "review", pr: Number(pr), ...(repo && { repo }) };
}

function parseApproval(text: string): Command {
  const [, revision, named, reason] = APPROVAL.exec(text) ?? [];
  const route = (["merge-back", "pull-request"] as const).find((name) => name === named?.toLowerCase());
  const despiteFreeze = /^despite (?:the )?freeze[:,]? +(\S.*)/i.exec(reason?.trim() ?? "")?.[1];
  return revision
    ? { kind: "approve", revision: Number(revision), route, override: despiteFreeze ?? reason?.trim(), despiteFreeze }
    : { kind: "approve" };
}

function parseMemory(text: string): Command | null {
  const [, repo, until, rule] =
    text.match(/^(?:remember|记住)(?: for ([\w./-]+))?(?: until (\d{4}-\d\d-\d\d))?\s*[:：]\s*(.+)$/is) ?? [];
  if (rule) return { kind: "remember", repo, rule, until };
  const [, verb, id, named] = text.match(/^(memory|forget #?(\d+))(?: (?:for )?([\w./-]+?))?\.?$/i) ?? [];
  if (!verb) return null;
  return id ? { kind: "forget", repo: named, id: Number(id) } : { kind: "memory", repo: named };
}

/** A repository by its full name, or by its short one if only one has it. */
export function findRepo(name: string, repos: string[]): string | undefined {
  const matches = repos.filter((repo) =>
    [repo, repo.split("/").pop()].some((n) => n?.toLowerCase() === name.toLowerCase()),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

/** One that is mistyped, or is not this channel's, is passed on to be refused by name. */
const isLikeRepo = (word: string, repos: string[]): boolean => word.includes("/") || !!nearestRepo(word, repos);

/** The likeliest reading of a common sentence, for when there is no model to ask. None of these changes a release. */
export function guessCommand(message: string, repos: string[]): Command | null {
  const text = message.slice(0, LONGEST_SENTENCE);
  const change = text.match(CHANGE)?.[0];
  const words = text.match(/[\w./-]*\w/g) ?? [];
  const known = words.map((word) => findRepo(word, repos)).find(Boolean);
  // One that is not this channel's is passed on, to be refused by name and not answered for another.
  const placed = [...text.matchAll(/\b(?:prepare|release|ship|cut|in|for|of) (?=([\w./-]*\w))/gi)];
  const repo = known ?? placed.map(([, word = ""]) => word).find((word) => !isVersion(word) && isLikeRepo(word, repos));
  if (change && /which|what|when|哪/i.test(text) && /release|version|ship|版本/i.test(text)) {
    return { kind: "ask", about: "shipped", change, repo };
  }
  if (change && /why|为什么/i.test(text)) return { kind: "ask", about: "change", change };
  if (/(?:why|which|what).*\b(?:fail|tests?\b)|测试.*失败/i.test(text)) return { kind: "ask", about: "tests" };
  if (/unreleased|what would.*release|未发布/i.test(text)) return { kind: "ask", about: "unreleased", repo };
  const wish = text.match(/^(?:(?:can|could|shall) (?:we|you)|let['’]s) (.+?)\??$/i)?.[1];
  const command = parseCommand(
    wish?.replace(/what(?:['’]s| is) /i, "") ?? text,
    repo && !known ? [...repos, repo] : repos,
  );
  return (command?.kind === "prepare" || command?.kind === "review") && text === message ? command : null;
}
