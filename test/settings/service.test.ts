import { afterEach, expect, test, vi } from "vitest";
import { examineSettings } from "../../src/settings/service.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";

afterEach(() => vi.restoreAllMocks());

test.each([
  ["GITHUB_TOKNE=a", ["GITHUB_TOKNE", "GITHUB_TOKEN"]],
  ["slack_api_url http", ["SLACK_API_URL"]],
  ['GITHUB_API_URL="http', ["GITHUB_API_URL"]],
  ["GITHUB_APP_ID=1", ["GITHUB_APP_ID", "GITHUB_PRIVATE_KEY"]],
  ["SLIPWAY_LOG_LEVEL=github_debug", ["SLIPWAY_LOG_LEVEL"]],
  ["stray words", []],
])("the problem with %j is about %j", (line, variables) => {
  const dir = tempDir();
  writeFiles(dir, { ".env": line });
  vi.spyOn(process, "cwd").mockReturnValue(dir);
  expect(examineSettings({}).problems.map((problem) => problem.variables)).toEqual([variables]);
});
