// What several readers make alike.
import type { PublicName, Signature } from "./types.ts";

/** A signature in a language that has neither defaults nor named arguments. */
export const positional = (names: string[], isVariadic = false): Signature => ({
  parameters: names.map((name) => ({ name, required: true, by: "position" })),
  more: { position: isVariadic, name: false },
});

/** A name that works but is not promised, and so is not looked into. */
export const unpromised = (name: string, parent: string | null): PublicName => ({
  name,
  parent,
  file: "",
  definition: `#${name}`,
  internal: true,
  open: true,
});
