import { useTool } from "./anthropic.ts";

/** The changes that the reader was asked about, with what rules made of them. */
const changesIn = (call) =>
  [
    ...call.documents.Changes.matchAll(
      /^(\S+) \[(?:skipped: ([^\]]*?)|(\w+))(, BREAKING)?(?:, scope [^\]]*)?\] (.*)/gm,
    ),
  ].map(([, change, skip, category, breaking, title]) => ({
    change,
    skip,
    category,
    breaking: Boolean(breaking),
    title,
  }));

/** Readings that agree with the rules, but for what `otherwise` has for a change's id. */
export function goodReadings(call, otherwise = {}) {
  return changesIn(call).map(({ change, skip, category, breaking, title }) => {
    if (skip && !otherwise[change]) return { change, skip: "scripted skip" };
    const quote = title.replace(/\S*…$/, "").slice(0, 60);
    const effect = `Users will notice this: ${title.replace(/\S*…$/, "").replaceAll("`", "")}`;
    return { change, category, effect, ...(breaking && { breaking }), quotes: [quote], ...otherwise[change] };
  });
}

export const scriptedReader = (call, otherwise) =>
  useTool("submit_readings", { readings: goodReadings(call, otherwise) });

/** A review that raises `doubt` against each item that matches. */
export function doubting(call, pattern, doubt) {
  const items = call.documents.Items.split("\n").filter((line) => /^\d+\. /.test(line) && pattern.test(line));
  return useTool("submit_review", { doubts: items.map((line) => ({ item: Number.parseInt(line, 10), ...doubt })) });
}
