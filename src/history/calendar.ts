// Versions that are dates.
import { git } from "../base/git.ts";
import { dayOf } from "../base/text.ts";
import { successor, widthOf } from "./form.ts";
import type { Scheme, Tag } from "./tags.ts";
import { compareVersions, parseVersion, type Version } from "./version.ts";

/** The numbers of the day's first version, as they are written. */
interface Today {
  date: string[];
  counter?: string;
}

const TAGS_READ = 20;
const YEARS_BACK = 10;

/** The scheme, knowing whether its first number is a year, as in `24.04` or `25.1.0`. */
export async function withShortYears(dir: string, scheme: Scheme): Promise<Scheme> {
  const year = new Date().getUTCFullYear() % 100;
  const recent = scheme.tags
    .slice(0, TAGS_READ)
    .filter(({ version }) => (version.numbers[0] ?? 0) >= year - YEARS_BACK);
  const [latest] = recent;
  if (!latest || (latest.version.numbers[0] ?? 0) > year) return scheme;
  if (
    recent.every(({ version }) => /^\d\d\.(0[1-9]|1[0-2])\b/.test(version.text)) &&
    widthOf(
      recent.map(({ version }) => version),
      1,
    ) === 2
  )
    return { ...scheme, hasShortYears: true };
  const log = await git(dir, ["log", "--no-walk", "--format=%H %cs", ...recent.map(({ commit }) => commit), "--"]);
  const days = new Map(log.split("\n").map((line) => [line.split(" ")[0], line.slice(-8).split("-").map(Number)]));
  const fitting = (place: number, tags: Tag[]): Tag[] =>
    tags.filter(({ commit, version }) => days.get(commit)?.[place] === version.numbers[place]);
  // A patch may come out after its year. One year alone may be chance, unless the months fit too.
  const inYear = fitting(0, recent);
  const years = new Set(inYear.map(({ version }) => version.numbers[0]));
  const months = new Set(fitting(1, inYear).map(({ version }) => version.numbers[1]));
  const hasShortYears = inYear.length >= 0.8 * recent.length && (years.size > 1 || months.size > 1);
  return { ...scheme, hasShortYears };
}

/** Today's version, or the one after `previous` if that is today's already. */
export function nextByCalendar(previous: Version, scheme: Scheme): Version {
  const isDated = scheme.tags[0]?.isDated || /^\d{8}/.test(previous.text);
  const { date, counter } = isDated ? datedLike(previous, scheme.tags) : todayLike(previous, scheme);
  const isPadded = !isDated && previous.numbers[3] === 0 && date.length + Number(Boolean(counter)) === 3;
  const today = parseVersion([...date, counter ?? [], isPadded ? "0" : []].flat().join("."));
  if (today && compareVersions(today, previous) > 0) return today;
  return previous.numbers.length > date.length ? successor(previous) : (parseVersion(`${previous.text}.1`) ?? previous);
}

/** Whether a number is a month, a day or a counter shows in the versions so far. */
function todayLike(previous: Version, { tags, hasShortYears }: Scheme): Today {
  const [year = 0, month = 0, day = 0] = dayOf(Date.now()).split("-").map(Number);
  const recent = tags.slice(0, 20).map(({ version }) => version);
  const isDate = (place: number, highest: number): boolean =>
    recent.every(({ numbers }) => (numbers[place] ?? 0) >= 1 && (numbers[place] ?? 0) <= highest);
  // A counter has no leading zero and leaves no gap.
  const skips = (place: number): boolean =>
    recent.some(({ text, numbers }) => {
      const before = numbers.slice(0, place + 1).with(place, (numbers[place] ?? 0) - 1);
      return (
        /^0\d/.test(text.split(".")[place] ?? "") ||
        (before[place] !== 0 && !tags.some(({ version }) => `${version.numbers}`.startsWith(`${before}`)))
      );
    });
  const daily = previous.numbers.length > 2 && isDate(2, 31) && skips(2);
  const monthly = daily || (isDate(1, 12) && (previous.numbers.length > 2 || skips(1)));
  const date = [hasShortYears ? year % 100 : year, ...(monthly ? [month] : []), ...(daily ? [day] : [])];
  const zeros = recent.some(({ text }) => /^\d+\.(\d+\.)?0\d/.test(text));
  const parts = date.map((number) => String(number).padStart(zeros ? 2 : 1, "0"));
  if (daily || (monthly && previous.numbers.length === 2)) return { date: parts };
  const first = recent.some(({ numbers }) => numbers[date.length] === 0) ? "0" : "1";
  return { date: parts, counter: first.padStart(widthOf(recent, date.length), "0") };
}

/** The same for tags that are plain dates, which may end in a counter or the time of day. */
function datedLike({ text }: Version, tags: Tag[]): Today {
  const [day = "", time = ""] = new Date().toISOString().split("T");
  const date = /^\d{8}/.test(text) ? [day.replaceAll("-", "")] : day.split("-");
  const last = text.split(".")[date.length] ?? "";
  if (last.length >= 4) return { date, counter: time.replaceAll(":", "").slice(0, last.length) };
  const isCounted = tags.slice(0, 5).every(({ version }) => version.numbers.length > date.length);
  const first = tags.some(({ version }) => version.numbers[date.length] === 0) ? "0" : "1";
  return isCounted ? { date, counter: first.padStart(last.startsWith("0") ? last.length : 1, "0") } : { date };
}
