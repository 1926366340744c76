import type { Said } from "../base/said.ts";

/** One commit's files. Paths are from the repository's root. */
export interface Tree {
  /** Every file in the package's folder. */
  paths: string[];
  /** The text of those that exist, by path. Each call starts a process, so ask for many at once. */
  read(paths: string[]): Promise<Map<string, string>>;
  /**
   * What `make` gives for each of those that exist, by path. It runs once for each version of a file, however many
   * commits are read, so it must be the same function each time, and nobody may change what it gave.
   */
  digest<T>(paths: string[], make: (text: string, path: string) => T | Promise<T>): Promise<Map<string, T>>;
}

export interface Parameter {
  name: string;
  /** Only when the language or a type says so. */
  required: boolean;
  /** How a caller passes it. A parameter that goes by position alone may be renamed freely. */
  by: "position" | "name" | "either";
  /** It is never read, in a language that ignores extra arguments, so nobody can miss it. */
  unused?: boolean;
}

export interface Signature {
  parameters: Parameter[];
  /** It takes any further arguments: by position, as `...rest` does, or by name, as `**kwargs` does. */
  more: { position: boolean; name: boolean };
  /** Nothing says which parameters are required, so types that come later tell nothing new of them. */
  untyped?: boolean;
}

/** Something that users can reach. */
export interface PublicName {
  /** As a user would write it, such as `Client.close` or `zaptest.NewLogger`. One definition may have many. */
  name: string;
  /** The public name of the module, class or type that holds it. */
  parent: string | null;
  file: string;
  /** The same for every alias and heir of one definition, such as `src/client.ts#Client.close`. */
  definition: string;
  /** One for each overload. Left out when it cannot be called, or its parameters are not known. */
  signatures?: Signature[];
  /** It may hold more than was seen, as with a base class from elsewhere, so nothing counts as removed from it. */
  open?: boolean;
  /** Like `open`, but only for members with these last words. */
  perhaps?: string[];
  /** What to call it, where that differs from `name`, as with a default export. */
  label?: string;
  /** It exists, but is not promised to users. It is never a finding, and a name that becomes so is not removed. */
  internal?: boolean;
  /** Where typings and code are written apart, which of them has it. To leave either is to be removed. */
  in?: { typings: boolean; code: boolean | undefined };
}

/** A package's public API at one commit. */
export interface Surface {
  names: PublicName[];
  /** Like those of a name, for the names that have no parent. */
  open?: boolean;
  perhaps?: string[];
  /** What could not be seen, and why. One that has a `path` is shown only if that file has changed. */
  unseen: Said[];
}

/** Null when the folder holds no package of this language. `off` says why it has no API. */
export type ReadSurface = (tree: Tree, folder: string) => Promise<Surface | { off: Said } | null>;
