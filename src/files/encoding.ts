import { getBOMEncoding, isomorphicDecode, isomorphicEncode, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

export interface Decoded {
  /** Without its BOM, and with its own line endings. */
  text: string;
  /** Gives back the original bytes for `text`, and saves other text in the same way. */
  encode(text: string): Buffer;
}

const ENCODERS = {
  "utf-8": (text: string): Buffer => Buffer.from(text),
  "utf-16le": (text: string): Buffer => Buffer.from(text, "utf16le"),
  "utf-16be": (text: string): Buffer => Buffer.from(text, "utf16le").swap16(),
};

export function decodeLosslessly(bytes: Buffer): Decoded {
  const marked = getBOMEncoding(bytes);
  const save = ENCODERS[marked ?? "utf-8"];
  const bom = save(marked ? "\ufeff" : "");
  const text = legacyHookDecode(bytes);
  const body = bytes.subarray(bom.length);
  if (save(text).equals(body)) return { text, encode: (edited) => Buffer.concat([bom, save(edited)]) };
  // Saving that text would change lines that no edit touches. With one character for each byte, any old encoding
  // survives. It has no bytes for most characters, but Markdown and XML both read an entity.
  const fit = (edited: string): string =>
    edited.replace(/[\u0100-\u{10ffff}]/gu, (char) => `&#${char.codePointAt(0)};`);
  return { text: isomorphicDecode(body), encode: (edited) => Buffer.concat([bom, isomorphicEncode(fit(edited))]) };
}
