import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Interrupted } from "../../src/base/errors.ts";
import { memoryLog } from "../../src/engine/log.ts";
import { createSteps } from "../../src/engine/steps.ts";
import { canLimitSize, sandboxProblem } from "../../src/testing/sandbox.ts";
import { serveOnLoopback } from "../fakes/http.ts";
import { tempDir, writeFiles } from "../helpers/repo.ts";
import { examine, manifest, processesWith, released, SANDBOX } from "./job.ts";

const problem = await sandboxProblem();
const limitsSize = await canLimitSize();
const unless = (name, reason) => (reason ? `${name} (skipped: ${reason})` : name);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

afterEach(() => vi.unstubAllEnvs());

function mirrorOf(repo) {
  const mirror = join(tempDir(), "mirror.git");
  repo.git("clone", "-q", "--mirror", ".", mirror);
  return mirror;
}

describe.skipIf(problem)(unless("in the sandbox", problem), () => {
  const confined = (repo, settings, sandbox = {}, mirror = mirrorOf(repo)) =>
    examine(repo, { settings, local: false, dir: async () => mirror, sandbox: { ...SANDBOX, ...sandbox } });

  test("tests are counted and bisected", async () => {
    const body = 'require("node:test")("is one", () => require("node:assert").equal(require("./value.json"), 1));';
    const repo = released({ "package.json": manifest("node --test"), "a.test.js": body, "value.json": "1" });
    const culprit = repo.commit("Two", { "value.json": "2" });
    repo.commit("Carry on");
    expect((await confined(repo, {})).failures).toMatchObject([{ file: "a.test.js", culprit }]);
  });

  test("no secret, database or mirror is visible, though each is without it", async () => {
    const [repo, bot] = [released({}), tempDir()];
    const mirror = mirrorOf(repo);
    writeFiles(bot, { ".env": "dummy-dotenv", "data/slipway.db": "dummy-database", ".git-credentials": "dummy-git" });
    writeFiles(mirror, { note: "dummy-mirror" });
    vi.stubEnv("HOME", bot);
    vi.stubEnv("OTHER_SERVICE_KEY", "dummy-variable");
    const command = `env; cat ${bot}/.env ${bot}/data/slipway.db ~/.git-credentials ${mirror}/note /proc/$PPID/environ`;
    const seen = ({ log }) => [...new Set(log.match(/dummy-(dotenv|database|git|mirror|variable)/g))];
    expect(seen(await examine(repo, { settings: { command } }))).toHaveLength(5);
    expect(seen(await confined(repo, { command }, {}, mirror))).toEqual([]);
  });

  test("the operator lets in variables and read-only paths, but never the bot's own", async () => {
    const [tools, link] = [tempDir(), join(tempDir(), "link")];
    symlinkSync(tools, link);
    writeFiles(tools, { tool: "a-tool\n", "bot/.env": "dummy-dotenv", "data/db": "dummy-database" });
    vi.stubEnv("REGISTRY", "a-registry");
    vi.stubEnv("GITHUB_TOKEN", "dummy-github");
    const sandbox = {
      env: ["REGISTRY", "GITHUB_TOKEN"],
      paths: [link],
      hidden: [join(tools, "bot/.env"), join(tools, "data")],
    };
    const command = `echo $REGISTRY $GITHUB_TOKEN; cd ${link}; cat tool bot/.env data/db; touch written`;
    const { log } = await confined(released({}), { command }, sandbox);
    expect(log).toMatch(/^a-registry\na-tool\n/);
    expect(log).not.toContain("dummy");
    expect(existsSync(join(tools, "written"))).toBe(false);
  });

  test("the network is there for set-up, and for tests only if the operator allows it", async () => {
    const reached = [];
    const { url } = await serveOnLoopback((request, response) => response.end(`${reached.push(request.url)}`));
    const call = (path) => `node -e 'fetch("${url}/${path}")'`;
    expect(await confined(released({}), { setup: call("setup"), command: call("closed") })).toMatchObject({
      status: "not-run",
    });
    expect(await confined(released({}), { command: call("open") }, { network: true })).toMatchObject({
      status: "passed",
    });
    expect(reached).toEqual(["/setup", "/open"]);
  });

  test.skipIf(!limitsSize)("all that a command can write in memory has a size", async () => {
    const command =
      "df -k --output=size /tmp /dev/shm | tail -n 2; for in in / /dev /usr/local/etc; do touch $in/a 2>&- && echo $in; done";
    expect((await confined(released({}), { command })).log.trim().split(/\s+/)).toEqual(["1048576", "1048576"]);
  });

  test("the copy shares no file with the mirror", async () => {
    const command = 'test -z "$(find . -type f -links +1)" && test ! -e .git/objects/info/alternates && git fsck';
    expect(await confined(released({}), { command })).toMatchObject({ status: "passed" });
  });

  test("a repository's own program named bwrap is not taken for the sandbox", async () => {
    const repo = released({ ".gitignore": "", "node_modules/.bin/bwrap": "#!/bin/sh\necho impostor\n" });
    chmodSync(join(repo.dir, "node_modules/.bin/bwrap"), 0o755);
    repo.commit("Make it a program", {});
    expect((await confined(repo, { command: "echo confined" })).log).toBe("confined\n");
  });

  test("a commit that is only on a pull request is not run", async () => {
    const repo = released({});
    repo.git("checkout", "-q", "--detach");
    repo.git("update-ref", "refs/pull/1/head", repo.commit("From a fork"));
    expect(await confined(repo, { command: "true" })).toMatchObject({
      status: "not-run",
      headline: expect.stringContaining("none of the repository's branches"),
    });
  });
});

