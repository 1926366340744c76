import { expect, test } from "vitest";
import { compare, lines } from "./compare.ts";

const PROJECT = lines("[project]", 'name = "kit"', 'version = "1.0.0"');
const INIT = "src/kit/__init__.py";
const python = (before, after) =>
  compare({ "pyproject.toml": PROJECT, [INIT]: lines(...before) }, { [INIT]: lines(...after) });

test("a name is found once, under its shortest import, through private modules and subclasses", async () => {
  const client = (...methods) =>
    lines("class Base:", ...methods.map((name) => `    def ${name}(self): ...`), "class Client(Base): ...");
  const files = {
    "pyproject.toml": PROJECT,
    [INIT]: lines("from ._client import Base, Client", "from .tools import *"),
    "src/kit/_client.py": `${client("open", "close", "_reset")}def helper(): ...\n`,
    "src/kit/tools.py": lines("def pack(): ...", "def unpack(): ..."),
    "src/kit/old.py": "def run(): ...",
    "tests/test_kit.py": "def test_a(): ...",
  };
  const edits = {
    "src/kit/_client.py": client("open"),
    "src/kit/tools.py": "def pack(): ...",
    "src/kit/old.py": null,
    "tests/test_kit.py": null,
  };
  expect(await compare(files, edits)).toEqual({ removed: ["kit.Base.close", "kit.old (kit.old.run)", "kit.unpack"] });
});

test("`__all__` says what is public, and a name that only leaves it still works", async () => {
  const found = await python(
    ['__all__ = ["a", "b", "c"]', "def a(): ...", "def b(): ...", "def c(): ...", "def helper(): ..."],
    ['__all__ = ["a"]', "def a(): ...", "def b(): ..."],
  );
  expect(found).toEqual({ removed: ["kit.c"] });
});

test("without `__all__`, imports, type variables, loggers and a submodule's tables are not the API", async () => {
  const files = {
    "pyproject.toml": PROJECT,
    [INIT]: lines("import os", "from typing import TypeVar", 'T = TypeVar("T")', "log = getLogger()", "LIMIT = 3"),
    "src/kit/text.py": lines("from .other import thing", 'PATTERN = "a+"', "def wrap(): ..."),
  };
  expect(await compare(files, { [INIT]: "", "src/kit/text.py": "def wrap(): ..." })).toEqual({
    removed: ["kit.LIMIT"],
  });
});

test("parameters are compared by position and by name", async () => {
  const found = await python(
    [
      "def renamed(path): ...",
      "def positional(path, /): ...",
      "def keyword(a, b=1): ...",
      "def needs(a, b=1): ...",
      "def swallows(a, *, b=1): ...",
      "@dataclass",
      "class Point:",
      "    x: int",
    ],
    [
      "def renamed(file): ...",
      "def positional(file, /): ...",
      "def keyword(a, *, b=1): ...",
      "def needs(a, b): ...",
      "def swallows(a, **kwargs): ...",
      "@dataclass",
      "class Point:",
      "    x: int",
      "    y: int",
    ],
  );
  expect(found.changed).toEqual([
    "kit.Point requires `y`",
    "kit.keyword takes `b` only by name",
    "kit.needs requires `b`",
    "kit.renamed no longer takes `path`",
  ]);
});

test("an unknown decorator may change how a function is called", async () => {
  expect(await python(["def run(a): ..."], ["@inject", "def run(context, a): ..."])).toEqual({});
});

test("a module's `__getattr__` keeps the names that it answers to", async () => {
  const before = ["def a(): ...", "def old(): ...", "def gone(): ..."];
  const shim = ["def a(): ...", "def __getattr__(name):"];
  const literal = await python(before, [
    ...shim,
    '    if name == "old":',
    "        return a",
    "    raise AttributeError",
  ]);
  expect(literal).toEqual({ removed: ["kit.gone"] });

  const computed = await python(before, [...shim, "    return load(name)"]);
  expect(computed.removed).toBeUndefined();
  expect(computed.unseen).toContain("src/kit/__init__.py makes names at run time, which cannot be seen.");
});

