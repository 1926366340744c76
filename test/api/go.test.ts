import { expect, test } from "vitest";
import { compare, lines } from "./compare.ts";

const MODULE = { "go.mod": "module example.com/kit\n" };
const source = (name, ...code) => lines(`package ${name}`, ...code);
const go = (before, after) =>
  compare({ ...MODULE, "kit.go": source("kit", ...before) }, { "kit.go": source("kit", ...after) });

test("exported functions, constants, fields and methods are the API", async () => {
  const found = await go(
    [
      "const ( A = iota; B; c )",
      "type Client struct { Host, Port string; open bool }",
      "func (c *Client) Close() {}",
      "type Store[T any] interface { Get() T }",
      "func helper() {}",
    ],
    ["const A = 0", "type Client struct { Host string }", "func New() {}"],
  );
  expect(found).toEqual({
    removed: ["kit.B", "kit.Client.Close", "kit.Client.Port", "kit.Store (kit.Store.Get)"],
    added: ["kit.New"],
  });
});

test("a new parameter is a change, unless it is variadic", async () => {
  const found = await go(
    ["func Dial(host string) {}", "func New(name string) {}"],
    ["func Dial(ctx Context, host string) {}", "func New(title string, options ...Option) {}"],
  );
  expect(found).toEqual({ changed: ["kit.Dial requires `ctx`"] });
});

test("internal packages, commands, tests and ignored files are not the API", async () => {
  const files = {
    "internal/wire/wire.go": source("wire", "func Send() {}"),
    "cmd/kit/main.go": source("main", "func Run() {}"),
    "kit_test.go": source("kit", "func TestA() {}"),
    "gen.go": `//go:build ignore\n\n${source("kit", "func Generate() {}")}`,
    "codec/codec.go": source("codec", "func Encode() {}"),
  };
  const gone = Object.fromEntries(Object.keys(files).map((path) => [path, null]));
  const found = await compare({ ...MODULE, "kit.go": source("kit", "func A() {}"), ...files }, gone);
  expect(found).toEqual({ removed: ["codec (codec.Encode)"] });
});

test("a package that becomes a module of its own is not removed", async () => {
  const files = { ...MODULE, "kit.go": source("kit", "func A() {}"), "otel/otel.go": source("otel", "func B() {}") };
  expect(await compare(files, { "otel/go.mod": "module example.com/kit/otel\n" })).toEqual({
    unseen: [expect.stringContaining("`otel.B`")],
  });
});

test("an embedded type promotes its methods, and a removal from it is one finding", async () => {
  const heirs = ["type Client struct { *Base }", "type Alias = Client"];
  const found = await go(
    ["type Base struct{}", ...heirs, "func (b *Base) Ping() {}", "func (c Client) Close() {}"],
    ["type Base struct{}", ...heirs, "func (b *Base) Close() {}"],
  );
  expect(found).toEqual({ removed: ["kit.Base.Ping"], added: ["kit.Base.Close"] });
});

test("a type that moves to an internal package behind an alias keeps its members", async () => {
  const type = ["type Span struct { ID int }", "func (s Span) End() {}"];
  const edits = {
    "kit.go": source("kit", 'import "example.com/kit/internal/core"', "type Span = core.Span"),
    "internal/core/core.go": source("core", ...type),
  };
  expect(await compare({ ...MODULE, "kit.go": source("kit", ...type) }, edits)).toEqual({});
});

test("a type from another module may supply any method", async () => {
  const found = await go(
    ["type Log struct{}", "func (l Log) Info() {}"],
    ['import "other.dev/base"', "type Log struct{ base.Logger }"],
  );
  expect(found.removed).toBeUndefined();
  expect(found.unseen).toEqual([expect.stringContaining("`kit.Log.Info`")]);
});

test("a module of commands is an application", async () => {
  const files = {
    ...MODULE,
    "main.go": source("main", "func Run() {}"),
    "internal/a/a.go": source("a", "func A() {}"),
  };
  expect(await compare(files, { "main.go": source("main") })).toEqual({ off: ["api.application"] });
});

test("a module with a program at its top is an application, whatever its other packages export", async () => {
  const files = { ...MODULE, "main.go": source("main"), "ui/ui.go": source("ui", "func Draw() {}", "func Fill() {}") };
  expect(await compare(files, { "ui/ui.go": source("ui", "func Draw() {}") })).toEqual({ off: ["api.application"] });
});
