import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { revived } from "../../../agents/writing/lineage.ts";
import { fence } from "../../base/markdown.ts";
import { ownEvents } from "../../engine/drive.ts";
import { say } from "../../messages/say.ts";
import type { InputOf } from "../../record/inputs.ts";
import type { Proposal } from "../../record/proposal.ts";
import { eventsOf, inputNumberOf } from "../../record/view.ts";
import { joinNotes, withNotes } from "../../views/notes.ts";
import { type Run, reply, under } from "../run.ts";
import { nothingToDo, revise, standing } from "./revise.ts";

/** An edit that ends with no revision is given back to its author by the thread, from the log. */
export async function editNotes(run: Run, revision: number, edited: string): Promise<void> {
  const { proposal } = standing(run);
  const opened = eventsOf(run.log.events, "proposal").find(({ data }) => data.revision === revision)?.data;
  if (!opened) throw nothingToDo(`There is no revision ${revision} to edit.`);
  // The form may have been open while a newer revision arrived.
  const notes = keepEdits(joinNotes(opened.documents), edited, joinNotes(proposal.documents));
  await revise(run, {}, joinNotes(withNotes(proposal.documents, notes)));
  const made = eventsOf(ownEvents(run), "proposal")[0]?.data;
  if (made && opened.revision !== proposal.revision) await tellOverruled(run, [opened, proposal, made], edited);
}

const linesIn = (text: string): Set<string> => new Set(text.split("\n").flatMap((line) => line.trim() || []));

/** Where two people changed one line the later edit stands, and the earlier one's author is told. */
async function tellOverruled(run: Run, revisions: [Proposal, Proposal, Proposal], edited: string): Promise<void> {
  const [opened, last, made] = revisions;
  const [base, standing] = [joinNotes(opened.documents), joinNotes(last.documents)];
  const generated = linesIn(joinNotes(last.documents, "generated"));
  const notLost = new Set([...linesIn(base), ...generated, ...linesIn(joinNotes(made.documents))]);
  const earlier = editsSince(run, opened.revision).map(({ by, notes }) => ({ id: by.id, lines: linesIn(notes) }));
  const editor = run.input.by.id;
  const authorsOf = (did: (lines: Set<string>) => boolean): string[] => [
    ...new Set(earlier.filter(({ lines }) => did(lines)).map(({ id }) => id)),
  ];

  const replaced = [...linesIn(standing)].filter((line) => !notLost.has(line));
  if (replaced.length > 0) {
    const authors = authorsOf((lines) => replaced.some((line) => lines.has(line)));
    const told = say("reply.edit_replaced", {
      authors,
      editor,
      revision: made.revision,
      lines: fence(replaced.join("\n")),
    });
    await reply(under(run, "replaced"), told, [...authors, editor]);
  }
  const back = revived(base, standing, edited).filter(({ was }) => generated.has(was.trim()));
  if (back.length > 0) {
    const authors = authorsOf((lines) => back.some(({ was }) => !lines.has(was.trim())));
    const told = say("reply.edit_restored", { authors, editor, lines: fence(back.map(({ is }) => is).join("\n")) });
    await reply(under(run, "restored"), told, [...authors, editor]);
  }
}

/** The edits that made the revisions after this one. */
function editsSince({ log, number }: Run, revision: number): InputOf<"edit">[] {
  const inputs = eventsOf(log.events, "input");
  return eventsOf(log.events, "proposal")
    .filter((event) => event.data.revision > revision && inputNumberOf(event) < number)
    .flatMap((event) => inputs[inputNumberOf(event) - 1]?.data ?? [])
    .filter((input) => input.kind === "edit");
}
