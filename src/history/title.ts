import { clip } from "../base/text.ts";
import type { Category } from "../record/categories.ts";
import { CATEGORIES } from "../record/categories.ts";

type InternalKind = "documentation" | "tests" | "CI" | "build" | "refactoring" | "chore";

/** What a prefix or a label says: a category, or the reason to skip. */
export type Kind = Category | "breaking" | InternalKind;

/** The kinds of work that users need not read about. */
export type Noise = InternalKind | "release" | "fixup" | "style" | "dependencies" | "tooling" | "bot";

export interface Title {
  text: string;
  kind: Kind | null;
  scope: string | null;
  breaking: boolean;
}

const WORDS: Record<Kind, string> = {
  added: "feat feature features add added new enh enhancement ✨ sparkles 🎉 tada",
  fixed: "fix fixes fixed bug bugfix hotfix regression 🐛 bug 🚑 ambulance 🩹 adhesive_bandage 🐞",
  changed: "perf performance changed improve improvement revert ⚡ zap 💄 lipstick 🚸 children_crossing ⏪ rewind",
  deprecated: "deprecate deprecated deprecation depr 🗑 wastebasket",
  removed: "remove removed removal 🔥 fire",
  security: "security sec vulnerability 🔒 lock",
  breaking: "breaking break 💥 boom",
  documentation:
    "docs doc documentation readme example examples typo 📝 memo 📚 books ✏ pencil2 💡 bulb 🌐 globe_with_meridians",
  tests: "test tests testing tst bench benchmark benchmarks e2e fuzz ✅ white_check_mark 🧪 test_tube",
  CI: "ci workflow workflows actions 👷 construction_worker 💚 green_heart",
  build:
    "build bld deps dep dependencies 🔧 wrench 🔨 hammer ⬆ arrow_up ⬇ arrow_down 📌 pushpin ➕ heavy_plus_sign ➖ heavy_minus_sign",
  refactoring: "refactor refactoring ref style lint cleanup ♻ recycle 🎨 art 🚨 rotating_light 🚚 truck ⚰ coffin",
  chore:
    "chore chores release maint maintenance internal meta infra wip nit 🔖 bookmark 🙈 see_no_evil 🚧 construction 👥 busts_in_silhouette",
};
const KINDS = new Map(
  Object.entries(WORDS).flatMap(([kind, words]) => words.split(" ").map((word) => [word, kind as Kind])),
);

export const asCategory = (kind: string | null | undefined): Category | undefined =>
  kind ? CATEGORIES.find((category) => category === kind) : undefined;

export const asNoise = (kind: Kind | null | undefined): Noise | null =>
  !kind || kind === "breaking" || asCategory(kind) ? null : (kind as InternalKind);

export const kindOf = (word: string): Kind | null => KINDS.get(word.toLowerCase()) ?? null;

/** `type: bug`, `kind/feature`, `C-bug` and `🐛 bug` are all read by their words. */
export function kindOfLabel(label: string): Kind | null {
  if (/\b(non?|not|needs?|area|good first)\b/i.test(label)) return null;
  if (/semver.?major/i.test(label)) return "breaking";
  const words = label.match(/[a-z0-9]+/gi) ?? [];
  return words.map(kindOf).find((kind) => kind === "breaking") ?? kindOf(words.at(-1) ?? "") ?? kindOf(words[0] ?? "");
}

/** The kind that a changelog heading or a section of `.github/release.yml` stands for. */
export function kindOfHeading(heading: string): Kind | null {
  const kinds = (heading.replace(/\bnon-breaking/i, "").match(/[a-z]+/gi) ?? []).map(
    (word) => kindOf(word) ?? kindOf(word.replace(/s$/, "")),
  );
  return kinds.find(Boolean) ?? null;
}

const EMOJI = /^(?::([a-z0-9_+-]+):|(\p{Extended_Pictographic})(?:\ufe0f|\u200d\p{Extended_Pictographic})*)\s*/u;
const PREFIX = /^(?:([a-z0-9]+)(?:(?<=breaking)[ -]changes?)? ?(?:\(([^()]*)\))?(!)?:(?!:)|\[([a-z]+)\]:?)\s*/i;
const MARKERS = /(?<!\s)\s*\[(?:ci[ -]skip|skip[ -]ci|no[ -]ci)\]/gi;

const LONGEST_TITLE = 2000;
const KEPT_END = 100;

/** A title that is cheap to read and fit to show. One of many pages loses its middle, since its number is at the end. */
export function boundedTitle(written: string): string {
  const title = written.length > LONGEST_TITLE ? written.replace(/\s+/g, " ") : written;
  if (title.length <= LONGEST_TITLE) return title;
  return clip(title, LONGEST_TITLE - KEPT_END) + title.slice(-KEPT_END).replace(/^[\udc00-\udfff]/, "");
}

/** Without the pull request numbers that end it. */
export function withoutNumbers(title: string): string {
  // Looking back from the end tries one place, where a search would try each.
  const [, numbers = ""] = /$(?<=((?: ?\((?:#|GH-)\d+\)\.?)*))/i.exec(title) ?? [];
  return title.slice(0, title.length - numbers.length);
}

/** Takes a gitmoji, a Conventional Commits prefix and pull request numbers off a title. Other prefixes are its words. */
export function parseTitle(written: string): Title {
  const bare = withoutNumbers(boundedTitle(written).replace(MARKERS, "")).trim();
  const emoji = EMOJI.exec(bare);
  const emojiKind = kindOf(emoji?.[1] ?? emoji?.[2] ?? "");
  const rest = emoji && (emojiKind || emoji[2]) ? bare.slice(emoji[0].length) : bare;
  const prefix = PREFIX.exec(rest);
  const prefixKind = kindOf(prefix?.[1] ?? prefix?.[4] ?? "");
  const known = prefix && (prefixKind || prefix[3]) ? prefix : null;
  const kind = prefixKind ?? emojiKind;
  return {
    text: rest.slice(known?.[0].length ?? 0) || bare || "(no message)",
    kind: kind === "breaking" ? null : kind,
    scope: known?.[2]?.trim() || null,
    breaking: Boolean(known?.[3]) || prefixKind === "breaking" || emojiKind === "breaking",
  };
}
