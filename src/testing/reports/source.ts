import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { stripVTControlCharacters } from "node:util";

const LONGEST_START = 1000;
const LONGEST_LINE = 100_000;

/** A file's text, a piece at a time: decoded, without colour, and with `\n` for every line ending. */
export class Source {
  readonly #pieces: AsyncGenerator<string>;
  #unread = "";

  constructor(file: string) {
    this.#pieces = cleanPieces(file);
  }

  async next(): Promise<string | null> {
    const text = this.#unread || ((await this.#pieces.next()).value ?? null);
    this.#unread = "";
    return text;
  }

  unread(text: string): void {
    this.#unread = text;
  }

  /** Skips to the earliest place where one of `choices` starts, and returns that one. */
  async seek<T extends { start: RegExp }>(choices: T[]): Promise<T | null> {
    const starts = new RegExp(choices.map(({ start }) => `(${start.source})`).join("|"), "gm");
    let text = (await this.next()) ?? "";
    for (let ended = false; ; ) {
      const from = starts.lastIndex;
      const match = starts.exec(text);
      // Near the end of a piece, a match may be cut short or hide an earlier one.
      if (match && (ended || match.index < text.length - LONGEST_START)) {
        this.unread(text.slice(match.index));
        return choices[match.slice(1).findIndex((group) => group !== undefined)] ?? null;
      }
      if (ended) return null;
      const more = await this.next();
      ended = more === null;
      // One character more is kept, to tell whether the rest starts a line.
      const cut = Math.max(0, text.length - LONGEST_START - 1);
      text = text.slice(cut) + (more ?? "");
      starts.lastIndex = cut > 0 ? 1 : from;
    }
  }

  /** Visits every line that is left. A very long one loses its end. */
  async eachLine(visit: (line: string) => void): Promise<void> {
    let partial = "";
    for (let text = await this.next(); text !== null; text = await this.next()) {
      const lines = text.split("\n");
      lines[0] = partial.length < LONGEST_LINE ? partial + lines[0] : partial;
      partial = lines.pop() ?? "";
      for (const line of lines) visit(line.trimEnd());
    }
    if (partial) visit(partial.trimEnd());
  }

  async close(): Promise<void> {
    await this.#pieces.return(undefined);
  }
}

async function* cleanPieces(file: string): AsyncGenerator<string> {
  const clean = (text: string): string => stripVTControlCharacters(text).replace(/\r+\n?/g, "\n");
  const { DecodeStream } = await import("encoding-sniffer");
  // Enough for an XML declaration. Further on, a `<meta charset>` in a test's output would be believed.
  const decoder = new DecodeStream({ defaultEncoding: "utf-8", maxBytes: 100 });
  // An error in reading also ends the decoder, so the loop throws it.
  const decoded = pipeline(createReadStream(file), decoder, () => {});
  let held = "";
  for await (const piece of decoded) {
    const text = held + piece;
    // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code or a CRLF can span two pieces.
    held = /(?:\x1b[[\d;]*|\r+)$/.exec(text.slice(-40))?.[0] ?? "";
    yield clean(text.slice(0, text.length - held.length));
  }
  yield clean(held);
}
