import type { Source } from "./source.ts";
import { grow, type Tally } from "./tally.ts";
import { countPoint, type Point } from "./tap-point.ts";

/** The whole stream, or one subtest's indented part of it. */
interface Level {
  title?: string;
  points: number;
  /** Zero when the points are numbered from 1 up, in any order. */
  drift?: number;
  plan?: number;
  planCameLast?: boolean;
  failed: boolean;
  /** In the buffered form, `ok 1 - title {` comes before its subtests. */
  opener?: Point;
}

const POINT = /^(not )?ok(?: +(\d+))?(?: +-)?(?: +(.*))?$/s;
const DIRECTIVE = /(?:^|\s)#\s*(skip|todo\b|time=)/i;
const INDENT = 4;
const DEEPEST = 100;

// tap-parser keeps every result and parses every YAML block, which a large report cannot afford.
export async function readTap(source: Source, tally: Tally): Promise<void> {
  tally.format = "tap";
  const reader = new TapReader(tally);
  await source.eachLine((line) => reader.read(line));
  reader.endStream();
}

class TapReader {
  readonly #tally: Tally;
  #levels: Level[] = [];
  #announced: { depth: number; title: string }[] = [];
  /** The last point, which is counted once its diagnostics have been read. */
  #point: (Point & { opens: boolean }) | null = null;
  #yamlIndent: number | null = null;
  #bailedOut = false;

  constructor(tally: Tally) {
    this.#tally = tally;
  }

  read(line: string): void {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    const point = this.#point;
    if (point && this.#yamlIndent !== null && (indent >= this.#yamlIndent || !text)) {
      if (text === "..." && indent === this.#yamlIndent) this.#yamlIndent = null;
      else point.yaml = grow(point.yaml, `${line.slice(this.#yamlIndent)}\n`);
      return;
    }
    this.#yamlIndent = point && text === "---" && indent > 0 ? indent : null;
    if (/^TAP version \d+$/.test(line) && this.#levels.length > 0) this.endStream();
    if (this.#bailedOut || this.#yamlIndent !== null) return;
    if (/^Bail out!/i.test(text)) {
      this.#bailedOut = true;
      this.#tally.problem(`The tests stopped early: ${text}`);
    } else if (indent % INDENT === 0 && indent / INDENT < DEEPEST && this.#readStructure(text, indent / INDENT)) return;
    else if (point && text === "{") point.opens = true;
    else if (point?.status === "failed" && (indent > 0 || text.startsWith("#"))) {
      point.comments = grow(point.comments, `${text.replace(/^# ?/, "")}\n`);
    }
  }

  endStream(): void {
    const root = this.#moveTo(0);
    this.#checkPlan(root);
    if (root.plan === undefined && !this.#bailedOut) this.#tally.truncated("it has no plan, such as 1..5");
    [this.#levels, this.#bailedOut] = [[], false];
  }

  #readStructure(text: string, depth: number): boolean {
    const subtest = /^# Subtest(?:: (.*))?$/.exec(text);
    const result = POINT.exec(text);
    const plan = /^1\.\.(\d+) *(#|$)/.exec(text);
    if (subtest) this.#announced = [...this.#announced.slice(-DEEPEST), { depth, title: titleOf(subtest[1] ?? "") }];
    // Mocha and Bats write no version line between one run and the next.
    const root = depth === 0 ? this.#levels[0] : undefined;
    if ((result && root?.planCameLast) || (plan && root?.plan !== undefined)) this.endStream();
    if (result) this.#readPoint(depth, result);
    if (plan) {
      const level = this.#moveTo(depth);
      Object.assign(level, { plan: Number(plan[1]), planCameLast: level.points > 0 });
    }
    return Boolean(subtest || result || plan);
  }

  #readPoint(depth: number, [, failed, id, rest = ""]: RegExpExecArray): void {
    const directive = DIRECTIVE.exec(rest);
    const status = directive && directive[1] !== "time=" ? "skipped" : failed ? "failed" : "passed";
    const subtests = this.#levels[depth + 1]?.opener ? undefined : this.#levels[depth + 1];
    const level = this.#moveTo(depth);
    level.points++;
    level.drift = (level.drift ?? 0) + Number(id ?? level.points) - level.points;
    const title = titleOf(rest.slice(0, directive?.index)) || `test ${level.points}`;
    const titles = [...this.#levels.flatMap((parent) => parent.title || []), title];
    this.#point = { titles, status, subtests, yaml: "", comments: "", opens: rest.endsWith("{") };
    if (status === "failed") for (const parent of this.#levels) parent.failed = true;
  }

  /** Counts the last point, ends the subtests below `depth`, and starts those down to it. */
  #moveTo(depth: number): Level {
    const point = this.#point;
    this.#point = null;
    if (point?.opens && depth >= this.#levels.length) {
      this.#levels.push({ title: point.titles.at(-1)?.replace(/ ?\{$/, ""), points: 0, failed: false, opener: point });
    } else if (point) countPoint(point, this.#tally);

    for (const ended of this.#levels.splice(depth + 1).reverse()) {
      this.#checkPlan(ended);
      if (ended.opener) countPoint({ ...ended.opener, subtests: ended }, this.#tally);
    }
    for (let next = this.#levels.length; next <= depth; next++) {
      // `# Subtest` stands at its parent's indentation or, from older producers, at its own.
      const at = next === 0 ? -1 : this.#announced.findIndex((line) => line.depth === next - 1 || line.depth === next);
      this.#levels.push({
        title: at < 0 ? undefined : this.#announced.splice(at, 1)[0]?.title,
        points: 0,
        failed: false,
      });
    }
    this.#announced = [];
    return this.#levels[depth] as Level;
  }

  #checkPlan({ plan, points, drift, title = "it" }: Level): void {
    if (this.#bailedOut || plan === undefined) return;
    if (plan !== points) this.#tally.truncated(`${title} planned ${plan} tests and reported ${points}`);
    else if (drift) this.#tally.truncated(`${title} does not number its tests from 1 to ${plan}`);
  }
}

const titleOf = (text: string): string => text.replace(/\\([\\#])/g, "$1").trim();
