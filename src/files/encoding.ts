import { isUtf8 } from "node:buffer";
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

/** As git tells one, except that UTF-16 is text. */
export const isBinary = (bytes: Buffer): boolean => bytes.includes(0) && !getBOMEncoding(bytes)?.startsWith("utf-16");

export function decodeLosslessly(bytes: Buffer): Decoded {
  const marked = getBOMEncoding(bytes);
  const save = ENCODERS[marked ?? "utf-8"];
  const bom = save(marked ? "\ufeff" : "");
  const text = legacyHookDecode(bytes);
  const body = bytes.subarray(bom.length);
  if (marked?.startsWith("utf-16") ? save(text).equals(body) : isUtf8(body))
    return { text, encode: (edited) => Buffer.concat([bom, save(edited)]) };
  const mixed = marked?.startsWith("utf-16") ? null : withStrayBytes(body);
  if (mixed !== null) return { text: mixed, encode: (edited) => Buffer.concat([bom, saveStrayBytes(edited)]) };
  // Saving that text would change lines that no edit touches. With one character for each byte, any old encoding
  // survives. It has no bytes for most characters, but Markdown and XML both read an entity.
  const fit = (edited: string): string =>
    edited.replace(/[\u0100-\u{10ffff}]/gu, (char) => `&#${char.codePointAt(0)};`);
  return { text: isomorphicDecode(body), encode: (edited) => Buffer.concat([bom, isomorphicEncode(fit(edited))]) };
}

// Private characters stand in for the bytes that are not UTF-8.
const STAND_INS = 0x10fe00;
const STAND_IN = /([\u{10fe80}-\u{10feff}])/u;
const SEQUENCE_OR_BYTE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** UTF-8 into which a few bytes of another encoding were pasted. Null for a file that is in another encoding throughout. */
function withStrayBytes(body: Buffer): string | null {
  let [sound, stray] = [0, 0];
  const text = isomorphicDecode(body).replace(SEQUENCE_OR_BYTE, (found) => {
    const bytes = Buffer.from(found, "latin1");
    if (isUtf8(bytes) && !STAND_IN.test(bytes.toString())) {
      sound++;
      return bytes.toString();
    }
    stray += bytes.length;
    return String.fromCodePoint(...Array.from(bytes, (byte) => STAND_INS + byte));
  });
  // Encodings of two bytes form some UTF-8 by chance.
  return sound * 2 >= stray ? text : null;
}

const saveStrayBytes = (text: string): Buffer =>
  Buffer.concat(
    text
      .split(STAND_IN)
      .map((part, place) => (place % 2 ? Buffer.of((part.codePointAt(0) ?? 0) - STAND_INS) : Buffer.from(part))),
  );
