import { describe, expect, test } from "vitest";
import { applyEdit } from "../../src/files/edit.ts";
import { planNextVersion } from "../../src/files/versions/next.ts";
import { planVersionFiles } from "../../src/files/versions.ts";
import { inEnglish } from "../helpers/release.ts";
import { createRepo } from "../helpers/repo.ts";
import { NO_SETTINGS, releaseOf, wholeOf } from "./release.ts";

const VERSIONS = ["1.0.0", "1.1.0", "1.2.0"];

/** A repository whose releases each commit `filesOf(version)`. With `early`, a later commit gets the tag. */
function history(filesOf, { versions = VERSIONS, prefix = "v", early = false } = {}) {
  const repo = createRepo();
  for (const version of versions) {
    repo.commit(`Release ${version}`, filesOf(version));
    if (early) repo.commit("Work");
    repo.tag(prefix + version);
  }
  const last = versions.at(-1);
  /** What the next release changes: each file's new text, where each edit was learned, and the warnings. */
  async function plan({ version = "1.3.0", previous = last, settings = {}, ...more } = {}) {
    const [commit, tagged] = repo.git("rev-parse", "HEAD", prefix + previous).split("\n");
    const since = { version: previous, tag: prefix + previous, commit: tagged };
    const release = wholeOf(releaseOf({ name: "app", version, commit, previous: since, ...more }));
    const all = { ...NO_SETTINGS, version: settings };
    const { edits, warnings } = await planVersionFiles(repo.dir, release, all, "2026-03-04");
    const committed = (path) => Buffer.from(`${repo.git("show", `HEAD:${path}`)}\n`);
    const files = Object.fromEntries(edits.map((edit) => [edit.path, String(applyEdit(committed(edit.path), edit))]));
    const next = () => planNextVersion(repo.dir, release, all, edits);
    return { files, why: edits.map(({ why }) => why?.en), warnings: inEnglish(warnings), next };
  }
  return { ...repo, plan };
}

const constant = (version) => ({ "lib/version.rb": `VERSION = "${version}"\n` });
const dependency = (name, version) =>
  `<dependency>\n<name>${name}</name>\n<version>${version}</version>\n</dependency>\n`;

