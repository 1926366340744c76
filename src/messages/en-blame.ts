import { english, type Said } from "../base/said.ts";
import { listSome } from "../base/text.ts";

export const BLAME = {
  "problem.unfinished": ({ command, ending, tests }: { command: string; ending: Said; tests: string[] }) =>
    `\`${command}\` ${english(ending)}. Still running: ${listSome(tests, 5)}.`,
  "problem.cut_short": ({ tests }: { tests: string[] }) => `Began and never ended: ${listSome(tests, 5)}.`,
  "finding.excused": ({ cause, earlier }: { cause: Said; earlier: Said | null }) =>
    `It cannot be judged here. ${english(cause)} ${english(earlier ?? "")}`.trim(),
  "tests.excused": ({ result, causes }: { result: Said | null; causes: Said[] }) =>
    `${english(result ?? "")} The release cannot be verified here. ${causes.map(english).join(" ")}`.trim(),

  // Why the place where tests run is at fault.
  "excuse.disk": ({ line }: { line: string | null }) =>
    `The disk is full${line ? ` (${line})` : ""}. Free some space, or point TMPDIR at a larger disk.`,
  "excuse.runtime": ({ line }: { line: string }) => `The toolchain is too old (${line}). Install a newer one.`,
  "excuse.program": ({ program }: { program: string }) =>
    `The program ${program} was not found. Install it, and in the sandbox let it in with sandbox.paths.`,
  "excuse.unreachable": ({ line }: { line: string }) =>
    `A service or a download is out of reach (${line}). Provide it, and in the sandbox let tests reach it with sandbox.network.`,
};
