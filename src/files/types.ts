import type { Said } from "../base/said.ts";
import type { Kind } from "../history/kinds.ts";
import type { Category } from "../record/categories.ts";
import type { FileEdit } from "../record/proposal.ts";

export interface ChangelogEntry {
  category: Category;
  /** One finished line of Markdown, references included, without its bullet. */
  markdown: string;
  /** Where the project lists such entries, if not under their category. */
  heading?: string;
}

/** Something that the maintainers wrote for this release, in the pending section or in a fragment. */
export interface Written {
  /** One line of plain text with code spans. */
  text: string;
  /** What its heading, prefix or file name makes it. An `intro` is prose that opens the section. */
  kind: Kind | "intro" | null;
  /** The ids of the changes that it speaks of, if any. */
  changes: string[];
}

/** What a writer needs to know of the existing changelog. */
export interface ChangelogSurvey {
  path: string;
  /** Some of the latest released entries, as examples of the house style. */
  recentEntries: string[];
  /** The ids of the changes that people have already described under Unreleased, or in a fragment. */
  described: string[];
  /** What stands in the section for this release. */
  written?: Written[];
  /** What the sections of this version's prereleases say of changes that have no other words. */
  prereleased?: Written[];
  /** People write its entries themselves, so one that it lacks is suggested and not added. */
  byHand: boolean;
  /** The release has its dated section already, whoever wrote it. */
  finished?: boolean;
}

export interface ChangelogPlan {
  path: string;
  /** The release's whole section, heading included. It is offered even when the file is left alone. */
  section: string;
  edit: FileEdit | null;
  /** The edit holds the words of the package's fragments. */
  hasFragments?: boolean;
  warnings: Said[];
}

/** New text for a place in a file's decoded text. */
export interface Replacement {
  path: string;
  at: number;
  /** What stands there now. */
  value: string;
  text: string;
  why?: Said;
}
