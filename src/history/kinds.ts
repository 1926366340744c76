// The names that people give to kinds of work: in a prefix, an emoji, a heading or a label.
import { CATEGORIES, type Category } from "../record/categories.ts";
import { TOPICS } from "../settings/types.ts";

type InternalKind = "documentation" | "tests" | "CI" | "build" | "refactoring" | "chore";

/** A category, or the reason to skip. */
export type Kind = Category | "breaking" | InternalKind;

/** The kinds of work that users need not read about. A project may choose to list the `TOPICS`. */
export const NOISES = [...TOPICS, "release", "fixup", "bot"] as const;
export type Noise = (typeof NOISES)[number];

/** From lists of words that stand for something, to what each word stands for. */
export const tableOf = <Key extends string>(lists: Partial<Record<Key, string>>): Map<string, Key> =>
  new Map(
    (Object.entries(lists) as [Key, string][]).flatMap(([key, words]) =>
      words.split(/\s+/).map((word): [string, Key] => [word, key]),
    ),
  );

/** These say outright what a change is when they open its title, as `fix:` does. */
const TYPES = tableOf<Kind>({
  added: "feat feature features add added new enh enhancement",
  fixed: "fix fixes fixed bug bugfix hotfix regression",
  changed: "perf performance changed improve improvement revert",
  deprecated: "deprecate deprecated deprecation depr",
  removed: "remove removed removal",
  security: "security sec vulnerability",
  breaking: "breaking break",
  documentation: "docs doc documentation readme typo",
  tests: "test tests tst e2e",
  CI: "ci",
  build: "build bld deps dep dependencies",
  refactoring: "refactor refactoring ref style lint clippy cleanup",
  chore: "chore chores release maint maintenance nit",
});

/** In a title these may as well name a part of the product, as in `workflow: keep the order of steps`. */
const AREAS = tableOf<Kind>({
  documentation: "example examples",
  tests: "testing bench benchmark benchmarks fuzz",
  CI: "workflow workflows actions",
  refactoring: "refactors styles",
  chore: "internal meta infra",
});

const GITMOJI = tableOf<Kind>({
  added: "✨ sparkles 🎉 tada",
  fixed: "🐛 bug 🚑 ambulance 🩹 adhesive_bandage 🐞",
  changed: "⚡ zap 💄 lipstick 🚸 children_crossing ⏪ rewind",
  deprecated: "🗑 wastebasket",
  removed: "🔥 fire",
  security: "🔒 lock",
  breaking: "💥 boom collision",
  documentation: "📝 memo 📚 books ✏ pencil2 💡 bulb",
  tests: "✅ white_check_mark 🧪 test_tube",
  CI: "👷 construction_worker 💚 green_heart",
  build: "🔧 wrench 🔨 hammer ⬆ arrow_up ⬇ arrow_down 📌 pushpin ➕ heavy_plus_sign ➖ heavy_minus_sign",
  refactoring: "♻ recycle 🎨 art 🚨 rotating_light 🚚 truck ⚰ coffin",
  chore: "🔖 bookmark 🙈 see_no_evil 🚧 construction 👥 busts_in_silhouette",
});

export const kindOfPrefix = (word: string): Kind | null => TYPES.get(word.toLowerCase()) ?? null;

export const kindOfEmoji = (emojiOrName: string): Kind | null => GITMOJI.get(emojiOrName) ?? null;

export const kindOf = (word: string): Kind | null => kindOfPrefix(word) ?? AREAS.get(word.toLowerCase()) ?? null;

export const asCategory = (kind: string | null | undefined): Category | undefined =>
  kind ? CATEGORIES.find((category) => category === kind) : undefined;

export const asNoise = (kind: Kind | null | undefined): InternalKind | null =>
  !kind || kind === "breaking" || asCategory(kind) ? null : (kind as InternalKind);

/** The kind that a changelog heading or a section of `.github/release.yml` stands for. */
export function kindOfHeading(heading: string): Kind | null {
  const kinds = (heading.replace(/\bnon-breaking/i, "").match(/[a-z]+/gi) ?? []).map(
    (word) => kindOf(word) ?? kindOf(word.replace(/s$/, "")),
  );
  return kinds.find(Boolean) ?? null;
}
