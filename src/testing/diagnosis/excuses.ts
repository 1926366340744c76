// Tells a failure that is the fault of the place where tests run from one that is the fault of the code.

import { statfs } from "node:fs/promises";
import type { Said } from "../../base/said.ts";
import { clip } from "../../base/text.ts";
import type { MessageId } from "../../messages/en.ts";
import { say, says } from "../../messages/say.ts";
import type { FailedTest } from "../../record/proposal.ts";
import type { Site } from "../setup/site.ts";

/** Why a failure may say nothing of the code. */
export interface Excuse {
  cause: Said;
  /** Which failures it covers: `any`, all but a regression (`unproved`), or only one that the last release had (`old`). */
  covers: "any" | "unproved" | "old";
}

/** What runners and runtimes print, in lower case. */
const WORDS = {
  assertion: ["assertionerror", "err_assertion", "error: expect(", "assertion failed", "assertion `"],
  disk: ["no space left on device", "disk quota exceeded", "database or disk is full"],
  service: ["econnrefused", "connection refused", "could not connect to", "can't connect to", "can't reach database"],
  network: [
    ...["getaddrinfo e", "eai_again", "enetunreach", "network is unreachable", "no such host"],
    ...["name resolution", "name or service not known", "could not resolve host", "unknownhostexception"],
  ],
  download: [
    ...["enotcached", "etimedout", "econnreset", "code e401", "code e403", "code e50", "code eacces", "certificate"],
    ...["goproxy=off", "offline mode", "--offline", "spurious network error", "(from versions: none)"],
  ],
  unprovided: ["timed out", "timeout of", "timeouterror", "environment variable", "os.environ", "_url", "unauthorized"],
  noFile: ["no such file", "cannot find module"],
  noPackage: ["no module named", "packagenotfounderror"],
  refusedRuntime: [
    ...["requires go >=", "requires rustc", "requires a different python", "not stabilized in this version"],
    ...["code ebadengine", "err_pnpm_unsupported_engine", 'the engine "node" is incompatible'],
  ],
  newerFeature: [
    ...["is not a function", "is not a constructor", "is not defined", "syntaxerror", "bad option", "no such built-in"],
    ...[
      "err_require_esm",
      "err_unknown_",
      "attributeerror",
      "importerror",
      "modulenotfounderror",
      "unsupported operand",
    ],
    ...["requires go", "is not in std", "unstable"],
  ],
};

/** How the shell, Make, `env`, Node, Go and Python name a program that is not installed. A path is the repository's own. */
const NO_PROGRAM = [
  /sh: (?:line )?(?:\d+: )?([\w.+-]{1,80}): (?:command )?not found/,
  /^(?:make(?:\[\d+\])?|(?:\/usr\/bin\/)?env): ['‘]?([\w.+-]{1,80})['’]?: (?:No such file|Command not found)/m,
  /\bspawn(?:Sync)? ([\w.+-]{1,80}) ENOENT/,
  /exec: "([\w.+-]{1,80})": executable file not found/,
  /err_filename\)\n.{0,40}\[Errno 2\] No such file or directory: '([\w.+-]{1,80})'/,
];

/** How each thing that a place can lack shows in a failure. */
const SIGNS: [lack: MessageId, words: keyof typeof WORDS, covers: Excuse["covers"]][] = [
  ["place.services", "service", "any"],
  ["place.services", "network", "any"],
  ["place.old_runtime", "newerFeature", "any"],
  ["place.old_runtime", "refusedRuntime", "any"],
  ["place.packages", "noPackage", "unproved"],
  ["place.services", "unprovided", "unproved"],
  ["place.secrets", "unprovided", "unproved"],
  ["place.steps", "noFile", "unproved"],
  ["place.submodules", "noFile", "unproved"],
];

const PASSED = /^\s{0,80}(✔|✓|ok |# Subtest)/;
const LEAST_FREE_BYTES = 256 * 1024;

function lineWith(text: string, kind: keyof typeof WORDS): string | null {
  const hasWords = (line: string): boolean => WORDS[kind].some((words) => line.includes(words));
  const line = text.split("\n").find((line) => hasWords(line.toLowerCase()) && !PASSED.test(line));
  return line === undefined ? null : clip(line.trim(), 200);
}

/** A full disk often swallows the very message that would tell of it. */
export async function isDiskFull({ root, workspace }: Site): Promise<boolean> {
  const disks = await Promise.all([root, workspace.outbox].map((path) => statfs(path).catch(() => null)));
  return disks.some((disk) => disk && disk.blocks > 0 && disk.bavail * disk.bsize < LEAST_FREE_BYTES);
}

export interface Place {
  /** What the repository's CI has and this place has not. */
  lacks: Said[];
  diskFull: boolean;
}

/** The strongest excuse for a failure that printed `text`. */
export function excuseFor(text: string, { lacks, diskFull }: Place, isSetup = false): Excuse | undefined {
  const old = lacks.map((cause): Excuse => ({ cause, covers: "old" }));
  // A wrong value is the code's doing, whatever words the test quotes.
  if (lineWith(text, "assertion")) return old[0];
  if (diskFull) return { cause: say("excuse.disk", { line: lineWith(text, "disk") }), covers: "any" };

  const fitting = SIGNS.flatMap(([id, words, covers]) => {
    const cause = lacks.find((lack) => says(lack, id));
    return cause && lineWith(text, words) ? { cause, covers } : [];
  });
  const all = [...fitting, ...evidentIn(text, isSetup), ...old];
  return all.find(({ covers }) => covers === "any") ?? all[0];
}

/** What the output shows by itself, with nothing known of CI. */
function* evidentIn(text: string, isSetup: boolean): Generator<Excuse> {
  const refusal = lineWith(text, "refusedRuntime");
  if (refusal) yield { cause: say("excuse.runtime", { line: refusal }), covers: "any" };
  const program = NO_PROGRAM.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  if (program) yield { cause: say("excuse.program", { program }), covers: "any" };
  const unfetched = lineWith(text, "network") ?? (isSetup && lineWith(text, "download"));
  if (unfetched) yield { cause: say("excuse.unreachable", { line: unfetched }), covers: "any" };

  // A commit can break a test's own server, or the handling of a full disk that a test only pretends.
  const covers = isSetup ? "any" : "unproved";
  const refused = lineWith(text, "service");
  if (refused) yield { cause: say("excuse.unreachable", { line: refused }), covers };
  const full = lineWith(text, "disk");
  if (full) yield { cause: say("excuse.disk", { line: full }), covers };
}

/** Whether the failure's own output points at the place. */
export const isTelling = (excuse: Excuse | undefined): boolean => !!excuse && excuse.covers !== "old";

/** Whether an excuse still holds, now that diagnosis has found what kind of failure it is. */
export function holds({ covers }: Excuse, kind: FailedTest["kind"]): boolean {
  return covers === "any" || (covers === "unproved" ? kind !== "regression" : kind === "pre-existing");
}
