import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { viewOf } from "../../src/record/view.ts";
import { openStore } from "../../src/store/open.ts";
import { startGitHub } from "../fakes/github.ts";
import { onCleanup } from "../helpers/cleanup.ts";
import { createProject } from "../helpers/project.ts";
import { flat, inEnglish } from "../helpers/release.ts";
import { expectSameAfterAnyKill } from "../helpers/resume.ts";
import { startService, until } from "../helpers/service.ts";

/** Tests that fail while a file named `broken` exists. */
export const QUICK_TESTS = { ".github/slipway.yml": "tests:\n  setup: 'true'\n  command: test ! -f broken\n" };

export const quickProject = (files) => createProject({ files: { ...QUICK_TESTS, ...files } });

export const FAULTS = [
  ["before", "5xx"],
  ["after", "5xx"],
  ["before", "rate limit"],
  ["after", "rate limit"],
  ["before", "lost reply"],
  ["after", "lost reply"],
];

export const kindOf = ({ method, path }) =>
  `${method} ${path.replace(/.*widgets\d*(\.git)?\//, "").replace(/\d+/g, "N")}`;

/** Each repository has a fault of its own, which strikes every write the first time that it is sent. */
export function strikeEveryWrite(github, faults) {
  const struck = faults.map(() => new Map());
  github.intercept = (call) => {
    const i = Number(/widgets(\d*)/.exec(call.path)?.[1]);
    const write = `${call.method} ${call.path} ${call.body ? JSON.stringify(call.body) : call.refs}`;
    if (!call.write || struck[i].has(write)) return null;
    struck[i].set(write, kindOf(call));
    return { when: faults[i][0], fault: faults[i][1] };
  };
  return struck;
}

/** The built service and the fake GitHub, with a repository for each entry of `configs`. Commands go to issue 1. */
export async function startStage(configs, { env = () => ({}), project = quickProject } = {}) {
  const github = await startGitHub();
  const repos = configs.map((config, i) => ({
    repo: `acme/widgets${i || ""}`,
    githubApprovers: ["test-approver"],
    ...config,
  }));
  const service = await startService({ repos, env: { ...github.env, ...env(github) } });
  const listen = () => github.sendWebhooksTo(`${service.url}/github/webhooks`);
  listen();
  const store = await openStore({ dataDir: join(service.dir, ".slipway"), databaseUrl: null, readOnly: true });
  onCleanup(() => store.close());

  function open({ repo: name }) {
    const source = project();
    const hosted = github.host(name, source);
    const repo = {
      source,
      hosted,
      runs: () => store.runs({ repo: name }),
      /** Waits until no run has anything left to do, and gives the view of the newest. */
      async settled() {
        const [newest] = await until(
          async () => {
            await github.quiet();
            const runs = await repo.runs();
            const due = await Promise.all(runs.map(async ({ id }) => isBusy(await store.events(id))));
            return !due.includes(true) && runs;
          },
          () => JSON.stringify(service.logs.slice(-20)),
        );
        const events = newest ? await store.events(newest.id) : [];
        const view = viewOf(events);
        return {
          ...inEnglish(view),
          proposal: view.proposal && { ...inEnglish(view.proposal), release: flat(view.proposal.release) },
          id: newest?.id,
          events,
          replies: events.flatMap(({ type, data }) => (type === "reply" ? inEnglish(data.text) : [])),
        };
      },
      async say(command, login = "test-approver", issue = 1) {
        await hosted.say(issue, login, `/slipway ${command}`);
        return repo.settled();
      },
      async merge(login = "test-approver", method = "squash") {
        await hosted.merge(hosted.pulls.at(-1).number, login, method);
        return repo.settled();
      },
      /** Someone commits to a branch on GitHub. */
      async commit(message, files, branch = "main") {
        source.git("fetch", "-q", "origin", branch);
        source.git("checkout", "-q", "--detach", "FETCH_HEAD");
        const sha = source.commit(message, files);
        await hosted.push(`HEAD:refs/heads/${branch}`);
        return sha;
      },
    };
    return repo;
  }
  const opened = repos.map(open);
  // Whatever a test has done to a run, its log must resume and replay to the same end.
  onTestFinished(async () => {
    // Left running until the file ends, it would take time from the next tests.
    await service.kill();
    for (const { id } of await store.runs({ limit: 100 })) {
      const events = await store.events(id);
      if (!isBusy(events)) await expectSameAfterAnyKill(id, events);
    }
  });
  let restarting = Promise.resolve();
  /** A fault: the service dies before it hears GitHub's answer, and starts again. */
  const kill = (response) => {
    restarting = service
      .kill()
      .then(() => response.destroy())
      .then(service.start)
      .then(listen);
  };
  return { github, service, store, listen, kill, restarted: () => restarting, repos: opened, ...opened[0] };
}

export const HEAD = "slipway/release-main";

/** A stage whose first revision is approved, and waits in its pull request. */
export async function opened(config = {}) {
  const stage = await startStage([config]);
  await stage.say("prepare");
  expect(stage.hosted.pulls).toEqual([]);
  expect((await stage.say("approve 1")).state).toBe("awaiting_merge");
  return { ...stage, pull: stage.hosted.pulls[0] };
}

const isBusy = (events) =>
  events.filter(({ type }) => type === "input").length > events.filter(({ type }) => type === "handled").length;

/** One release commit on the tested one, one annotated tag, and one published release with the proposal's notes. */
export function expectOneRelease({ git, releases }, { proposal, state, failure }) {
  const { tag, version, commit } = proposal.release;
  expect({ state, failure }).toEqual({ state: "published", failure: null });
  expect(git("tag", "--contains", commit)).toBe(tag);
  expect(git("cat-file", "-t", tag)).toBe("tag");
  expect(git("rev-parse", `${tag}^`)).toBe(commit);
  expect(git("log", "--format=%s", "--no-merges", `--grep=release ${version}`, "main").split("\n")).toEqual([
    expect.stringContaining(`chore: release ${version}`),
  ]);
  expect(git("branch", "--contains", tag, "--format=%(refname:short)", "main")).toBe("main");
  expect(JSON.parse(git("show", `${tag}:package.json`)).version).toBe(version);
  expect(releases).toMatchObject([{ tag_name: tag, draft: false, body: proposal.documents[0].notes.markdown }]);
}
