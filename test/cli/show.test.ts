import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { fail, inOrder, say, useTool } from "../fakes/anthropic.ts";
import { scriptedModel } from "../fakes/model.ts";
import { goodDraft, submit } from "../fakes/writers.ts";
import { startBot } from "../helpers/bot.ts";
import { onCleanup } from "../helpers/cleanup.ts";
import { slipway } from "../helpers/cli.ts";
import { createProject } from "../helpers/project.ts";
import { tempDir } from "../helpers/repo.ts";

const MARKUP = `<img src=x onerror="document.title='run'"></pre><b id="injected">`;
const CHROMIUM = process.env.PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);

const show = (...args) => slipway(["runs", "show", ...args]);
const callNumbers = (text) => [...text.matchAll(/ Call (\d+): /g)].map(([, n]) => Number(n)).sort((a, b) => a - b);
const inventing = (call) => {
  const { entries } = goodDraft(call);
  return submit(call, { entries: [...entries, { section: "fixes", text: "Scripted: invented.", changes: ["#99"] }] });
};

async function record(script, env = {}, repo = createProject()) {
  const model = await scriptedModel(script);
  const file = join(tempDir(), "run.jsonl");
  await slipway(["prepare", "--repo", repo.dir, "--no-tests", "--record", file], { env: { ...model.env, ...env } });
  return { model, file };
}

async function expectExactRequests(model, run) {
  const numbers = callNumbers((await run()).stdout);
  expect(numbers).toEqual(model.calls.map((_, index) => index + 1));
  const printed = await Promise.all(numbers.map(async (n) => (await run("--call", String(n))).json));
  const sorted = (bodies) => bodies.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  expect(sorted(printed)).toEqual(sorted(model.calls.map(({ body }) => body)));
}

let model, file, commit;
beforeAll(async () => {
  const repo = createProject();
  commit = repo.commit(`fix: show ${MARKUP} as typed (#15)\n\nIn the body: <script>alert(1)</script>`);
  const notes = inOrder(
    useTool("read_diff", { id: "#12" }),
    say("Scripted words that are cut", "max_tokens"),
    say("Scripted words with no tool."),
    inventing,
    (call) => submit(call, goodDraft(call)),
  );
  ({ model, file } = await record({ notes }, {}, repo));
  writeFileSync(file, readFileSync(file, "utf8").replace('"run":', '"scripted":true,"run":'));
});

test("the timeline names each agent's calls, tools and rejections, and says that it is scripted", async () => {
  const { stdout, exitCode } = await show(file);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/v2\.3\.0: unverified\nRun local-\w+ · proposed · 10 model calls .*\n.* are scripted/);
  expect(stdout).toMatch(/Release notes +read_diff {"id":"#12"}/);
  expect(stdout).toMatch(/Release notes +The gate rejected submit_notes\n +- .*#99/);
  expect(stdout).toMatch(/CHANGELOG +The gate accepted submit_changelog/);
});

test("--call prints what the model received, in every turn of a conversation", async () => {
  expect(model.callsBy("notes")).toHaveLength(5);
  await expectExactRequests(model, (...args) => show(file, ...args));
});

test("a call that a spending limit held back has no number, and one that failed has", async () => {
  const poor = await record({}, { SLIPWAY_RUN_BUDGET_USD: "0" });
  const { stdout } = await show(poor.file);
  expect(poor.model.calls).toEqual([]);
  expect(stdout).toMatch(/Not sent: the limit of \$0\.00/);
  expect(callNumbers(stdout)).toEqual([]);
  expect((await show(poor.file, "--call", "1")).stderr).toContain("There is no call 1: this run made 0 model calls.");

  const refused = await record({ notes: () => fail(400, "invalid_request_error") });
  await expectExactRequests(refused.model, (...args) => show(refused.file, ...args));
});

test("a stored run shows each input, and a revision's request with the conversation that it carries on", async () => {
  const revise = () => useTool("revise", { notes: "lead with the CSV import" });
  const bot = await startBot({ script: { decide: revise } });
  const { thread } = await bot.propose();
  await bot.say(thread, "please lead with the CSV import", /Revision 2/);
  const [{ id }] = await bot.service.runs();
  const run = (...args) => bot.service.cli("runs", "show", id, ...args);

  const { stdout } = await run();
  expect(stdout).toMatch(/── 1\. “prepare”[\s\S]*── 2\. “please lead with the CSV import”/);
  expect(stdout).not.toContain("are scripted");
  expect(bot.model.callsBy("notes").at(-1).body.messages).toHaveLength(3);
  await expectExactRequests(bot.model, run);
  expect((await run("--html")).stdout.match(/class="axis"/g)).toHaveLength(2);
});

