import type { Found } from "../types.ts";

export interface Splice extends Found {
  text: string;
}

/** A package that a lock file lists, and its new version. */
export interface NewVersion {
  /** From the lock file's folder; empty beside it. */
  folder: string;
  to: string;
}

/** A range on a sibling that changes in a package.json. */
export interface NewRange {
  /** The dependent, and its folder from the lock file's. */
  dependent: string | null;
  folder: string;
  name: string;
  /** Such as `devDependencies`. */
  field: string;
  /** Whether this is the range by which the sibling is installed. A peer range is not, if there is another. */
  isInstalled: boolean;
  from: string;
  to: string;
}

export interface LockEdits {
  splices: Splice[];
  /** Set if bad syntax may hide a place. */
  problem: string | null;
  /** The ranges that the lock file resolves to a published copy, whose next checksum nobody knows yet. */
  fetched?: NewRange[];
}
