#!/usr/bin/env node
// Loads the chunks from V8's code cache, since compiling them takes longer than a small release does. V8 refuses a
// cache that another version of Node made, and then compiles as usual.
const { existsSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { availableParallelism } = require("node:os");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

const CHUNKS = `${__dirname}/chunks`;
const SPRINT_MS = 1000;
const warmingUp = process.env.WRITE_CODE_CACHE;
const loaded = new Map();
const cacheOf = (file) => `${CHUNKS}/${file}.cache`;

// On two cores, V8's optimising compiler takes the one that git needs, and a short run ends before it has paid off.
let isSprinting = availableParallelism() <= 2 && !warmingUp;
const optimise = (isOn) => setFlagsFromString(isOn ? "--opt" : "--no-opt");
setTimeout(() => {
  isSprinting = false;
  optimise(true);
}, SPRINT_MS).unref();

/** A cache, Node's own too, is good only under the flags that it was made with. */
function withUsualFlags(work) {
  optimise(true);
  const result = work();
  optimise(!isSprinting);
  return result;
}

function compile(file) {
  const filename = `${CHUNKS}/${file}`;
  const source = `(function (module, exports, require, __dirname, __filename) {${readFileSync(filename, "utf8")}\n})`;
  const cachedData = existsSync(cacheOf(file)) ? readFileSync(cacheOf(file)) : undefined;
  const script = withUsualFlags(() => new Script(source, { filename, cachedData }));
  if (warmingUp) process.on("exit", () => writeFileSync(cacheOf(file), script.createCachedData()));
  return script;
}

function load(name) {
  if (!name.startsWith("./")) return withUsualFlags(() => require(name));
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
