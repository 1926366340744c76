// The category that a title's words suggest. A wrong guess here moves an entry, and never hides one.
import type { Category } from "../../record/categories.ts";
import { Phrases, VERSION } from "./sentence.ts";

interface Rule {
  category: Category;
  /** Whether the phrase must open the title, or may stand anywhere in it. */
  where: "at" | "in";
  phrases: Phrases;
}

const opening = (category: Category, list: string): Rule => ({ category, where: "at", phrases: new Phrases(list) });
const anywhere = (category: Category, list: string): Rule => ({ category, where: "in", phrases: new Phrases(list) });

/** The first that fits decides. */
const RULES = [
  opening(
    "fixed",
    `fix, bugfix, hotfix, correct, correctly, repair, resolve NAME, resolve issue, resolve a, resolve an, prevent, avoid,
     ensure, make sure, handle, guard, restore, respect, preserve, honor, honour, stop, don't, dont, do not, never,
     no longer, always, reject, fall back, fallback, fail if, fail when, fail on, properly, work around, workaround,
     add missing`,
  ),
  opening("deprecated", "deprecate, deprecation, soft deprecate, soft-deprecate, add deprecation, add deprecated"),
  anywhere("deprecated", "as deprecated"),
  opening("removed", "remove, removal, drop, delete"),
  opening(
    "added",
    "add, additional, introduce, implement, impl, support, allow, expose, export, provide, enable, new, create, accept",
  ),
  anywhere(
    "fixed",
    `fix, bug, crash, panic, regression, leak, deadlock, race, overflow, incorrect, incorrectly, correctly, wrong,
     wrongly, broken, should`,
  ),
  anywhere("added", "add, new"),
  opening(
    "changed",
    `change, update, improve, use, rename, replace, switch, move, reduce, speed, optimize, optimise, bump, upgrade,
     revert, migrate, rewrite, refactor, simplify`,
  ),
  opening("fixed", "check, validate, return, raise, throw, skip, ignore, reset, consider"),
  anywhere("fixed", "when, if, unless"),
];

/** As in "Dark mode support" or "Make the limit configurable". */
const ENDS_A_FEATURE = new Phrases("support, implementation, public, optional, configurable, available");

const UNSAFE = new Phrases(
  `vulnerability, vulnerable, security fix, security fixes, security issue, security issues, security hole, security bug,
   security patch, security update, security updates, security flaw, security advisory, redos, prototype pollution,
   path traversal, directory traversal, sql injection, command injection, code injection, header injection,
   denial of service, denial-of-service`,
);
const ATTACKS = new Phrases("xss, ssrf");
const MENDS = new Phrases("fix, prevent");
const ENDS = new Phrases("drop, remove, end");
const DEMANDS = new Phrases("require, allow");

export function categoryIn(words: string[]): Category | null {
  const category = RULES.find(({ where, phrases }) => phrases[where](words))?.category ?? null;
  return category ?? (ENDS_A_FEATURE.at(words, words.length - 1) ? "added" : null);
}

export const isVerb = (word: string): boolean =>
  RULES.some(({ where, phrases }) => where === "at" && phrases.at([word]));

export const soundsUnsafe = (words: string[]): boolean => UNSAFE.in(words) || (ATTACKS.in(words) && MENDS.in(words));

/** Users must know what a release runs on, whatever prefix the change has. */
export const changesSupport = (words: string[]): boolean =>
  (ENDS.at(words) && words.includes("support")) ||
  (DEMANDS.at(words) && (words[2] === VERSION || /^\W*\d/.test(words[2] ?? "")));
