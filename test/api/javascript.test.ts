import { describe, expect, test } from "vitest";
import { compare, lines, npm } from "./compare.ts";

const inIndex = (file, manifest) => (before, after) =>
  compare({ "package.json": manifest, [file]: lines(...before) }, { [file]: lines(...after) });
const typescript = inIndex("src/index.ts", npm());
const commonjs = inIndex("index.js", npm({ main: "index.js" }));

describe("TypeScript", () => {
  test("an entry point in dist is read from its source, and only what it exports counts", async () => {
    const files = {
      "package.json": npm({ main: undefined, exports: { types: "./dist/index.d.ts", import: "./dist/esm/index.mjs" } }),
      "src/index.ts": lines('export { Client } from "./client.js";', 'export * from "./kinds";'),
      "src/client.ts": lines("export class Client { open() {} close() {} }", "export const helper = 1;"),
      "src/kinds/index.ts": lines("export enum Kind { A, B }", "export interface Options { port?: number }"),
    };
    const edits = {
      "src/client.ts": "export class Client { open() {} end() {} }",
      "src/kinds/index.ts": "export enum Kind { A }",
    };
    expect(await compare(files, edits)).toEqual({
      removed: ["Client.close", "Kind.B", "Options (Options.port)"],
      added: ["Client.end"],
    });
  });

  test("parameters that become required or go are changes, and renamed or optional ones are not", async () => {
    const found = await typescript(
      [
        "export function connect(host: string, port?: number) {}",
        "export function send(body: string, retries: number) {}",
        "export function read(path: string) {}",
        "export class Pool { constructor(size: number) {} }",
      ],
      [
        "export function connect(host: string, port: number) {}",
        "export function send(body: string) {}",
        "export function read(file: string, encoding = 'utf8') {}",
        "export class Pool { constructor(name: string, size: number) {} }",
      ],
    );
    expect(found).toEqual({
      changed: ["Pool requires `name`", "connect requires `port`", "send no longer takes `retries`"],
    });
  });

  test("a call that some overload still serves is not broken", async () => {
    const [one, two] = ["export function get(a: string): void;", "export function get(a: string, b: number): void;"];
    const body = "export function get(a: string, b?: number) {}";
    expect(await typescript(["export function get(a: string) {}"], [one, two, body])).toEqual({});
    expect(await typescript([one, two, body], [two, body])).toEqual({ changed: ["get requires `b`"] });
  });

  test("one removal is one finding, whatever aliases and subclasses it has", async () => {
    const rest = ["export class Child extends Base {}", "export { Base as Alias };"];
    const found = await typescript(
      ["export class Base { a() {} b() {} }", ...rest],
      ["export class Base { a() {} }", ...rest],
    );
    expect(found).toEqual({ removed: ["Base.b"] });
  });

  test("a member that moves to a base, or is private or marked internal, is not removed", async () => {
    const found = await typescript(
      ["export class A { run() {} private x = 1; #y = 2; _z = 3;", "/** @internal */", "peek() {} }"],
      ["class Base { run() {} }", "export class A extends Base {}"],
    );
    expect(found).toEqual({});
  });

  test("a wildcard export offers each file, but for those that it hides", async () => {
    const files = {
      "package.json": npm({ exports: { ".": "./dist/index.js", "./*": "./dist/*.js", "./own/*": null } }),
      "src/index.ts": "export const a = 1;",
      "src/dates.ts": "export const today = 1;",
      "src/own/cache.ts": "export const cache = 1;",
    };
    const found = await compare(files, { "src/dates.ts": null, "src/own/cache.ts": null });
    expect(found).toEqual({ removed: ["kit/dates (kit/dates.today)"] });
  });

  test("a name that may now come from another package is doubted, not removed", async () => {
    const found = await typescript(
      ["export const a = 1, b = 2;"],
      ["export const a = 1;", 'export * from "kit-core";'],
    );
    expect(found).toEqual({
      unseen: [
        "`b` can no longer be seen, but may come from code that was not read.",
        "src/index.ts re-exports `kit-core`, whose names cannot be seen.",
      ],
    });
  });

  test("a base from elsewhere hides a removal, and a built-in one does not", async () => {
    const imports = ['import { Base } from "other";', 'import { EventEmitter } from "node:events";'];
    const found = await typescript(
      [...imports, "export class A extends Base { x() {} }", "export class B extends EventEmitter { y() {} on() {} }"],
      [...imports, "export class A extends Base {}", "export class B extends EventEmitter {}"],
    );
    expect(found.removed).toEqual(["B.y"]);
    expect(found.unseen).toEqual([expect.stringContaining("`A.x`")]);
  });
});

