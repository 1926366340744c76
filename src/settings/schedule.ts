import { Cron } from "croner";
import { messageOf } from "../base/errors.ts";
import { group, oneOf, text } from "./yaml.ts";

function faultIn(cron: string): string | null {
  try {
    // Croner takes a line with a colon for a date.
    if (cron.includes(":")) return "it holds a colon";
    return new Cron(cron).nextRun() ? null : "that time never comes";
  } catch (error) {
    return messageOf(error)
      .replace(/^CronPattern: /, "")
      .replace(/\.$/, "");
  }
}

function isTimeZone(timeZone: string): boolean {
  try {
    return !!new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    return false;
  }
}

export const schedule = group({
  cron: text.superRefine((cron, context) => {
    const fault = faultIn(cron);
    if (fault)
      context.addIssue(`cannot be "${cron}": ${fault}. Write minute, hour, day, month and weekday, as in "0 10 * * 2"`);
  }),
  timeZone: text
    .refine(isTimeZone, { error: (issue) => `must be a zone such as Europe/Berlin, not "${issue.input}"` })
    .default("UTC"),
  version: oneOf("alpha", "beta", "rc", "prerelease").optional(),
});
