import { expect, test } from "vitest";
import { compare, lines } from "./compare.ts";

const CRATE = lines("[package]", 'name = "my-kit"', 'version = "1.0.0"', 'edition = "2021"');
const rust = (before, after) =>
  compare({ "Cargo.toml": CRATE, "src/lib.rs": lines(...before) }, { "src/lib.rs": lines(...after) });

test("only what can be reached from the root counts, and `pub(crate)` is a removal", async () => {
  const files = {
    "Cargo.toml": CRATE,
    "src/lib.rs": lines("mod client;", "pub mod net;", "pub use client::Client;"),
    "src/client.rs": lines(
      "pub struct Client { pub port: u16 }",
      "impl Client { pub fn close(&self) {} }",
      "pub fn unreached() {}",
    ),
    "src/net/mod.rs": "pub enum Kind { Tcp, Udp }",
  };
  const edits = {
    "src/client.rs": lines("pub struct Client { port: u16 }", "impl Client { pub(crate) fn close(&self) {} }"),
    "src/net/mod.rs": "pub enum Kind { Tcp, Quic }",
  };
  expect(await compare(files, edits)).toEqual({
    removed: ["my_kit::Client::close", "my_kit::Client::port", "my_kit::net::Kind::Udp"],
    added: ["my_kit::net::Kind::Quic"],
  });
});

test("a removal under several paths is one finding, and a move behind a re-export is none", async () => {
  const prelude = "pub mod prelude { pub use crate::*; }";
  const found = await rust(
    [prelude, "pub fn gone() {}", "pub fn moved() {}"],
    [prelude, "mod inner { pub fn moved() {} }", "pub use inner::*;"],
  );
  expect(found).toEqual({ removed: ["my_kit::gone"] });
});

test("the number of parameters is compared", async () => {
  const found = await rust(
    ["pub fn open(path: &str) {}", "pub fn read(a: u8) {}", "pub trait Sink { fn put(&self, a: u8, b: u8); }"],
    ["pub fn open(path: &str, mode: u8) {}", "pub fn read(b: u8) {}", "pub trait Sink { fn put(&self, a: u8); }"],
  );
  expect(found).toEqual({ changed: ["my_kit::Sink::put no longer takes `b`", "my_kit::open requires `mode`"] });
});

test("hidden items and tests are not promised, and a method may move into a trait", async () => {
  const found = await rust(
    [
      "#[doc(hidden)] pub fn __private() {}",
      "#[cfg(test)] pub mod tests {}",
      "pub struct A;",
      "impl A { pub fn default() {} }",
    ],
    ["pub struct A;", "impl Default for A { fn default() {} }"],
  );
  expect(found).toEqual({});
});

test("items inside a `cfg_*!` macro are read, and so are exported macros", async () => {
  const found = await rust(
    ["pub fn wrapped() {}", "cfg_net! { pub fn gone() {} }", "#[macro_export] macro_rules! ready { () => {} }"],
    ["cfg_if! { if #[cfg(unix)] { pub fn wrapped() {} } else { } }"],
  );
  expect(found).toEqual({ removed: ["my_kit::gone", "my_kit::ready!"] });
});

test("a macro is read up to its own syntax, and `bitflags!` in full", async () => {
  const crate = (variants, flags) => [
    `c_enum! { pub enum Signal { ${variants} } impl TryFrom<i32> }`,
    "pub use self::Signal::*;",
    `bitflags::bitflags! { pub struct Mode: u8 { ${flags} const _ = !0; } }`,
  ];
  const before = [...crate("Hup, Int", "const READ = 1; const WRITE = 2;"), "#[test] pub fn works() {}"];
  expect(await rust(before, crate("Hup", "const READ = 1;"))).toEqual({
    removed: ["my_kit::Mode::WRITE", "my_kit::Signal::Int"],
  });
});

test("a name that a macro may make is doubted, not removed", async () => {
  const found = await rust(["pub struct Id;", "pub struct Gone;", "pub fn a() {}"], ["newtype!(Id);", "pub fn a() {}"]);
  expect(found).toEqual({
    removed: ["my_kit::Gone"],
    unseen: ["`my_kit::Id` can no longer be seen, but may come from code that was not read."],
  });
});

test.each([
  ["a crate that is not published", `${CRATE}publish = false`, "src/lib.rs", "api.private"],
  ["a binary", CRATE, "src/main.rs", "api.application"],
  ["a library for other languages", `${CRATE}[lib]\ncrate-type = ["cdylib"]`, "src/lib.rs", "api.application"],
])("%s has no API", async (_, manifest, file, id) => {
  expect(await compare({ "Cargo.toml": manifest, [file]: "pub fn a() {}" }, { [file]: "" })).toEqual({ off: [id] });
});

test("a crate is private if its workspace says so", async () => {
  const files = {
    "Cargo.toml": lines("[workspace]", 'members = ["kit"]', "[workspace.package]", "publish = false"),
    "kit/Cargo.toml": `${CRATE}publish.workspace = true`,
    "kit/src/lib.rs": "pub fn a() {}",
  };
  expect(await compare(files, { "kit/src/lib.rs": "" }, "kit")).toEqual({ off: ["api.private"] });
});
