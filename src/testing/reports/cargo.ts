import type { Source } from "./source.ts";
import { grow, MAX_DETAILS, type Status, type Tally } from "./tally.ts";

/** One test binary, from `running 5 tests` to `test result:`. */
interface Run {
  planned: number;
  /** The counts of all earlier binaries, and those with this one's summary added. */
  before: Tally["counts"];
  after?: Tally["counts"];
  /** Each failed test's captured output. */
  failures: Map<string, string>;
  /** Whose captured output is being shown. A test can have printed anything. */
  showing?: string;
  shown: number;
  /** A test whose own output came between its name and its result. */
  awaited?: string;
}

const TARGET = /^ +(?:Running (?:unittests )?(?:(\S.{0,300}) \()?.{0,1000}[\\/]([\w-]+)-[0-9a-f]{16}|Doc-tests (\S+)$)/;
const CASE = /^test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\. ?(.*)$/s;
const QUIET_CASE = /^(.+) --- (FAILED)$/;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;
const STATUSES: Record<string, Status | undefined> = { ok: "passed", FAILED: "failed", ignored: "skipped" };

/** Reads what `cargo test` prints. */
export async function readCargo(source: Source, tally: Tally): Promise<void> {
  tally.format = "cargo-text";
  let group: string | null = null;
  let run: Run | null = null;
  let recent = "";

  function add(name: string, status: Status, message?: string): void {
    const [, file = null, line] = /^(\S+) - .*\(line (\d+)\)$/.exec(name) ?? [];
    const titles = file ? [name] : name.split("::");
    tally.add({ name, titles, group, file, line: Number(line) || null, status, message });
  }

  function endRun(crashed = false): void {
    for (const [name, message] of run?.failures ?? []) add(name, "failed", message);
    // With `--quiet` tests are only dots, so the counts are the summary's.
    if (run?.after) tally.counts = run.after;
    if (run ? !run.after : crashed) tally.problem(`The tests of ${group ?? "a target"} ended with no result.`, recent);
    [run, recent] = [null, ""];
  }

  await source.eachLine((line) => {
    if (!/^(test |error: could not compile)/.test(line)) recent = grow(recent, `${line}\n`);
    if (run?.showing) return onRunLine(run, line, add);
    const [isTarget, path, binary, documented] = TARGET.exec(line) ?? [];
    const planned = /^running (\d+) tests?$/.exec(line)?.[1];
    if (isTarget) {
      endRun();
      group = documented ? "--doc" : /(^|[\\/])lib\.rs$/.test(path ?? "") ? "--lib" : (path ?? null);
      tally.module(binary ?? documented);
    } else if (planned && (!run || run.after)) {
      endRun();
      run = { planned: Number(planned), before: { ...tally.counts }, failures: new Map(), shown: 0 };
    } else if (line.startsWith("error: could not compile")) {
      tally.problem(`${/`(.+?)`/.exec(line)?.[1] ?? "A crate"} did not build.`, recent);
    } else if (/^error: (doc)?test failed/.test(line)) endRun(true);
    else if (run) onRunLine(run, line, add);
  });
  endRun();
}

function onRunLine(run: Run, line: string, add: (name: string, status: Status) => void): void {
  const summary = SUMMARY.exec(line)?.slice(1).map(Number);
  const [passed = 0, failed = 0, skipped = 0, measured = 0] = summary ?? [];
  const shown = /^---- (.+) stdout ----$/.exec(line)?.[1];
  // A test can print a summary too. The real one adds up, agrees with the failures so far, and comes last.
  if (summary && passed + failed + skipped + measured === run.planned && (failed > 0 || run.failures.size === 0)) {
    const { before } = run;
    run.after = { passed: before.passed + passed, failed: before.failed + failed, skipped: before.skipped + skipped };
    run.showing = undefined;
  } else if (shown) {
    run.showing = shown;
    run.shown++;
  } else if (line === "failures:" || line === "successes:") run.showing = "";
  else if (run.showing !== undefined) {
    const output = run.failures.get(run.showing);
    if (output !== undefined && run.shown <= MAX_DETAILS) run.failures.set(run.showing, grow(output, `${line}\n`));
  } else {
    const [, name = run.awaited, rest = line] = CASE.exec(line) ?? QUIET_CASE.exec(line) ?? [];
    const status = STATUSES[/^(ok|FAILED|ignored)(?:$|, | [<(])/.exec(rest)?.[1] ?? ""];
    run.awaited = status ? undefined : name;
    // The copy lets go of the piece of the file that the name was cut from.
    if (name && status === "failed") run.failures.set(structuredClone(name), "");
    else if (name && status) add(name, status);
  }
}
