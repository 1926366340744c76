// What a writer is told. Outside text goes into documents, and only Slipway's and its users' words into the text.
import { english } from "../../src/base/said.ts";
import { clip, count } from "../../src/base/text.ts";
import type { Task } from "../../src/model/types.ts";
import type { Entry } from "../../src/record/proposal.ts";
import type { Reading } from "../../src/record/reading.ts";
import type { Change } from "../../src/record/release.ts";
import type { Batch } from "../batches.ts";
import { type Dossiers, excerpt, heading, stated, under } from "../evidence/dossier.ts";
import { doubtsAbout } from "../reviewing/doubts.ts";
import { mustBeDescribed } from "./changes.ts";
import { alreadyWritten } from "./own-words.ts";
import type { Content, Form, WriterJob } from "./types.ts";

// Characters. The changes of a batch share one allowance, so a small release is told in more detail.
const ROOM = { batch: 22_000, least: 360, grave: 1500, most: 3000, style: 2500, written: 8000, draft: 40_000 };

export function writingTask(
  job: WriterJob,
  form: Form,
  draft: Content,
  { name, due }: Batch<Change>,
  changes: string,
): Task {
  const existing = draft.entries.length > 0;
  const written = fitting(alreadyWritten(job, form), ROOM.written);
  const doubted = doubtsAbout(job.doubts, due);
  const first = job.previous ? null : job.instruction;
  return {
    text: sections({
      Task: [
        `Describe or skip each of the ${count(due.length, "change")} in the document "Changes", for ${title(job)}.`,
        name && `This is ${english(name)}: the release's other changes are written separately.`,
        existing && 'They join the entries in "Current draft", which stay as they are. Hand in only the new ones.',
      ],
      Brief: [job.brief],
      "Stored rules": job.rules.map((rule) => `- ${rule}`),
      "Earlier requests": (draft.instructions ?? []).map((instruction) => `- ${instruction}`),
      "Current request": [first],
    }),
    data: {
      ...houseStyle(job),
      ...(written.length > 0 && { "Already written": written.join("\n") }),
      ...(existing && { "Current draft": listDraft(draft, "", ROOM.draft / 10) }),
      Changes: changes,
      ...(doubted && { Doubts: doubted }),
    },
  };
}

/** With a `summary` the conversation is new. Without one it goes on, and has seen the changes and the style. */
export function revisionTask(job: WriterJob, draft: Content, summary: string | null): Task {
  return {
    text: sections({
      Task: [
        `Revise the document "Current draft" of ${title(job)} as the current request asks.`,
        "Hand in only what changes.",
        job.dropped.length > 0 && `Code has taken out ${job.dropped.join(", ")} on request. Do not cite them.`,
      ],
      "So far": [summary],
      "Stored rules": job.rules.map((rule) => `- ${rule}`),
      "Current request": [job.instruction],
    }),
    data: {
      ...(summary ? houseStyle(job) : {}),
      "Current draft": listDraft(draft, job.instruction ?? "", ROOM.draft),
    },
  };
}

/** Stands in for a history that is too long to carry on, or was spread over batches. */
export const summaryOf = ({ brief }: WriterJob, { entries, skipped, instructions = [] }: Content): string =>
  [
    `The draft has ${count(entries.length, "entry", "entries")} and ${count(skipped.length, "skip")}.`,
    ...(brief ? [`Its brief: ${brief}`] : []),
    ...instructions.map((instruction) => `An earlier request, already carried out: ${instruction}`),
  ].join("\n");

export const asSubmitted = ({ section, text, changes, breaking, guide }: Entry): string =>
  JSON.stringify({ section, text, changes, ...(breaking && { breaking }), guide });

const title = ({ release }: WriterJob): string =>
  `${release.tag}, ${release.previous?.tag ? `which follows ${release.previous.tag}` : "the first release"}`;

function sections(parts: Record<string, (string | false | null)[]>): string {
  return Object.entries(parts)
    .map(([name, lines]) => [name, lines.filter(Boolean).join("\n")])
    .flatMap(([name, text]) => (text ? `# ${name}\n${text}` : []))
    .join("\n\n");
}

function houseStyle({ survey }: WriterJob): Record<string, string> {
  // The links would take most of the room, and code writes those.
  const entries = survey.recentEntries.map((entry) => clip(entry.replace(/\]\(https?:[^)]*\)/g, "]"), 300));
  return entries.length > 0 ? { "House style": fitting(entries, ROOM.style).join("\n") } : {};
}

/** The document "Changes": each one's reading, or the start of its evidence where the model has not read it. */
export function listChanges({ readings }: WriterJob, changes: Change[], dossiers: Dossiers): string {
  const room = Math.min(Math.max(Math.floor(ROOM.batch / changes.length), ROOM.least), ROOM.most);
  const details = (change: Change): string[] => {
    const [reading, dossier] = [readings.get(change.id), dossiers.get(change.id)];
    if (!dossier) return [];
    if (reading?.by === "model" && reading.effect) return [...stated(dossier), ...told(reading, change)];
    return excerpt(change, dossier, mustBeDescribed(change) ? Math.max(room, ROOM.grave) : room);
  };
  return changes.map((change) => under(heading(change), details(change))).join("\n\n");
}

// Only an upgrade guide needs the very lines.
const told = ({ effect, migration, quotes }: Reading, change: Change): string[] => [
  `Effect: ${effect}`,
  ...(change.parts ?? []).map(({ category, title }) => `Part: [${category}] ${title}`),
  migration ? `Migration: ${migration}` : "",
  ...(mustBeDescribed(change) ? quotes.map((quote) => `Quote: ${quote}`) : []),
];

/** The whole draft if it fits, and otherwise the entries that have most in common with the request. */
function listDraft({ intro, entries, skipped }: Content, request: string, room: number): string {
  const lines = [
    ...(intro ? [JSON.stringify({ intro })] : []),
    ...entries.map(asSubmitted),
    ...skipped.map(({ changes, reason }) => JSON.stringify({ skipped: changes, reason: english(reason) })),
  ];
  const words = [...new Set(request.toLowerCase().match(/#\d+|[\p{L}\d]{4,}/gu))];
  const lower = lines.map((line) => line.toLowerCase());
  // A rare word says more about which entry is meant.
  const weights = words.map((word) => 1 / lower.filter((line) => line.includes(word)).length);
  const score = (line: string): number =>
    words.reduce(
      (sum, word, at) => (line.includes(word) ? sum + (weights[at] ?? 0) : sum),
      line.includes('"highlights"') ? 0.1 : 0,
    );
  const ranked = lines.map((line, at) => ({ line, score: score(lower[at] ?? "") })).sort((a, b) => b.score - a.score);
  const shown = new Set(
    fitting(
      ranked.map(({ line }) => line),
      room,
    ),
  );
  const hidden = lines.filter((line) => !shown.has(line)).length;
  const notice = hidden > 0 ? [`[… ${hidden} more are not shown: search_release finds them …]`] : [];
  return [...lines.filter((line) => shown.has(line)), ...notice].join("\n");
}

function fitting(lines: string[], room: number): string[] {
  let used = 0;
  return lines.filter((line) => {
    used += line.length + 1;
    return used <= room;
  });
}
