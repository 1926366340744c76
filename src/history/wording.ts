import type { Category } from "../record/categories.ts";
import type { Noise } from "./title.ts";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

/** Titles that say outright that a change is housekeeping. */
const HOUSEKEEPING: [reason: Noise, title: RegExp][] = [
  [
    "release",
    anyOf(
      /^(release|publish|prep(are|aring)?|cut|tag):? (\S+ ){0,3}[\w@/-]*\d\.\d+\S*( release| \W.*)?$|^(version|bump( to)?):? v?\d+\.\d\S*$/,
      /^release (\S+ )?v?\d+\.\d|^(?!support|require|add|fix|drop|use|allow)[\w@/-]+ v?\d+\.\d+\.\d\S*$/,
      /^[\w@/-]*\d\.\d+[\w.+-]*( release| - \S+)?$|^(update|bump|final|ready).* for (the )?(v?\d\S* |next )?release$|^(prep(are|aring)?|post)\b.*\b(release|development)\b|^(version packages|new release)/,
      /\b(bump|update|set|increment)\w* (the )?(crate |package )?version( numbers?)?( (to|for) .*)?$|^version bump|^(update|add|prepare)\w* (\S+ ){0,2}(change ?log|release notes)$|^(update|add|fix|prepare) (the |a )?change ?log( (for|with|entry|entries)\b|\.\w+$)/,
    ),
  ],
  [
    "documentation",
    anyOf(
      /\b(typos?|doc ?strings?|doc ?comments?|doc links?|copyright|license year|(broken|dead) links?)\b/,
      /^(document|clarify|reword|rephrase|explain|mention)\b|^(update|improve|fix|add|tweak|correct|expand)\w* (\S+ ){0,2}(docs?|documentation|examples?|comments?)( (about|for|on|of|in|to)\b.*)?$/,
    ),
  ],
  [
    "tests",
    /^(add|fix|update|improve|remove|rewrite|skip|move|enable|disable|run|more)\w* (\S+ ){0,3}((regression|unit) )?(tests?|test cases?|test coverage|benchmarks?)( (for|of|to|on|that)\b.*)?$|\bflaky\b/i,
  ],
  ["fixup", /^(fixup|squash|amend)! /],
  [
    "style",
    /\b(clippy|rustfmt|gofmt|golangci|ruff|flake8|mypy|rubocop|linters?|linting|golint|lints|lint (errors?|warnings?|issues?|fix\w*))\b|^(run )?(lint|fmt|format|formatting|reformat|prettier|cargo fmt)\W*$/i,
  ],
];

/** Words that a product can also be about. A change to both code and tests is not skipped for them. */
const MENTIONS: [reason: Noise, title: RegExp][] = [
  ["documentation", /\b(docs|documentation|spelling|misspell\w*|grammar|readme|jsdocs?|rustdoc|godoc|rdoc)\b/i],
  ["tests", /\b(in|for|from|to) (the |our )?(\w+ )?tests?$|\btest (output|suite|failures?|helpers?|fixes)\b/i],
  ["CI", /\b(CI|CICD|github actions?|codecov|dependabot|renovate|pre-commit)\b(?! (env|var|mode))/i],
];

const INTERNAL = anyOf(
  /^(refactor|simplif|tidy|reorgani[sz]|restructur|dedup|inline\b|extract\b|minor(?! (bug ?)?fix)|nit\b|wip\b|address\b)/,
  /^(remove|drop|delete)\w* (\S+ )?(unused|unnecessary|unneeded|needless|unreachable|dead|redundant|useless|obsolete|duplicated?|leftover|stale)\b|\b(internal|TODOs?|refactor(ing)?|clean ?up|codebase|code quality)\b/,
  /^update [\w./-]+\.\w{1,4}$/,
);

const DEPENDENCY = anyOf(
  /^(bump|upgrade|pin|unpin)\w*\b|\bpre-commit autoupdate$|^(update|refresh)\w* .*\b(lock ?file|deps|dependenc(y|ies)|requirement)\b/,
  /^update to \S+ v?\d|^update\w* (\S+ ){1,3}(to|from) (version )?`?v?\d|^update .* \d\S* (→|->) \d/,
);
const REQUIREMENT = /\b(msrv|minimum|min\.? supported|support|peer|require[sd]?)\b/i;

const CATEGORY_WORDS: [Category, RegExp][] = [
  [
    "fixed",
    /^(\w*fix|correct|repair|resolve[sd]? (#|an? |issue)|prevent|avoid|ensure|make sure|handle|guard|restore|respect|preserve|honou?r|stop|don['’]?t|do not|never|no longer|always|reject|fall ?back|fail (if|when|on)|properly|work ?around|add missing)/i,
  ],
  ["deprecated", /^(soft[- ])?deprecat|^(mark\b.*|add\w*) deprecat/i],
  ["removed", /^(remov|drop|delet)/i],
  [
    "added",
    /^(add(s|ed|ing|itional)?\b|introduc|impl(ement|s?\b)|support|allow|expos|export|provid|enabl|new\b|creat|accept|make .* (public|optional|configurable|available)\b)/i,
  ],
  [
    "fixed",
    /\b(fix(e[sd])?|bug|crash\w*|panics?|regression|leak|deadlock|race|overflow|incorrect\w*|correctly|wrong\w*|broken|should)\b/i,
  ],
  ["added", /\b(support|implementation)$|\b(add|new)\b/i],
  [
    "changed",
    /^(chang|updat|improv|us(e|ing)\b|renam|replac|switch|mov|reduc|speed|optimi|bump|upgrad|revert|migrat|rewrit|refactor|simplif)/i,
  ],
  ["fixed", /^(check|validat|return|raise|throw|skip|ignore|reset|consider)|\b(when|if|unless)\b/i],
];

/** A title from its verb on: without `parser: ` or `[cli] `. */
const sentenceOf = (title: string): string =>
  title.slice(0, 300).replace(/^(\[[^\]]*\]:? *|[^\s:]+( [^\s:]+)?: +)+(?=.)/, "");
// What stands in code quotes is a name, not a description.
const prose = (title: string): string =>
  title.replace(/`[^`]*`/g, (code) => (/^`(v?\d|clippy|ruff)/.test(code) ? code : "_"));

function firstFitting<T>(rules: [T, RegExp][], title: string): T | null {
  const whole = prose(title.slice(0, 300));
  const sentence = sentenceOf(whole);
  return rules.find((rule) => rule[1].test(sentence) || (sentence !== whole && rule[1].test(whole)))?.[0] ?? null;
}

export const housekeepingIn = (title: string): Noise | null => firstFitting(HOUSEKEEPING, title);

export const mentionedIn = (title: string): Noise | null => firstFitting(MENTIONS, title);

export const categoryIn = (title: string): Category | null => firstFitting(CATEGORY_WORDS, title);

export const soundsInternal = (title: string): boolean =>
  INTERNAL.test(prose(sentenceOf(title))) && !/\b(behaviou?r|error|leak|API)\b/i.test(title);

/** Raising the oldest supported version of something is not one: users must act on that. */
export const isDependencyUpdate = (title: string): boolean =>
  DEPENDENCY.test(sentenceOf(title)) && !REQUIREMENT.test(title);

/** Users must know what a release runs on, whatever prefix the change has. */
export const changesSupport = (title: string): boolean =>
  /^((drop|remove|end)\w* .*\bsupport\b|(require|allow) \S+ \W*v?\d)/i.test(sentenceOf(title));