describe("JavaScript", () => {
  test("CommonJS exports, prototypes and a constructor's fields are read", async () => {
    const found = await commonjs(
      [
        "function Queue() { this.size = 0; this.limit = 9; }",
        "Queue.prototype.push = function () {};",
        "Queue.prototype.drain = function () {};",
        "exports.Queue = Queue;",
        "module.exports.version = 1;",
      ],
      ["class Queue { constructor() { this.size = 0; } push() {} }", "module.exports = { Queue };"],
    );
    expect(found).toEqual({ removed: ["Queue.drain", "Queue.limit", "version"] });
  });

  test("an untyped parameter is not known to be required, and one that was never read is not missed", async () => {
    const found = await commonjs(
      ["exports.a = (x) => x;", "exports.b = (x, unused) => x;", "exports.c = (x, y) => x + y;"],
      ["exports.a = (x, options) => x + options;", "exports.b = (x) => x;", "exports.c = (x) => x;"],
    );
    expect(found).toEqual({ changed: ["c no longer takes `y`"] });
  });

  test("typings say what is public, and a name that leaves them or the code is removed", async () => {
    const declared = (...names) => lines(...names.map((name) => `export function ${name}(): void;`));
    const written = (...names) => lines(...names.map((name) => `exports.${name} = () => {};`));
    const files = {
      "package.json": npm({ main: "index.js", types: "index.d.ts" }),
      "index.d.ts": declared("kept", "leftTypings", "leftCode"),
      "index.js": written("kept", "leftTypings", "leftCode", "undeclared"),
    };
    const edits = { "index.d.ts": declared("kept", "leftCode"), "index.js": written("kept", "leftTypings") };
    expect(await compare(files, edits)).toEqual({ removed: ["leftCode", "leftTypings"] });
  });

  test("a move from CommonJS to TypeScript changes nothing", async () => {
    const files = { "package.json": npm({ main: "index.js" }), "index.js": "exports.add = (a, b) => a + b;" };
    const edits = {
      "package.json": npm(),
      "index.js": null,
      "src/index.ts": "export const add = (a: number, b: number) => a + b;",
    };
    expect(await compare(files, edits)).toEqual({});
  });

  test("exports that a loop makes are unseen", async () => {
    const found = await commonjs(
      ["exports.a = 1;", "exports.b = 2;"],
      ["exports.a = 1;", "for (const k of ['b']) exports[k] = 2;"],
    );
    expect(found.removed).toBeUndefined();
    expect(found.unseen).toContain("index.js makes its exports at run time, so some cannot be seen.");
  });
});

