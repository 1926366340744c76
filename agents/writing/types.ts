import type { Said } from "../../src/base/said.ts";
import type { Step } from "../../src/base/step.ts";
import type { ChangelogSurvey } from "../../src/files/types.ts";
import type { Agent, Model } from "../../src/model/types.ts";
import type { PackageRelease } from "../../src/record/packages.ts";
import type { Draft, Entry } from "../../src/record/proposal.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Change } from "../../src/record/release.ts";
import type { Doubt } from "../reviewing/doubts.ts";

export type Wording = Omit<Entry, "by" | "fallback">;

export interface Skip {
  changes: string[];
  reason: string;
}

/** What a writer hands in. */
export interface Submission {
  /** In a revision, one with no text takes the introduction away. */
  intro?: Draft["intro"];
  entries: Wording[];
  skipped: Skip[];
  /** In a revision: the changes whose entries go first in their sections. */
  lead?: string[];
  /** What it could not do of a request, and why. */
  cannot?: string;
}

/** A draft, or a part of one. */
export type Content = Pick<Draft, "intro" | "entries" | "skipped" | "conversation" | "instructions"> &
  Pick<Submission, "cannot">;

export interface WriterJob {
  step: Step;
  /** Null: rules write everything. */
  model: Model | null;
  /** The git directory. Call it only inside a step. */
  dir(): Promise<string>;
  release: PackageRelease;
  /** By change. */
  readings: Map<string, Reading>;
  /** What the reviewer held against the entries and skips that have been taken out of `previous`. */
  doubts: Doubt[];
  survey: ChangelogSurvey;
  /** From the main agent. */
  brief: string;
  /** What people asked Slipway to remember for this repository. */
  rules: string[];
  /** What this writer may spend. */
  allowanceUsd: number;
  /** The last revision's draft, whose wording is kept. */
  previous: Draft | null;
  /** What a person asked to have changed in it. */
  instruction: string | null;
  /** Changes that a person asked to leave out, in this or an earlier revision. */
  dropped: string[];
}

/** What sets one writer's document apart from the other's. */
export interface Form {
  /** As in "Rules wrote the release notes". */
  name: Said;
  /** The changes that the document answers for. */
  changesOf(job: WriterJob): Change[];
  sectionOf(change: Pick<Change, "category" | "breaking">): string;
  /** A rule-written line for a breaking change quotes its author's advice. */
  quotesAdvice: boolean;
  /** It takes in what the maintainers wrote. The changelog has that already. */
  usesOwnWords: boolean;
}

/** What one conversation's tools work on. */
export interface Desk {
  job: WriterJob;
  /** The draft so far. */
  draft: Content;
  check(submission: Submission): Promise<string[]>;
}

export interface Writer extends Form {
  model: Model;
  agent(desk: Desk): Agent<Submission>;
}