test.each([
  ["a comparison with a table", ["    if name in _OLD:", "        return _OLD[name]"]],
  ["a look-up in a table", ["    value = _OLD.get(name)", "    if value:", "        return value"]],
])("a name that `__getattr__` serves by %s is removed with it", async (_, body) => {
  const tombstones = ["    if name in _GONE:", "        raise AttributeError(_GONE[name])"];
  const kept = ['__all__ = ["a"]', "def a(): ..."];
  const before = [...kept, '_OLD = {"old": a}', '_GONE = {"older": "Use a."}', "def __getattr__(name):"];
  expect((await python([...before, ...tombstones, ...body], kept)).removed).toEqual(["kit.old"]);
});

test("a stream supplies the methods of a stream, and no others", async () => {
  const head = ["import io", "class Body(io.IOBase):"];
  const found = await python([...head, "    def tell(self): ...", "    def headers(self): ..."], [...head, "    pass"]);
  expect(found).toEqual({ removed: ["kit.Body.headers"] });
});

test("an outside base or a metaclass may supply a member, and a standard base supplies only its own", async () => {
  const classes = (body) => [
    "from other import Model, Meta",
    ...["A(Model)", "B(metaclass=Meta)", "C(dict)"].flatMap((head) => [`class ${head}:`, ...body]),
  ];
  const found = await python(classes(["    def get(self): ...", "    def save(self): ..."]), classes(["    pass"]));
  expect(found.removed).toEqual(["kit.C.save"]);
  expect(found.unseen).toEqual([expect.stringMatching(/kit\.A\.save.*kit\.B\.save.* can no longer be seen/)]);
});

test("a package that moves into src, and a module that becomes a package, are the same", async () => {
  const files = { "setup.py": 'setup(name="kit")', "kit/__init__.py": "", "kit/io.py": "def read(): ..." };
  const edits = {
    ...{ "setup.py": null, "kit/__init__.py": null, "kit/io.py": null, "pyproject.toml": PROJECT, [INIT]: "" },
    "src/kit/io/__init__.py": "from ._read import read",
    "src/kit/io/_read.py": "def read(): ...",
  };
  expect(await compare(files, edits)).toEqual({});
});

test.each([
  ["a private one", `${PROJECT}classifiers = ["Private :: Do Not Upload"]`, "api.private"],
  ["a command", `${PROJECT}[project.scripts]\nkit = "kit.cli:main"`, "api.application"],
  ["one that is not packaged", `${PROJECT}[tool.uv]\npackage = false`, "api.application"],
])("%s has no API", async (_, manifest, id) => {
  const files = { "pyproject.toml": manifest, [INIT]: "", "src/kit/cli.py": "def main(): ...\ndef parse(): ..." };
  expect(await compare(files, { "src/kit/cli.py": "def main(): ..." })).toEqual({ off: [id] });
});

test("a submodule is compared though its package imports it and leaves it out of __all__", async () => {
  const files = {
    "pyproject.toml": PROJECT,
    "kit/__init__.py": lines("from . import errors", "__all__ = []"),
    "kit/errors.py": lines("class Old(Exception): pass", "class Kept(Exception): pass"),
  };
  const found = await compare(files, { "kit/errors.py": lines("class Kept(Exception): pass") });
  expect(found).toEqual({ removed: ["kit.errors.Old"] });
});

test("a parameter that *args and **kwargs used to hand on is not newly required", async () => {
  const found = await python(
    ["def connect(*args, **kwargs): ...", "def send(body=None, *args, **kwargs): ..."],
    ["def connect(host, port=None): ...", "def send(body, *args, **kwargs): ..."],
  );
  expect(found).toEqual({ changed: ["kit.send requires `body`"] });
});
