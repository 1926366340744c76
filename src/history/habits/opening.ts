// How a changelog writes the prefix of a title: `**ui:** text`, `(ui) Text`, `fix(ui): text`, or not at all.

import { addTo, commonest } from "../../base/groups.ts";
import { escapeMarkdown } from "../../base/markdown.ts";
import type { Precedent, Sample } from "./precedents.ts";

const LONGEST_OPENING = 60;
const SEVERAL = 3;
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

function usualOf(forms: Form[]): Form | null {
  const form = commonest(forms.map((each) => each.form));
  const isCapital = 2 * forms.filter((each) => each.isCapital).length > forms.length;
  return form === undefined ? null : { form, isCapital };
}

/** Gives the opening of a change's line, where the entries of such changes show one. */
export function openingsAfter(
  precedents: Precedent[],
): (sample: Sample) => { opening: string; isCapital: boolean } | null {
  const byScope = new Map<string | null, Form[]>();
  for (const precedent of precedents)
    for (const form of formOf(precedent)) addTo(byScope, precedent.meaning.scope, form);
  const scoped = usualOf([...byScope].flatMap(([scope, forms]) => (scope ? forms : [])));
  const usuals = new Map([...byScope].map(([scope, forms]) => [scope, usualOf(forms)]));
  return ({ meaning: { scope, parts }, type }) => {
    // A heading may stand for one scope, as "Dependencies" does for `deps`.
    const usual = !scope || (byScope.get(scope)?.length ?? 0) >= SEVERAL ? usuals.get(scope) : scoped;
    if (!usual || !type || (!scope && !usual.form) || (parts && usual.form.includes("$TYPE"))) return null;
    const opening = usual.form.replace("$TYPE", type).replace("$SCOPE", () => escapeMarkdown(scope ?? ""));
    return { opening, isCapital: usual.isCapital };
  };
}
