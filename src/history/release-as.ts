import { type Description, trailersOf } from "./message/description.ts";
import { parseVersion } from "./version.ts";

/** The version in the last `Release-As:` footer of some messages. */
export const releaseAsIn = (messages: Description[]): string | undefined =>
  trailersOf(messages, "release-as")
    .map((value) => parseVersion(value)?.text)
    .findLast(Boolean);
