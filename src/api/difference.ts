// How two surfaces differ. One definition gives one finding, however many paths lead to it.
import { addTo } from "../base/groups.ts";
import type { Said } from "../base/said.ts";
import { howChanged } from "./signatures.ts";
import type { PublicName, Surface } from "./types.ts";

/** A surface, by name. */
export interface Names extends Pick<Surface, "open" | "perhaps"> {
  all: Map<string, PublicName>;
}

export interface Difference {
  removed: { symbol: PublicName; members: string[] }[];
  changed: { symbol: PublicName; how: Said }[];
  added: PublicName[];
  /** Gone from something that may hold more than was seen. */
  doubtful: PublicName[];
}

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

export function indexOf({ names, open, perhaps }: Surface): Names {
  const all = new Map<string, PublicName>();
  for (const symbol of names) {
    const twin = all.get(symbol.name);
    // A name may be defined twice, as for two platforms.
    const signatures = twin?.signatures && symbol.signatures && [...twin.signatures, ...symbol.signatures];
    all.set(symbol.name, twin ? { ...twin, signatures, open: twin.open || symbol.open } : symbol);
  }
  return { all, open, perhaps };
}

export function differenceOf(before: Names, after: Names): Difference {
  const gone = onlyIn(before, after);
  const lost = [...gone.keys()];
  const [wasThere, isThere] = [definedIn(before), definedIn(after)];
  const changes = new Map<PublicName, Said>();
  for (const symbol of before.all.values()) {
    const now = survivorOf(symbol, after);
    const how = now && !now.internal && !symbol.internal && howChanged(symbol.signatures, now.signatures);
    if (how) changes.set(now, how);
  }
  const removed = bestOf(lost.filter((symbol) => !mayHold(after, before, symbol)));
  const isRemoved = (symbol: PublicName): boolean => removed.some(({ definition }) => definition === symbol.definition);
  // A default export goes by its definition's name, which must not be called removed while it can still be imported.
  const plainly = (symbol: PublicName): PublicName =>
    after.all.has(labelOf(symbol)) ? { ...symbol, label: symbol.name } : symbol;
  return {
    removed: removed.map((symbol) => ({
      symbol: plainly(symbol),
      members: bestOf(gone.get(symbol) ?? [])
        .map(plainly)
        .map(labelOf),
    })),
    changed: bestOf([...changes.keys()]).map((symbol) => ({ symbol, how: changes.get(symbol) ?? "" })),
    added: bestOf(
      [...onlyIn(after, before).keys()].filter((symbol) => !wasThere(symbol) || !mayHold(before, after, symbol)),
    ),
    doubtful: bestOf(lost.filter((symbol) => !isThere(symbol) && mayHold(after, before, symbol) && !isRemoved(symbol))),
  };
}

/** Whether a symbol's definition has any name among these. */
function definedIn({ all }: Names): (symbol: PublicName) => boolean {
  const definitions = new Set([...all.values()].map(({ definition }) => definition));
  return ({ definition }) => definitions.has(definition);
}

/** Whether `names` could have a symbol of `home` without showing it. */
export function mayHold(names: Names, home: Names, symbol: PublicName): boolean {
  const { name, parent } = outermostAbsent(symbol, home, names);
  const holder = parent === null ? names : names.all.get(parent);
  return !!holder?.open || !!holder?.perhaps?.includes(wordsOf(name).at(-1) ?? "");
}

export const labelOf = ({ label, name }: PublicName): string => label ?? name;

/** What has become of a symbol, unless it is gone. */
export function survivorOf(symbol: PublicName, { all }: Names): PublicName | undefined {
  const now = all.get(symbol.name);
  const hasLeft = (side: "typings" | "code"): boolean => !!symbol.in?.[side] && now?.in?.[side] === false;
  return hasLeft("typings") || hasLeft("code") ? undefined : now;
}

/** The outermost names that `other` lacks, each with all that it holds. */
function onlyIn(home: Names, other: Names): Map<PublicName, PublicName[]> {
  const held = new Map<PublicName, PublicName[]>();
  for (const symbol of home.all.values()) {
    if (symbol.internal || survivorOf(symbol, other)) continue;
    const holder = outermostAbsent(symbol, home, other);
    if (holder !== symbol) addTo(held, holder, symbol);
    else if (!held.has(symbol)) held.set(symbol, []);
  }
  return held;
}

function outermostAbsent(symbol: PublicName, home: Names, other: Names): PublicName {
  const parent = symbol.parent === null ? undefined : home.all.get(symbol.parent);
  return parent && parent !== symbol && !survivorOf(parent, other) ? outermostAbsent(parent, home, other) : symbol;
}

/** One path to each definition: where it is defined rather than inherited, and then the shortest. */
function bestOf(symbols: PublicName[]): PublicName[] {
  const ranksOf = (symbol: PublicName): number[] => {
    const [name, { definition }] = [labelOf(symbol), symbol];
    const [words, own] = [wordsOf(name), wordsOf(definition.slice(definition.indexOf("#") + 1))];
    const isOwn = words.slice(-own.length).join() === own.join();
    return [Number(!isOwn), words.length, name.length];
  };
  const isBetter = (a: PublicName, b: PublicName): boolean => {
    const theirs = ranksOf(b);
    const gaps = ranksOf(a).map((rank, at) => rank - (theirs[at] ?? 0));
    return (gaps.find(Boolean) ?? 0) < 0;
  };
  const best = new Map<string, PublicName>();
  for (const symbol of symbols) {
    // An alias of another word is what its own users would look for.
    const key = `${symbol.definition} ${wordsOf(labelOf(symbol)).at(-1)}`;
    const rival = best.get(key);
    if (!rival || isBetter(symbol, rival)) best.set(key, symbol);
  }
  return [...best.values()];
}
