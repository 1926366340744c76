// Makes the manual's pictures from the shipped examples. It needs a build, and Chromium at the path in CHROMIUM.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const trace = execFileSync(process.execPath, [
  "dist/slipway.js",
  "runs",
  "show",
  "examples/scripted-run.jsonl",
  "--html",
]);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
await page.setContent(trace.toString());
const { y: height } = await page.getByRole("heading", { name: "Changelog", level: 2 }).boundingBox();
await page.screenshot({ path: "docs/trace.png", fullPage: true, clip: { x: 0, y: 0, width: 1000, height } });
await browser.close();
