import { expect, test } from "vitest";
import { changeLink } from "../../src/views/markdown.ts";

test.each([
  ["https://github.com/acme/widgets", "#12", "pull/12"],
  ["https://gitlab.example.com/acme/widgets", "!12", "-/merge_requests/12"],
  ["https://gitlab.example.com/acme/widgets", "#12", "-/issues/12"],
  ["https://github.com/acme/widgets", "1a2b3c4", "commit/1a2b3c4"],
])("on %s, %s links to its own page", (webUrl, id, page) => {
  expect(changeLink({ webUrl }, id)).toBe(`[${id}](${webUrl}/${page})`);
});
