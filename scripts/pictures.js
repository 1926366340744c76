// Makes the manual's pictures from the shipped examples. It needs a build, and Chromium at the path in CHROMIUM.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { readRecording, splitRecording } from "../src/record/read.ts";
import { renderCard } from "../src/slack/card.ts";
import { likenessOf } from "./card-likeness.js";

const EXAMPLE = "examples/scripted-run.jsonl";

const trace = execFileSync(process.execPath, ["dist/slipway.js", "runs", "show", EXAMPLE, "--html"]);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
await page.setContent(trace.toString());
const { y: height } = await page.getByRole("heading", { name: "Changelog", level: 2 }).boundingBox();
await page.screenshot({ path: "docs/trace.png", fullPage: true, clip: { x: 0, y: 0, width: 1000, height } });

const { run, events } = readRecording(EXAMPLE, splitRecording(EXAMPLE, readFileSync(EXAMPLE, "utf8")));
const phone = await browser.newPage({ viewport: { width: 360, height: 100 }, deviceScaleFactor: 2 });
await phone.setContent(likenessOf(renderCard(run, events)));
await phone.screenshot({ path: "docs/card.png", fullPage: true });
await browser.close();
