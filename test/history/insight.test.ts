import { expect, test } from "vitest";
import { asRead } from "../../src/history/insight.ts";
import { EN } from "../../src/messages/en.ts";

test("a reading overrules every reason that the rules guessed, and no other", () => {
  const reading = { category: "fixed", breaking: false, skipped: null };
  const stands = (id) => asRead({ id: "#1", category: "changed", skipped: { id } }, reading, []).skipped;
  const reasons = Object.keys(EN).filter((id) => id.startsWith("skip."));
  expect(reasons.filter(stands).map((id) => id.replace("skip.", ""))).toEqual([
    ...["label", "marker", "by_settings", "excluded", "merge", "reverted", "reverts", "shipped"],
    ...["unlisted_fragment", "no_changeset", "other_package", "dropped", "in_notes", "in_changelog"],
  ]);
});