describe("lines that moved with the version", () => {
  const everyForm = (version) => {
    const [major, minor, patch] = version.split(".");
    return {
      ...constant(version),
      "README.md": `Get app-${version}-linux.zip, or ask for app ~> ${major}.${minor}.\n`,
      "app.h": `#define APP_MAJOR ${major}\n#define APP_MINOR ${minor}\n#define APP_PATCH ${patch}\n#define APP_HEX (APP_MAJOR << 16)\n#define ABI_MAJOR 1\n`,
      "tiny.h": `#define TINYAPP_MAJOR ${major}\n#define TINYAPP_MINOR ${minor}\n#define TINYAPP_PATCH ${patch}\n`,
      "snapshots.md": `app:${version} is out, and app:${major}.${Number(minor) + 1}.0-SNAPSHOT is coming.\n`,
      "App.php": `const MAJOR_VERSION = ${major};\nconst MINOR_VERSION = ${minor};\nconst RELEASE_VERSION = ${patch};\n`,
      "app.rc": `FILEVERSION ${major},${minor},${patch},0\r\nVALUE "FileVersion", "${version}.0"\n`,
      "native/linux/package.json": `{\n  "version": "${version}"\n}\n`,
    };
  };

  test.each([false, true])("are bumped in every form (the bump came before the tag: %s)", async (early) => {
    const { files, why, warnings } = await history(everyForm, { early }).plan({ version: "2.0.1" });
    expect(files).toEqual(everyForm("2.0.1"));
    expect(new Set(why)).toEqual(new Set(["as in v1.2.0"]));
    expect(warnings).toEqual([]);
  });

  test("are found again after a formatter has spaced them out", async () => {
    const repo = history((version) => ({ "state.json": `{".":"${version}"}\n` }));
    repo.commit("Format", { "state.json": '{ ".": "1.2.0" }\n' });
    expect((await repo.plan()).files).toEqual({ "state.json": '{ ".": "1.3.0" }\n' });
  });

  test("are found again by their coordinate after a rewrite, and another's coordinate is left alone", async () => {
    const repo = history((version) => ({ "README.md": `compile 'org.acme:app:${version}'\n` }));
    const readme = (version) => `implementation("org.acme:app:${version}")\nimplementation("org.other:lib:1.2.0")\n`;
    repo.commit("Use Kotlin", { "README.md": readme("1.2.0") });
    expect(await repo.plan()).toMatchObject({ files: { "README.md": readme("1.3.0") }, warnings: [] });
  });

  test("may hold the numbers in hexadecimal", async () => {
    const repo = history((version) => ({ "app.h": `#define APP_VERSION_NUM 0x010${version[2]}00\n` }));
    expect((await repo.plan({ version: "1.26.3" })).files).toEqual({ "app.h": "#define APP_VERSION_NUM 0x011a03\n" });
  });

  test("keep a packing that has changed since", async () => {
    const repo = history((version) => ({ "app.h": `#define APP_VERSION_ID 100${version[2]}00\n` }));
    repo.commit("Shorten it", { "app.h": "#define APP_VERSION_ID 10200\n" });
    expect((await repo.plan()).files).toEqual({ "app.h": "#define APP_VERSION_ID 10300\n" });
  });

  test("may have come just before the last release, which first set them", async () => {
    const repo = history(constant, { versions: ["1.0.0", "1.1.0"] });
    repo.commit("Add a plug-in", { "plugin.json": '"version": "0.1.0"\n' });
    repo.commit("Release 1.2.0", { ...constant("1.2.0"), "plugin.json": '"version": "1.2.0"\n' });
    repo.tag("v1.2.0");
    expect((await repo.plan({ previous: "1.2.0" })).files["plugin.json"]).toBe('"version": "1.3.0"\n');
  });

  test("may hold HEAD-SNAPSHOT between releases", async () => {
    const repo = history((version) => ({ "build.xml": `<version>${version}</version>\n` }));
    repo.commit("Go on", { "build.xml": "<version>HEAD-SNAPSHOT</version>\n" });
    const { files, next } = await repo.plan();
    expect(files).toEqual({ "build.xml": "<version>1.3.0</version>\n" });
    const { edits, message } = await next();
    expect(message).toBe("Go back to HEAD-SNAPSHOT");
    expect(String(applyEdit(Buffer.from(files["build.xml"]), edits[0]))).toBe("<version>HEAD-SNAPSHOT</version>\n");
  });

  test("may give the minor number three digits and the patch two", async () => {
    const repo = history((version) => ({ "app.h": `#define APP_VERSION 100${version[2]}00\n` }));
    expect((await repo.plan({ version: "1.26.3" })).files).toEqual({ "app.h": "#define APP_VERSION 102603\n" });
  });

  test("may end a span of patches, which a new series does not lengthen", async () => {
    const table = (version) => ({ "README.md": version === "1.1.0" ? "Soon\n" : `| JDK 21 | 1.2.0 - ${version} |\n` });
    const repo = history(table, { versions: ["1.1.0", "1.2.1", "1.2.2"] });
    expect((await repo.plan({ version: "1.2.3" })).files).toEqual(table("1.2.3"));
    expect((await repo.plan()).files).toEqual({});
  });

  test("are given up once a release has set them to something else", async () => {
    const other = (version) => ({ "deps.toml": `[other]\nversion = "${version === "1.2.0" ? "1.1" : version}"\n` });
    const repo = history((version) => ({ ...constant(version), ...other(version) }));
    expect(await repo.plan()).toEqual(expect.objectContaining({ files: constant("1.3.0"), warnings: [] }));
  });

  test("may be a long row of badges", async () => {
    const badges = (version) => ({ "README.md": `${"![ci](ci.svg) ".repeat(100)}![v](version-${version}-blue.svg)\n` });
    expect((await history(badges).plan()).files).toEqual(badges("1.3.0"));
  });

  test("take the release's date, in their own form", async () => {
    const dated = (version, day) => ({
      "app.1": `.TH APP 1 "${day ? `January ${day}, 2026` : "March 4, 2026"}" "app ${version}"\n`,
      "CITATION.cff": `version: ${version}\ndate-released: ${day ? `2026-01-0${day}` : "2026-03-04"}\nborn: 2020-01-01\n`,
    });
    const { files } = await history((version) => dated(version, VERSIONS.indexOf(version) + 1)).plan();
    expect(files).toEqual(dated("1.3.0"));
  });

  test("are told from a dependency that has the same shape and number", async () => {
    const project = (version, more = "") => ({ "app.xml": `${more}<app>\n<version>${version}</version>\n</app>\n` });
    const repo = history(project);
    repo.commit("Depend", project("1.2.0", dependency("other", "1.2.0")));
    expect((await repo.plan()).files).toEqual(project("1.3.0", dependency("other", "1.2.0")));
  });

  test("are followed into a moved file, and caught up when they fell behind", async () => {
    const repo = history((version) => constant(version === "1.2.0" ? "1.1.0" : version));
    repo.commit("Move", { "lib/version.rb": null, "src/version.rb": "VERSION = '1.1.0'\n" });
    expect((await repo.plan()).files).toEqual({ "src/version.rb": "VERSION = '1.3.0'\n" });
  });

  test("stay out of a patch release if earlier patches left them out", async () => {
    const filesOf = (version) => ({ ...constant(version), "README.md": `app ^${version.replace(/\d+$/, "0")}\n` });
    const repo = history(filesOf, { versions: ["1.0.0", "1.1.0", "1.1.1", "1.2.0"] });
    expect((await repo.plan({ version: "1.2.1" })).files).toEqual(constant("1.2.1"));
    expect((await repo.plan()).files).toEqual(filesOf("1.3.0"));
  });

  test("are bumped on main after a hotfix on a side branch", async () => {
    const filesOf = (version) => ({ ...constant(version), "package.json": `{"version":"${version}"}\n` });
    const repo = history(filesOf);
    repo.git("switch", "-qc", "hotfix");
    repo.commit("Release 1.2.1", filesOf("1.2.1"));
    repo.tag("v1.2.1");
    repo.git("switch", "-q", "main");
    expect(await repo.plan({ previous: "1.2.1" })).toMatchObject({ files: filesOf("1.3.0"), warnings: [] });
    expect((await repo.plan({ previous: "1.2.1", settings: { learn: false } })).files).toEqual({
      "package.json": '{"version":"1.3.0"}\n',
    });
  });

  test("are reported when the edit cannot be made", async () => {
    const repo = history((version) => ({
      ...constant(version),
      "c.c": `// ${version}\n`,
      "a.c": `v = "${version}"\n`,
      "b.c": `v("${version}")\n`,
    }));
    repo.commit("Rework", {
      "lib/version.rb": 'PARSER_VERSION = "1.2.0"\n',
      "c.c": null,
      "a.c": "v = read()\n",
      "b.c": 'v("7.0.0")\n',
    });
    const { files, warnings } = await repo.plan();
    expect(files).toEqual({});
    expect(warnings).toEqual([
      expect.stringContaining('in a.c, but its line is no longer there: v = "1.2.0"'),
      expect.stringContaining("in b.c, but that line now holds 7.0.0"),
      expect.stringContaining("v1.2.0 set the version in c.c, which is gone"),
      expect.stringContaining("in lib/version.rb, but its line is no longer there"),
    ]);
  });

  test("yield to the settings", async () => {
    const repo = history((version) => ({ ...constant(version), "docs/a.md": `app ${version}\n` }));
    expect((await repo.plan({ settings: { learn: false } })).files).toEqual({});
    expect((await repo.plan({ settings: { files: ["!docs/**"] } })).files).toEqual(constant("1.3.0"));
  });
});

