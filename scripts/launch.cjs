#!/usr/bin/env node
// Loads the chunks from V8's code cache, since compiling them takes longer than a small release does. V8 refuses a
// cache that another version of Node made, and then compiles as usual.
const { existsSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { Script } = require("node:vm");

const CHUNKS = `${__dirname}/chunks`;
const warmingUp = process.env.WRITE_CODE_CACHE;
const loaded = new Map();
const cacheOf = (file) => `${CHUNKS}/${file}.cache`;

function compile(file) {
  const filename = `${CHUNKS}/${file}`;
  const source = `(function (module, exports, require, __dirname, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const cachedData = existsSync(cacheOf(file)) ? readFileSync(cacheOf(file)) : undefined;
  const script = new Script(source, { filename, cachedData });
  if (warmingUp) process.on("exit", () => writeFileSync(cacheOf(file), script.createCachedData()));
  return script;
}

function load(name) {
  if (!name.startsWith("./")) return require(name);
  const file = name.slice(2);
  if (!loaded.has(file)) {
    const chunk = { exports: {} };
    loaded.set(file, chunk);
    compile(file).runInThisContext()(chunk, chunk.exports, load, CHUNKS, `${CHUNKS}/${file}`);
  }
  return loaded.get(file).exports;
}

if (warmingUp) {
  process.setMaxListeners(0);
  for (const file of readdirSync(CHUNKS)) if (file.endsWith(".js") && !existsSync(cacheOf(file))) compile(file);
}
load("./program.js");