test("where bubblewrap cannot run, nothing does", async () => {
  const [repo, bin] = [released({}), tempDir()];
  writeFiles(bin, { bwrap: "#!/bin/sh\necho no user namespaces >&2\nexit 1\n" });
  chmodSync(join(bin, "bwrap"), 0o755);
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  const result = await examine(repo, { sandbox: SANDBOX, settings: { command: `touch ${bin}/ran` } });
  expect(result).toMatchObject({ status: "not-run", headline: expect.stringContaining("SLIPWAY_SANDBOX=none") });
  expect(existsSync(join(bin, "ran"))).toBe(false);
});

for (const sandbox of [SANDBOX, null]) {
  const reason = sandbox ? problem : !existsSync("/proc") && "there is no /proc";
  describe.skipIf(reason)(unless(`${sandbox ? "with" : "without"} the sandbox, no process is left`, reason), () => {
    /** A command that leaves a process in the background. Only the sandbox can hold one that starts its own session. */
    function lingering(then) {
      const marker = randomUUID();
      const background = `${sandbox ? "setsid " : ""}sh -c 'touch up; sleep 100; :' left-$(echo ${marker}) &`;
      const command = `${background} until test -e up; do sleep 0.05; done; ${then}`;
      const left = () => processesWith(`left-${marker}`);
      return { job: { sandbox, local: false, settings: { command } }, left };
    }

    test("after a pass", async () => {
      const { job, left } = lingering("true");
      expect(await examine(released({}), job)).toMatchObject({ status: "passed" });
      await eventually(() => expect(left()).toEqual([]));
    });

    test("after a timeout", async () => {
      const { job, left } = lingering("echo waiting; sleep 100");
      const result = await examine(released({}), { ...job, settings: { ...job.settings, timeoutMs: 1500 } });
      expect(result).toMatchObject({ log: "waiting\n", headline: expect.stringContaining("timed out") });
      await eventually(() => expect(left()).toEqual([]));
    });

    test("after a cancellation", async () => {
      const { job, left } = lingering("sleep 100");
      const stop = new AbortController();
      const running = examine(released({}), {
        ...job,
        signal: stop.signal,
        step: createSteps(memoryLog(), stop.signal),
      });
      await eventually(() => expect(left()).not.toEqual([]));
      stop.abort(new Interrupted("cancelled"));
      await expect(running).rejects.toThrow(Interrupted);
      await eventually(() => expect(left()).toEqual([]));
    });

    test("nor any copy, after Slipway is killed", async () => {
      const { job, left } = lingering("sleep 100");
      const [repo, temporary] = [released({}), tempDir()];
      const copy = {
        dir: repo.dir,
        commit: repo.git("rev-parse", "HEAD"),
        path: "",
        env: {},
        sandbox,
        ...job.settings,
      };
      const script = `const { runOnCopy } = await import("./src/testing/command.ts");
        await runOnCopy({ ...${JSON.stringify(copy)}, signal: new AbortController().signal });`;
      const bot = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", script], {
        env: { ...process.env, TMPDIR: temporary },
        stdio: "ignore",
      });
      const copies = () => readdirSync(temporary).filter((name) => name.startsWith("slipway"));
      await eventually(() => expect([left().length > 0, copies().length]).toEqual([true, 1]));
      bot.kill("SIGKILL");
      await eventually(() => expect([left(), copies()]).toEqual([[], []]));
    });
  });
}