test.each([false, true])("lines that merely hold the number stay (the bump came before the tag: %s)", async (early) => {
  const filesOf = (version) => {
    const sofar = VERSIONS.slice(0, VERSIONS.indexOf(version) + 1).reverse();
    return {
      ...constant(version),
      "deps.txt": `other==${version === "1.0.0" ? "0.4.0" : version}\nsteady==1.2.0\n`,
      "api.py": `# Changed in ${version}\n`,
      "app.metainfo.xml": sofar.map((each) => `<release version="${each}"/>\n`).join(""),
      "guide.md": `A flag <sup>${version === "1.2.0" ? version : "master"}</sup>\n`,
      "CHANGELOG.md": `Latest: ${version}\n`,
      "dist/app.js": `// app ${version}\n`,
    };
  };
  expect(await history(filesOf, { early }).plan()).toMatchObject({ files: constant("1.3.0"), warnings: [] });
});

describe("with a tag for each package", () => {
  const pin = (version) => `{\n  "dependencies": {\n    "app": "^${version}",\n    "app-kit": "^1.2.0"\n  }\n}\n`;
  const filesOf = (version) => ({
    "package.json": '{"private":true,"workspaces":["packages/*"]}\n',
    "packages/app/version.ts": `export const version = "${version}";\n`,
    "packages/kit/version.ts": `export const version = "${version}";\n`,
    "packages/kit/package.json": pin(version),
    "examples/old/package.json": pin(version),
  });

  test("a line must name the package or be its version line, and new examples follow the old", async () => {
    const repo = history(filesOf, { prefix: "app@" });
    repo.commit("Add", { "examples/new/package.json": pin("1.2.0"), "packages/app/jsr.json": '{"version":"1.2.0"}\n' });
    expect((await repo.plan({ path: "packages/app" })).files).toEqual({
      "packages/app/version.ts": 'export const version = "1.3.0";\n',
      "packages/app/jsr.json": '{"version":"1.3.0"}\n',
      "examples/old/package.json": pin("1.3.0"),
      "examples/new/package.json": pin("1.3.0"),
    });
  });

  test("the root does not take the line of a child that was tagged with it", async () => {
    const repo = history((version) => ({ ...constant(version), "kit/version.rb": `VERSION = "${version}"\n` }));
    for (const version of VERSIONS) repo.git("tag", `kit-v${version}`, `v${version}`);
    expect((await repo.plan()).files).toEqual(constant("1.3.0"));
  });
});

