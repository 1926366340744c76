import { say } from "../../src/messages/say.ts";
import type { Category } from "../../src/record/categories.ts";
import type { Form } from "./types.ts";

/** The sections of the notes and their headings, in order. */
export const NOTES_HEADINGS = {
  highlights: "Highlights",
  breaking: "Breaking changes",
  security: "Security",
  features: "Features",
  improvements: "Improvements",
  fixes: "Fixes",
  deprecations: "Deprecations and removals",
};
export type NotesSection = keyof typeof NOTES_HEADINGS;

const SECTION_OF: Record<Category, NotesSection> = {
  added: "features",
  changed: "improvements",
  deprecated: "deprecations",
  removed: "deprecations",
  fixed: "fixes",
  security: "security",
};

export const NOTES: Form = {
  name: say("text.notes"),
  changesOf: ({ release }) => release.changes,
  sectionOf: ({ breaking, category }) => (breaking ? "breaking" : SECTION_OF[category]),
  quotesAdvice: true,
  usesOwnWords: true,
};

export const CHANGELOG: Form = {
  name: say("text.changelog"),
  changesOf({ release, survey }) {
    const described = new Set(survey.described);
    return release.changes.filter(({ id }) => !described.has(id));
  },
  sectionOf: ({ category }) => category,
  quotesAdvice: false,
  usesOwnWords: false,
};
