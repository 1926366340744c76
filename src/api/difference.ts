// How two surfaces differ. One definition gives one finding, however many names it has.
import { addTo } from "../base/groups.ts";
import type { Said } from "../base/said.ts";
import { howChanged } from "./signatures.ts";
import type { PublicName, Surface } from "./types.ts";

/** A surface, by name. */
export interface Names {
  all: Map<string, PublicName>;
  open: boolean;
}

export interface Difference {
  removed: { symbol: PublicName; members: string[] }[];
  changed: { symbol: PublicName; how: Said }[];
  added: PublicName[];
  /** Gone from something that may hold more than was seen. */
  doubtful: PublicName[];
}

export const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

export function indexOf({ names, open = false }: Surface): Names {
  const all = new Map<string, PublicName>();
  for (const symbol of names) {
    const twin = all.get(symbol.name);
    // A name may be defined twice, as for two platforms.
    const signatures = twin?.signatures && symbol.signatures && [...twin.signatures, ...symbol.signatures];
    all.set(symbol.name, twin ? { ...twin, signatures, open: twin.open || symbol.open } : symbol);
  }
  return { all, open };
}

export function differenceOf(before: Names, after: Names): Difference {
  const gone = onlyIn(before, after);
  const lost = [...gone.keys()];
  const changes = new Map<PublicName, Said>();
  for (const symbol of before.all.values()) {
    const now = after.all.get(symbol.name);
    const how = now && howChanged(symbol.signatures, now.signatures);
    if (how) changes.set(now, how);
  }
  return {
    removed: bestOf(lost.filter((symbol) => !mayHold(after, before, symbol))).map((symbol) => ({
      symbol,
      members: bestOf(gone.get(symbol) ?? []).map(({ name }) => name),
    })),
    changed: bestOf([...changes.keys()]).map((symbol) => ({ symbol, how: changes.get(symbol) ?? "" })),
    added: bestOf([...onlyIn(after, before).keys()].filter((symbol) => !mayHold(before, after, symbol))),
    doubtful: bestOf(lost.filter((symbol) => mayHold(after, before, symbol))),
  };
}

/** Whether `names` could have a symbol of `home` without showing it. */
export function mayHold(names: Names, home: Names, symbol: PublicName): boolean {
  const { parent } = outermostAbsent(symbol, home, names);
  return parent === null ? names.open : !!names.all.get(parent)?.open;
}

/** The outermost names that `other` lacks, each with all that it holds. */
function onlyIn(home: Names, other: Names): Map<PublicName, PublicName[]> {
  const held = new Map<PublicName, PublicName[]>();
  for (const symbol of home.all.values()) {
    if (other.all.has(symbol.name)) continue;
    const holder = outermostAbsent(symbol, home, other);
    if (holder !== symbol) addTo(held, holder, symbol);
    else if (!held.has(symbol)) held.set(symbol, []);
  }
  return held;
}

function outermostAbsent(symbol: PublicName, home: Names, other: Names): PublicName {
  const parent = symbol.parent === null ? undefined : home.all.get(symbol.parent);
  return parent && parent !== symbol && !other.all.has(parent.name) ? outermostAbsent(parent, home, other) : symbol;
}

/** One name for each definition: where it is defined rather than inherited, and then the shortest. */
function bestOf(symbols: PublicName[]): PublicName[] {
  const ranksOf = ({ name, definition }: PublicName): number[] => {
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
    const rival = best.get(symbol.definition);
    if (!rival || isBetter(symbol, rival)) best.set(symbol.definition, symbol);
  }
  return [...best.values()];
}
