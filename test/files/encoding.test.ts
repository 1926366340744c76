import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeLosslessly } from "../../src/files/encoding.ts";

test.each(["", "efbbbf", "fffe", "feff"])("any bytes after the mark '%s' are saved as they were", (mark) => {
  fc.assert(
    fc.property(fc.uint8Array(), (body) => {
      const bytes = Buffer.concat([Buffer.from(mark, "hex"), body]);
      const { text, encode } = decodeLosslessly(bytes);
      expect(encode(text)).toEqual(bytes);
    }),
  );
});

test("a character that Latin-1 lacks is written as an entity", () => {
  const { text, encode } = decodeLosslessly(Buffer.from("Café", "latin1"));
  expect(encode(`${text} →`)).toEqual(Buffer.from("Café &#8594;", "latin1"));
});