test("a file in UTF-16 is learned from, and a binary one is not", async () => {
  const repo = history((version) => ({
    "app.rc": Buffer.from(`\ufeffVALUE "FileVersion", "${version}"\n`, "utf16le"),
    "app.bin": `\0\nversion = "${version}"\n`,
  }));
  expect(Object.keys((await repo.plan()).files)).toEqual(["app.rc"]);
});

test("release-please's manifest and marked lines keep step, with no history to learn from", async () => {
  const filesOf = (version, date) => ({
    ".release-please-manifest.json": `{".": "${version}", "kit": "1.2.0"}\n`,
    "a.go": `v = "${version}" // x-release-please-version\nminor = ${version[2]} // x-release-please-minor\nother = "1.2.0"\n`,
    "b.md": `<!-- x-release-please-start-version -->\napp@${version}\n<!-- x-release-please-end -->\n1.2.0\n`,
    "c.txt": `${date} # x-release-please-date\n`,
  });
  const others = {
    "kit/a.go": 'v = "1.2.0" // x-release-please-version\n',
    "d.md": "9.9.9 x-release-please-version\n",
  };
  const repo = history(() => ({ ...filesOf("1.2.0", "2026-01-01"), ...others }), { versions: ["1.2.0"] });
  expect((await repo.plan()).files).toEqual(filesOf("1.3.0", "2026-03-04"));
});

test("release-please's manifest may lie in the folder of the only package", async () => {
  const manifest = (version) => ({ "v1/.release-please-manifest.json": `{"v1": "${version}"}\n` });
  const example = { "example/.release-please-manifest.json": '{".": "1.2.0"}\n' };
  expect((await history(manifest, { versions: ["1.2.0"] }).plan()).files).toEqual(manifest("1.3.0"));
  expect((await history(() => example, { versions: ["1.2.0"] }).plan()).files).toEqual({});
});

