// How a changelog writes the prefix of a title: `**ui:** text`, `(ui) Text`, `fix(ui): text`, or not at all.

import { commonest } from "../../base/groups.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import type { Precedent, Sample } from "./precedents.ts";

const LONGEST_OPENING = 60;
const FORM = /^[\s*_`()[\]:-]*(?:(?:\$TYPE|\$SCOPE)[\s*_`()[\]:-]*)*$/;

interface Form {
  /** With `$TYPE` and `$SCOPE`. */
  form: string;
  isCapital: boolean;
}

function formOf({ meaning: { title, scope, breaking }, type, entry }: Precedent): Form[] {
  const start = entry?.text.toLowerCase().indexOf(title.slice(0, 12).toLowerCase()) ?? -1;
  if (!entry || !type || breaking || start < 0 || start > LONGEST_OPENING) return [];
  const opening = entry.text.slice(0, start);
  const typed = opening.replace(new RegExp(`^(\\W*)${type}\\b(?!-)`), (whole, marks) =>
    type === scope ? whole : `${marks}$TYPE`,
  );
  const form = scope ? typed.replace(scope, () => "$SCOPE") : typed;
  return FORM.test(form) ? [{ form, isCapital: /^[a-z]/.test(title) && /[A-Z]/.test(entry.text.charAt(start)) }] : [];
}

/** Gives the opening of a change's line, where the entries of such changes show one. */
export function openingsAfter(
  precedents: Precedent[],
): (sample: Sample) => { opening: string; isCapital: boolean } | null {
  const [scoped, plain] = [true, false].map((hasScope) => {
    const forms = precedents.filter(({ meaning }) => Boolean(meaning.scope) === hasScope).flatMap(formOf);
    const form = commonest(forms.map((each) => each.form));
    return form === undefined
      ? null
      : { form, isCapital: 2 * forms.filter((each) => each.isCapital).length > forms.length };
  });
  return ({ meaning: { scope, parts }, type }) => {
    const usual = scope ? scoped : plain;
    if (!usual || !type || (!scope && !usual.form) || (parts && usual.form.includes("$TYPE"))) return null;
    const opening = usual.form.replace("$TYPE", type).replace("$SCOPE", () => escapeMarkdown(scope ?? ""));
    return { opening, isCapital: usual.isCapital };
  };
}
