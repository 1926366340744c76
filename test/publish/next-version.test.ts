import { expect, test } from "vitest";
import { createRepo } from "../helpers/repo.ts";
import { QUICK_TESTS, startStage, strikeEveryWrite } from "./stage.ts";

const at = (version) => ({ "gradle.properties": `version=${version}\n` });

/** Each of its releases was followed by a commit that moves on to a snapshot. */
function project() {
  const repo = createRepo();
  repo.commit("Start", { ...QUICK_TESTS, ...at("1.0.0-SNAPSHOT") });
  for (const minor of [0, 1]) {
    repo.commit(`Release 1.${minor}.0`, at(`1.${minor}.0`));
    repo.tag(`v1.${minor}.0`);
    repo.commit("Prepare next development version", at(`1.${minor + 1}.0-SNAPSHOT`));
    repo.commit(`feat: add format ${minor} (#1${minor})`);
  }
  return repo;
}

const FAULTS = [
  ["before", "5xx"],
  ["after", "lost reply"],
];

test.each(["direct", "pull-request"])(
  "%s: the tag has the release's version and the branch the next snapshot, whichever write fails",
  async (publish) => {
    const { github, repos } = await startStage(
      FAULTS.map(() => ({ publish })),
      { project },
    );
    strikeEveryWrite(github, FAULTS);
    await Promise.all(
      repos.map(async ({ hosted, say, merge }) => {
        expect((await say("prepare")).proposal.next.version).toBe("1.3.0-SNAPSHOT");
        let view = await say("approve 1");
        if (publish === "pull-request") {
          view = await merge();
          expect(hosted.pulls.map(({ state }) => state)).toEqual(["closed", "open"]);
          await merge();
        }
        expect(view).toMatchObject({ state: "published", publication: { notDone: [] } });
        expect(hosted.git("show", "v1.2.0:gradle.properties")).toBe("version=1.2.0");
        expect(hosted.git("show", "main:gradle.properties")).toBe("version=1.3.0-SNAPSHOT");
        expect(hosted.git("log", "--format=%s", "v1.2.0..main")).toMatch(/^Prepare next development version[^\n]*$/);
        expect(hosted.releases).toMatchObject([{ tag_name: "v1.2.0", draft: false }]);
      }),
    );
  },
);

test("where CI makes the tag, the branch stays at the release's version", async () => {
  const { hosted, say } = await startStage([{ publish: "direct", finish: "commit" }], { project });
  await say("prepare");
  const { publication } = await say("approve 1");
  expect(hosted.git("show", "main:gradle.properties")).toBe("version=1.2.0");
  expect(publication.notDone).toContain("the move to 1.3.0-SNAPSHOT, which `finish: commit` leaves to you");
});
