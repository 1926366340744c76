import { parse } from "yaml";
import { fieldsOf, numberOf, textOf, textsOf } from "./fields.ts";
import type { Status, Tally } from "./tally.ts";

/** An `ok` or `not ok` line, with the diagnostics after it. */
export interface Point {
  titles: string[];
  status: Status;
  subtests: { points: number; failed: boolean } | undefined;
  yaml: string;
  comments: string;
}

export function countPoint({ titles, status, subtests, yaml, comments }: Point, tally: Tally): void {
  const name = titles.join(" > ");
  const isSuite = /^type: '?suite/m.test(yaml);
  const hasSubtests = subtests !== undefined && subtests.points > 0;
  if (titles.length > 1) tally.module(titles[0]);
  // A parent repeats its subtests' result, unless it failed by itself.
  const failedItself = status === "failed" && (!subtests?.failed || /^failureType: 'hookFailed'/m.test(yaml));
  if ((isSuite || hasSubtests) && !failedItself) return;
  const detail = status === "failed" && (isSuite || tally.wantsDetail) ? diagnose(yaml, comments) : undefined;
  // Node reports a file that did not load as one test with an exit code.
  const outside = status === "failed" && (isSuite || /^exitCode: /m.test(yaml));
  if (outside) tally.problem(`${name} failed outside any test.`, detail?.message);
  if (!isSuite) tally.add({ name, titles, group: null, file: null, status, ...detail });
}

function diagnose(yaml: string, comments: string): { message: string; file: string | null; line: number | null } {
  let fields: Record<string, unknown> = {};
  try {
    fields = fieldsOf(parse(yaml, { logLevel: "error", prettyErrors: false, uniqueKeys: false, stringKeys: true }));
  } catch {
    // Many producers write something only like YAML. It is then shown as it is.
  }
  const [, file, line] = /^(.+):(\d+):\d+$/.exec(textOf(fields.location) ?? "") ?? [];
  const at = fieldsOf(fields.at);
  const said = textOf(fields.error) ?? textOf(fields.message);
  return {
    message: said && fields.stack ? textsOf([said, fields.stack]).join("\n") : yaml || comments,
    file: file ?? textOf(at.fileName) ?? textOf(at.file),
    line: line ? Number(line) : (numberOf(at.lineNumber) ?? numberOf(at.line)),
  };
}
