import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { ROOT, slipway } from "./helpers/cli.ts";

const PAGES = [
  "README.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((path) => path.endsWith(".md"));

const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page) => new MarkdownIt().parse(read(page), {});
const tokensOf = (page) => blocksOf(page).flatMap((block) => [block, ...(block.children ?? [])]);

const anchorsOf = (page) =>
  blocksOf(page)
    .filter((_, place, all) => all[place - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

test("every link in the manual leads to a file and a heading", () => {
  const broken = PAGES.flatMap((page) =>
    tokensOf(page)
      .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
      .filter((link) => {
        const [file, anchor] = link.split("#");
        const target = file ? join(dirname(page), file) : page;
        if (link.startsWith("https:")) return false;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test.each(["prepare", "api", "unreleased", "replay", "init"])(
  "the manual and --help name the same options of %s",
  async (command) => {
    const optionsIn = (text) => text.match(/--[a-z][a-z-]+/g) ?? [];
    const { stdout } = await slipway([command, "--help"]);
    const real = stdout.match(/(?<=^ {2})--[a-z-]+/gm);
    const typed = PAGES.flatMap(tokensOf)
      .filter(({ type }) => type === "code_inline" || type === "fence")
      .flatMap(({ content }) => content.match(new RegExp(`(^|slipway )${command} [^#\\n]*`, "g")) ?? [])
      .flatMap(optionsIn);
    expect(typed.filter((option) => !real.includes(option))).toEqual([]);
    expect(real.filter((option) => !optionsIn(read("docs/cli.md")).includes(option))).toEqual([]);
  },
);