describe("a package that cannot be compared says why", () => {
  const source = { "src/index.ts": "export const a = 1, b = 2;" };
  const edit = { "src/index.ts": "export const a = 1;" };

  test.each([
    ["private", { private: true }, "api.private"],
    ["only a command", { bin: "dist/index.js" }, "api.application"],
    ["an editor's extension", { engines: { vscode: "^1.90.0" } }, "api.application"],
  ])("%s", async (_, fields, id) => {
    expect(await compare({ "package.json": npm(fields), ...source }, edit)).toEqual({ off: [id] });
  });

  test("an entry point with no source", async () => {
    const found = await compare({ "package.json": npm(), "code/a.ts": "export const a = 1;" }, { "code/a.ts": "" });
    expect(found).toEqual({ unseen: ["This package has no entry point whose source could be found."] });
  });

  test("a file that does not parse", async () => {
    const found = await typescript(
      ["export const a = 1;", "export const b = 2;"],
      ["export const a = 1;", "export const b = {{;"],
    );
    expect(found.removed).toBeUndefined();
    expect(found.unseen).toContain("src/index.ts could not be parsed in full.");
  });

  test("a file that is too large", async () => {
    const found = await compare(
      { "package.json": npm(), ...source },
      { "src/index.ts": 'export const a = 1; export * from "./big";', "src/big.ts": "// …\n".repeat(300_000) },
    );
    expect(found.removed).toBeUndefined();
    expect(found.unseen).toContain("src/big.ts is too large to parse.");
  });

  test("a manifest that is not JSON", async () => {
    const found = await compare({ "package.json": npm(), ...source }, { "package.json": "{ name" });
    expect(found).toEqual({ unseen: [expect.stringContaining("package.json is not valid JSON")] });
  });
});

test("a rest parameter whose type is no array may be written out", async () => {
  const found = await typescript(
    ["export function sign(...args: Parameters<Signer>) {}", "export function sum(...all: number[]) {}"],
    ["export function sign(key: Key) {}", "export function sum(first: number) {}"],
  );
  expect(found).toEqual({ changed: ["sum requires `first`"] });
});

test("a base class that is typed as a constructor gives its members", async () => {
  const found = await typescript(
    ["export class Token { sign() {} verify() {} }"],
    ["interface Signs { sign(): void }", "const Base: new () => Signs = make();", "export class Token extends Base {}"],
  );
  expect(found).toEqual({ removed: ["Token.verify"] });
});

test("what is put on another name for `exports` is exported", async () => {
  const kept = ["var kit = exports;", "kit.a = function () {};"];
  expect(await commonjs([...kept, "kit.b = function () {};"], kept)).toEqual({ removed: ["b"] });
});

test("a wildcard that only opens the build's folder promises nothing", async () => {
  const files = {
    "package.json": npm({ exports: { ".": "./dist/index.js", "./dist/*": "./dist/*" } }),
    "src/index.ts": "export const a = 1;",
    "src/env.ts": "export const DEBUG = true;",
  };
  expect(await compare(files, { "src/env.ts": null })).toEqual({});
});

test("an entry point that a function makes is not called unchanged when only that function's body changes", async () => {
  const factory = (names) => ({ "create.js": `module.exports = function () { return { ${names} }; };` });
  const files = {
    "package.json": npm({ main: "index.js" }),
    "index.js": lines('module.exports = require("./create")();', "module.exports.version = 1;"),
    ...factory("spy, stub"),
  };
  expect(await compare(files, factory("spy"))).toEqual({
    unseen: ["index.js makes its exports at run time, so some cannot be seen."],
  });
});

test("files that a wildcard offers are not removed by becoming a build's", async () => {
  const sources = (folder, text) => ({ [`${folder}/index.js`]: text, [`${folder}/spy.js`]: text });
  const manifest = npm({ files: ["lib"], exports: { ".": "./lib/index.js", "./*": "./*" } });
  const found = await compare(
    { "package.json": manifest, ...sources("lib", "exports.a = 1;") },
    { ...sources("lib", null), ...sources("src", "exports.a = 1;") },
  );
  expect(found).toEqual({ unseen: [expect.stringMatching(/`kit\/lib\/spy.js`.* can no longer be seen/)] });
});

test("a wildcard over the whole package offers its scripts, and none for its TypeScript sources", async () => {
  const manifest = npm({ exports: { ".": "./lib/index.js", "./*": "./*" } });
  const files = (text) => ({ "lib/helper.js": text, "src/core.ts": text });
  const found = await compare(
    { "package.json": manifest, "lib/index.js": "export const a = 1;", ...files("export const b = 1;") },
    files(null),
  );
  expect(found).toEqual({ removed: ["kit/lib/helper.js (kit/lib/helper.js.b)"] });
});

