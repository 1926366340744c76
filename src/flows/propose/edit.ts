import { keepEdits } from "../../../agents/writing/hand-edits.ts";
import { joinNotes, withNotes } from "../../views/notes.ts";
import type { Run } from "../run.ts";
import { nothingToDo, revise, standing } from "./revise.ts";

export async function editNotes(run: Run, revision: number, edited: string): Promise<void> {
  const { proposal } = standing(run);
  const opened = run.log.events.find((event) => event.type === "proposal" && event.data.revision === revision);
  if (opened?.type !== "proposal") throw nothingToDo(`There is no revision ${revision} to edit.`);
  // The form may have been open while a newer revision arrived.
  const notes = keepEdits(joinNotes(opened.data.documents), edited, joinNotes(proposal.documents));
  await revise(run, {}, joinNotes(withNotes(proposal.documents, notes)));
}
