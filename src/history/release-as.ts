import type { Description } from "./message/description.ts";
import { parseVersion } from "./version.ts";

/** The version in the last `Release-As:` footer of some messages. */
export const releaseAsIn = (messages: Description[]): string | undefined =>
  messages
    .flatMap(({ trailers }) => trailers)
    .flatMap(([key, value]) => (key === "release-as" && parseVersion(value)?.text) || [])
    .at(-1);