test("an ecosystem's usual place is bumped although no release has shown it", async () => {
  const usual = (version, locked) => ({
    ...constant(version),
    "lib/app/version.rb": `VERSION = "${version}".freeze\n`,
    "setup.py": `setup(name="app", version="${version}", python_requires=">=3.9")\n`,
    "build.gradle": `version = '${version}'\napi group: 'a', name: 'b', version: '1.2.0'\n`,
    "src/app/_version.py": `__version__ = "${version}"\n`,
    "app/__init__.py": `VERSION = (${version.replaceAll(".", ", ")})\n`,
    "pubspec.yaml": `version: ${version}\ndependencies:\n  other:\n    version: 1.2.0\n`,
    "App.podspec": `s.version = '${version}'\ns.swift_version = '1.2.0'\n`,
    "Gemfile.lock": `PATH\n  remote: .\n  specs:\n    app (${locked})\n\nGEM\n  specs:\n    other (1.2.0)\n`,
  });
  const repo = history(constant);
  repo.commit("Package it", {
    ...usual("1.2.0", "1.1.0"),
    "mix.exs": '@version "0.4.0"\n',
    "tests/__init__.py": '__version__ = "1.2.0"\n',
    "shard.yml": "version: 0.1.0\ndependencies:\n  other:\n    version: 1.2.0\n",
  });
  expect((await repo.plan()).files).toEqual(usual("1.3.0", "1.3.0"));
});

test("a file that is named is bumped after a hotfix whose bump never came to this branch", async () => {
  const repo = history((version) => ({ "info.py": `VERSION = "${version}"\n` }));
  repo.git("switch", "-qc", "hotfix");
  repo.git("tag", "v1.2.1", repo.commit("Release 1.2.1", { "info.py": 'VERSION = "1.2.1"\n' }));
  repo.git("switch", "-q", "main");
  const { files, warnings } = await repo.plan({ previous: "1.2.1", settings: { files: ["info.py"] } });
  expect([files, warnings]).toEqual([{ "info.py": 'VERSION = "1.3.0"\n' }, []]);
});

test("a line that only two releases show, and that nothing calls a version, is pointed out and left", async () => {
  const repo = history((version) => ({ Makefile: `TAG ?= ${version}\n` }), {
    versions: ["1.1.0", "1.2.0"],
    early: true,
  });
  expect(await repo.plan()).toMatchObject({
    files: {},
    warnings: [expect.stringContaining("by chance: TAG ?= 1.2.0")],
  });
});

test.each(["gems.locked", "go.sum", "Package.resolved", "fuzz/Cargo.lock"])(
  "another package's version in %s stays, though the file is named",
  async (path) => {
    const repo = history(() => ({ [path]: 'other 1.2.0\nversion = "1.2.0"\n' }), { versions: ["1.2.0"] });
    const { files, warnings } = await repo.plan({ settings: { files: [path] } });
    expect([files, warnings]).toEqual([{}, [expect.stringContaining(`${path} is in version.files`)]]);
  },
);

test("a project's fourth number stays, though its tags have three", async () => {
  const project = (version) => ({
    "A.csproj": `<Project><PropertyGroup><Version>${version}.0</Version></PropertyGroup></Project>\n`,
  });
  expect((await history(project, { versions: ["1.2.0"] }).plan()).files).toEqual(project("1.3.0"));
});

test("a Go requirement that happened to keep step is left, unless it is the package itself", async () => {
  const modules = (version) => ({
    "go.mod": `require golang.org/x/sync v${version}\n`,
    "go.sum": `example.com/app v${version} h1:abc=\n`,
    "example/go.mod": `require example.com/app v${version}\n`,
  });
  expect((await history(modules).plan()).files).toEqual({ "example/go.mod": modules("1.3.0")["example/go.mod"] });
});

test("Spring's snapshot becomes its release", async () => {
  const properties = (version) => ({ "gradle.properties": `version=${version}\n` });
  const repo = history(properties, { versions: ["1.2.0.RELEASE"] });
  repo.commit("Next development version", properties("1.2.1.BUILD-SNAPSHOT"));
  const { files, next } = await repo.plan({ version: "1.2.1.RELEASE" });
  expect(files).toEqual(properties("1.2.1.RELEASE"));
  expect((await next()).version).toBe("1.2.2.BUILD-SNAPSHOT");
});

