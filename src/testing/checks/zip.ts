import { inflateRawSync } from "node:zlib";

const END_OF_DIRECTORY = Buffer.from("PK\x05\x06", "latin1");
const MOST_BYTES = 64 * 2 ** 20;
const MOST_FILES = 500;

/** The contents of a zip's files whose names match, up to a limit. A damaged archive gives what came before the damage. */
export function filesIn(zip: Buffer, names: RegExp): Buffer[] {
  const files: Buffer[] = [];
  let room = MOST_BYTES;
  try {
    const end = zip.lastIndexOf(END_OF_DIRECTORY);
    // Sizes are read from the directory at the end, since an archive that was streamed has none in its entries.
    for (let at = zip.readUInt32LE(end + 16); at < end && files.length < MOST_FILES; ) {
      const [isDeflated, size, entry] = [
        zip.readUInt16LE(at + 10),
        zip.readUInt32LE(at + 20),
        zip.readUInt32LE(at + 42),
      ];
      const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
      if (names.test(zip.toString("utf8", at + 46, nameEnd))) {
        const start = entry + 30 + zip.readUInt16LE(entry + 26) + zip.readUInt16LE(entry + 28);
        const stored = zip.subarray(start, start + size);
        const file = isDeflated ? inflateRawSync(stored, { maxOutputLength: room }) : stored;
        room -= file.length;
        if (room <= 0) break;
        files.push(file);
      }
      at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
    }
  } catch {
    // An offset out of range, or data that does not inflate.
  }
  return files;
}
