import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Text as editors save it: UTF-8 with or without a BOM, or UTF-16 with one. Line endings become `\n`. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