test("a default export that goes is not called by a name that can still be imported", async () => {
  const named = "export function produce() {}";
  expect(await typescript([named, "export default produce;"], [named])).toEqual({ removed: ["default"] });
  expect(
    await typescript(["export default function produce() {}", "export const a = 1;"], ["export const a = 1;"]),
  ).toEqual({ removed: ["produce"] });
});

test("a member that is removed from a class is not also doubted on its instances", async () => {
  const source = (members) => [
    `export class Schema { ${members} }`,
    "export const json = new Schema();",
    "fill(json, more());",
    "json[key] = 1;",
  ];
  expect(await commonjs(source("a() {} b() {}"), source("a() {}"))).toEqual({ removed: ["Schema.b"] });
});

test("typings that declare one module in several files are read as one", async () => {
  const declared = (text) => `declare module "kit" {\n${text}\n}\n`;
  const files = {
    "package.json": npm({ main: undefined, types: "types/index.d.ts" }),
    "types/index.d.ts": `/// <reference path="model.d.ts" />\n${declared("interface Base { id: string }")}`,
    "types/model.d.ts": declared("interface Model extends Base { count(): number; find(): void }"),
  };
  const edits = { "types/model.d.ts": declared("interface Model extends Base { find(): void }") };
  expect(await compare(files, edits)).toEqual({ removed: ["Model.count"] });
});

test("the options inside an option are compared", async () => {
  const options = (retry) => [`export interface Options { retry?: ${retry} }`];
  const before = options("{ limit: number; delay: number } | false");
  expect(await typescript(before, options("{ limit: number }"))).toEqual({ removed: ["Options.retry.delay"] });
  expect((await typescript(before, options("Retry"))).removed).toBeUndefined();
});

test("a package with a command is a library too if Node finds an index.js that exports something", async () => {
  const files = { "package.json": npm({ main: undefined, bin: "bin/kit.js" }), "bin/kit.js": "run();" };
  const found = await compare({ ...files, "index.js": "exports.a = exports.b = 1;" }, { "index.js": "exports.a = 1;" });
  expect(found).toEqual({ removed: ["b"] });
});

test("a definition that was offered by two words is removed under both", async () => {
  const kept = "export const a = 1;";
  const found = await typescript([kept, "export function load() {}", "export { load as safeLoad };"], [kept]);
  expect(found).toEqual({ removed: ["load", "safeLoad"] });
});

test("a built-in base hides no removal when it is named by its namespace", async () => {
  const source = (member) => [
    `export class Error extends globalThis.Error { ${member} }`,
    `export interface Model extends NodeJS.EventEmitter { ${member} }`,
  ];
  expect(await typescript(source("code: number"), source(""))).toEqual({ removed: ["Error.code", "Model.code"] });
});

test("subpaths whose names warn users off are not promised", async () => {
  const exports = { ".": "./index.js", "./unsafe/*": "./lib/*", "./internal": "./lib/a.js" };
  const files = { "package.json": npm({ exports }), "index.js": "exports.a = 1;", "lib/a.js": "exports.b = 1;" };
  expect(await compare(files, { "lib/a.js": "exports.c = 1;" })).toEqual({});
});

test("an object that stands in for an enum is compared like one", async () => {
  const source = (keys) => [
    `export const Kind = Object.freeze({ ${keys} } as const);`,
    "export type Kind = (typeof Kind)[keyof typeof Kind];",
  ];
  expect(await typescript(source("A: 1, B: 2"), source("A: 1"))).toEqual({ removed: ["Kind.B"] });
});

test("of the typings for require and for import, the one that spells a class out is read", async () => {
  const files = {
    "package.json": npm({ exports: { types: { require: "./index.d.cts", default: "./index.d.ts" } } }),
    "index.d.cts": lines("declare const kit: { Client: typeof Client };", "export = kit;"),
    "index.d.ts": "export class Client { open(): void; close(): void }",
  };
  const found = await compare(files, { "index.d.ts": "export class Client { open(): void }" });
  expect(found).toEqual({ removed: ["Client.close"] });
});
