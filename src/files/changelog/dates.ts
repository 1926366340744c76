const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
// No part stands more often than it must: V8 takes milliseconds to compile this pattern.
const named = (names: string[]): string =>
  `(?:${names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)}${name === "September" ? "|t" : ""})?`).join("|")})`;
const [MONTH, WEEKDAY] = [`${named(MONTHS)}\\.?`, `(?:${named(WEEKDAYS)},? +)?`];
const [YEAR, DAY] = ["(?:19|20)\\d\\d", "\\d\\d?(?:st|nd|rd|th)?"];

const FORMS = [
  `${YEAR}(?:[-/.]|年 ?)(?:\\d\\d?|${MONTH})(?:[-/.]|月 ?)\\d\\d?日?`,
  `\\d\\d?[-/.]\\d\\d?[-/.]${YEAR}`,
  `${WEEKDAY}(?:${MONTH}[ -]+${DAY}|(?:${DAY}[ -](?:of )?)?${MONTH}),?[ -]+${YEAR}`,
  `${YEAR}[ -]${MONTH}[ -]${DAY}`,
];
export const DATE = new RegExp(`(?<![a-z\\d.])(?:${FORMS.join("|")})(?!\\d)`, "i");

/** Writes the day `iso` as the first of `samples` is written. The others settle what that one leaves open. */
export function formatDateLike(samples: string[], iso: string): string {
  const [sample = iso] = samples;
  const date = new Date(iso);
  const [month, day] = [date.getUTCMonth() + 1, date.getUTCDate()];
  const shape = (text: string): string => text.replace(/\d{4}/, "Y").replace(/(\d+|[a-z]{2,})+/gi, "x");
  const alike = samples.filter((other) => shape(other) === shape(sample));
  const telling = alike.map((other) => /(?<!\d)0?\d(?!\d)/.exec(other)?.[0]).filter((number) => number !== undefined);
  const hasMonthName = new RegExp(MONTH, "i").test(sample);
  const isPadded = telling.map((number) => number.length === 2);
  const padded = hasMonthName ? isPadded[0] : isPadded.filter(Boolean).length * 2 >= isPadded.length;
  const numbers = hasMonthName ? [day] : /^\d{4}/.test(sample) ? [month, day] : dayAndMonth(alike, day, month);
  if (!numbers) return iso;
  // "May" does not show whether names are cut short.
  const short =
    alike.some((other) => /\b(jan|feb|mar|apr|aug|sept?|oct|nov|dec)\b/i.test(other)) || /\bju[nl]\b/i.test(sample);
  return sample.replace(/(\d+)(st|nd|rd|th)?|([a-z]{3,})(\.?)/gi, (_, digits, ordinal, word = "", dot) => {
    if (digits?.length === 4) return String(date.getUTCFullYear());
    if (digits) return String(numbers.shift()).padStart(padded ? 2 : 1, "0") + (ordinal ? suffixOf(day) : "");
    if (new RegExp(`^${MONTH}$`, "i").test(word)) return MONTHS[month - 1]?.slice(0, short ? 3 : undefined) + dot;
    return WEEKDAYS[date.getUTCDay()]?.slice(0, word.length === 3 ? 3 : undefined) + dot;
  });
}

/** Null when no date in the file shows which comes first: a guess could be read as another day. */
function dayAndMonth(samples: string[], day: number, month: number): number[] | null {
  for (const sample of samples) {
    const [first = 0, second = 0] = sample.split(/\D/).map(Number);
    if (first > 12 || second > 12) return first > 12 ? [day, month] : [month, day];
  }
  return samples[0]?.includes(".") ? [day, month] : null;
}

const suffixOf = (day: number): string =>
  (day >= 11 && day <= 13 ? undefined : ["th", "st", "nd", "rd"][day % 10]) ?? "th";