test("what cannot be shown is refused with its cause, and the recording is kept", async () => {
  const before = readFileSync(file, "utf8");
  const damaged = join(tempDir(), "damaged.jsonl");
  writeFileSync(damaged, before.replaceAll('"usage":{', '"usage":null,"was":{'));
  for (const [args, said] of [
    [[file, "--call", "0"], "There is no call 0: this run made 10 model calls."],
    [[file, "--call", "1", "--html"], "cannot be used with"],
    [[file, "--html", file], "The page would replace"],
    [[file, "--html", join(tempDir(), "missing/page.html")], "cannot be written: it does not exist"],
    [[damaged], "is a damaged recording"],
  ]) {
    expect(await show(...args)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(said) });
  }
  expect(readFileSync(file, "utf8")).toBe(before);
});

describe.skipIf(!CHROMIUM)(CHROMIUM ? "the page" : "the page (skipped: chromium is not on PATH)", () => {
  let browser, url;
  beforeAll(async () => {
    const path = join(tempDir(), "trace.html");
    await show(file, "--html", path);
    url = pathToFileURL(path).href;
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
    browser = await chromium.launch({ executablePath: CHROMIUM, args });
    onCleanup(() => browser.close());
  });
  async function open(options) {
    const page = await browser.newPage(options);
    const requests = [];
    await page.on("request", (request) => requests.push(request.url())).goto(url);
    return { page, requests };
  }

  test("needs nothing else, and text from a commit stays text", async () => {
    const { page, requests } = await open();
    expect(requests).toEqual([url]);
    expect(await page.locator("script, img, #injected").count()).toBe(0);
    expect(await page.locator(".notes").textContent()).toContain(MARKUP);
    expect(await page.locator("header").innerText()).toContain("scripted");
  });

  test("numbers its bars as the timeline does, and each leads to its call", async () => {
    const { page } = await open({ javaScriptEnabled: false });
    const { stdout } = await show(file);
    for (const agent of ["Main agent", "Release notes", "CHANGELOG"]) {
      const lane = page.locator(".lane", { has: page.locator(".agent", { hasText: agent }) });
      const listed = [...stdout.matchAll(new RegExp(`${agent} +Call (\\d+)`, "g"))].map(([, n]) => n);
      const labels = await lane.locator(".bar.call").allTextContents();
      expect(labels.map((label) => /^Call (\d+)/.exec(label)[1])).toEqual(listed);
      expect(await lane.locator(".cost").innerText()).toMatch(/^\$0\.\d+ [\d,]+ in, [\d,]+ out$/);
    }
    await page.locator(".bar.call", { hasText: "Call 1:" }).dispatchEvent("click");
    expect(await page.locator(":target h4").innerText()).toMatch(/^Call 1 /);
    await page.locator(".rejection a").click();
    expect(await page.locator(":target").innerText()).toMatch(/submit_notes rejected\n.*#99/);
  });

  test("opens a line of the notes on its commits and on what the writer was shown", async () => {
    const { page } = await open({ javaScriptEnabled: false });
    const line = (id) => page.locator("details.line", { hasText: `(${id})` });
    expect(await line("#15").innerText()).not.toContain("Effect:");
    await line("#15").locator("> summary").click();
    expect(await line("#15").innerText()).toContain(commit.slice(0, 7));
    const shown = await line("#15").locator("pre:not(.quote)").textContent();
    expect(await line("#15").locator(".quote").textContent()).toContain("show <img src=x");
    expect(shown).toContain("Effect: Users will notice this: show <img src=x");
    expect(shown).not.toContain("#13");
    expect(model.callsBy("notes")[0].documents.Changes).toContain(shown);
    expect(await line("#12").locator("pre").last().textContent()).toBe(model.callsBy("notes")[1].results[0]);
  });

  test.each(["light", "dark"])("is readable in %s, on a phone too", async (colorScheme) => {
    const { page } = await open({ colorScheme, viewport: { width: 380, height: 800 } });
    const { least, background, width } = await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const luminance = (colour) =>
        [0.2126, 0.7152, 0.0722].reduce(
          (sum, weight, i) => sum + weight * ((colour.match(/\d+/g)[i] / 255 + 0.055) / 1.055) ** 2.4,
          0,
        );
      const behind = (element) => {
        const colour = getComputedStyle(element).backgroundColor;
        return colour.startsWith("rgba") ? behind(element.parentElement) : luminance(colour);
      };
      const contrasts = [...document.querySelectorAll("main *")]
        .filter((element) => element.textContent.trim())
        .map((element) => (luminance(getComputedStyle(element).color) + 0.05) / (behind(element) + 0.05))
        .map((ratio) => Math.max(ratio, 1 / ratio));
      const { scrollWidth } = document.documentElement;
      return { least: Math.min(...contrasts), background: behind(document.body), width: scrollWidth };
    });
    expect(least).toBeGreaterThanOrEqual(4.5);
    expect(background > 0.5).toBe(colorScheme === "light");
    expect(width).toBe(380);
  });
});