describe("a build number", () => {
  const app = (version, build) => ({
    "pubspec.yaml": `version: ${version}+${build}\n`,
    "build.gradle": `versionCode ${build}\nminSdk ${build < 9 ? build : 8}\n`,
    "Info.plist": `<key>CFBundleVersion</key>\n<string>${build}</string>\n`,
  });
  const numbered = (builds, options) => history((version) => app(version, builds[VERSIONS.indexOf(version)]), options);

  test("goes up by one, unlike a number of another name", async () => {
    expect(await numbered([6, 7, 8]).plan()).toMatchObject({ files: app("1.3.0", 9), warnings: [] });
  });

  test("counts the commits", async () => {
    const repo = numbered([2, 4, 6], { early: true });
    for (const subject of ["One", "Two"]) repo.commit(subject);
    expect((await repo.plan()).files["pubspec.yaml"]).toBe("version: 1.3.0+9\n");
  });

  test("is left with a warning when it follows no rule, and without one when it was raised already", async () => {
    const repo = numbered([20, 31, 57]);
    repo.commit("Raise", { "Info.plist": app("1.2.0", 60)["Info.plist"] });
    const { files, warnings } = await repo.plan();
    expect(files).toEqual({ "pubspec.yaml": "version: 1.3.0+57\n" });
    expect(warnings).toEqual([
      expect.stringContaining("v1.2.0 raised a number in build.gradle to 57"),
      expect.stringContaining("v1.2.0 raised a number in pubspec.yaml to 57"),
    ]);
  });
});

test("a patch raises libtool's revision, and a minor release asks for a decision", async () => {
  const flags = (info) => ({ "Makefile.am": `LDFLAGS = -version-info ${info}\n` });
  const repo = history((version) => flags(`${version[2]}:0:1`));
  expect(await repo.plan({ version: "1.2.1" })).toMatchObject({ files: flags("2:1:1"), warnings: [] });
  const { files, warnings } = await repo.plan();
  expect([files, warnings]).toEqual([{}, [expect.stringContaining("Makefile.am to 2:0:1")]]);
});

describe("the commit after the release", () => {
  const pom = (version, tag) => ({
    "pom.xml": `<project>\n<version>${version}</version>\n<scm>\n<tag>${tag}</tag>\n</scm>\n</project>\n`,
  });
  const released = (version) => ({ ...pom(version, `v${version}`), "README.md": `app:${version}\n` });

  test("reopens development as the last one did", async () => {
    const repo = history(released);
    repo.commit("Start 1.2.1-SNAPSHOT after 1.2.0 (#7)", pom("1.2.1-SNAPSHOT", "HEAD"));
    const { files, next } = await repo.plan();
    expect(files).toEqual(released("1.3.0"));
    const { edits, ...commit } = await next();
    expect(commit).toMatchObject({ version: "1.3.1-SNAPSHOT", message: "Start 1.3.1-SNAPSHOT after 1.3.0" });
    expect(edits.map((edit) => String(applyEdit(Buffer.from(files[edit.path]), edit)))).toEqual([
      pom("1.3.1-SNAPSHOT", "HEAD")["pom.xml"],
    ]);
  });

  test("keeps to a minor version that is still to come, and is absent where there was none", async () => {
    const module = (version) => ({ "app/__init__.py": `__version__ = "${version}"\n` });
    const repo = history(module);
    expect(await (await repo.plan()).next()).toBeNull();
    repo.commit("Back to development", module("1.3.0.dev0"));
    expect((await (await repo.plan()).next()).version).toBe("1.4.0.dev0");
    expect((await (await repo.plan({ version: "1.2.1" })).next()).version).toBe("1.3.0.dev0");
  });
});

test("a switch beside the version is set as at each release", async () => {
  const header = (version, on) => ({ "version.h": `#define VERSION "${version}"\n#define IS_RELEASE ${on}\n` });
  const repo = history((version) => header(version, 1), { versions: ["1.1.0"] });
  repo.commit("Work", header("1.1.0", 0));
  repo.commit("Release", header("1.2.0", 1));
  repo.tag("v1.2.0");
  repo.commit("Work", header("1.2.0", 0));
  expect((await repo.plan({ previous: "1.2.0" })).files).toEqual(header("1.3.0", 1));
});
