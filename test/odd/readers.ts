// Every reader of outside text, with the places in its input where odd text can stand.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readable } from "../../agents/evidence/dossier.ts";
import { unfounded } from "../../agents/evidence/weighty.ts";
import { withoutCredits, withoutReferences } from "../../agents/writing/references.ts";
import { escapeMarkdown, shortenMarkdown } from "../../src/base/markdown.ts";
import { readOutline } from "../../src/files/changelog/outline.ts";
import { readFor } from "../../src/files/changelog/reading.ts";
import { toRst } from "../../src/files/changelog/rst.ts";
import { spliceRelease } from "../../src/files/changelog/splice.ts";
import { inPlainText, passagesIn } from "../../src/files/changelog/written.ts";
import { learnForm, writeEntry } from "../../src/files/fragments/entry.ts";
import { PLAIN } from "../../src/files/fragments/references.ts";
import { linesIn } from "../../src/files/versions/learn/follow.ts";
import { declaresVersion, wordsOf } from "../../src/files/versions/learn/owner.ts";
import { slotsIn } from "../../src/files/versions/learn/slots.ts";
import { mentionsOf } from "../../src/files/versions/named.ts";
import { guessCommand, parseCommand } from "../../src/flows/talk/parse.ts";
import { authorsOf, peopleAmong } from "../../src/history/authors.ts";
import { classify } from "../../src/history/classify.ts";
import { groupCommits } from "../../src/history/group.ts";
import { readMessage as parseMessage } from "../../src/history/message.ts";
import { partsOf } from "../../src/history/news/parts.ts";
import { readFragment } from "../../src/history/news/read.ts";
import { findCancelled } from "../../src/history/reverts.ts";
import { parseVersion } from "../../src/history/version.ts";
import { versionInPython } from "../../src/packages/kinds/lines.ts";
import { readManifest } from "../../src/packages/manifest.ts";
import { declaredIn } from "../../src/packages/stated.ts";
import { readReport } from "../../src/testing/reports/read.ts";
import { releaseOf } from "../files/release.ts";
import { FIX } from "../files/write.ts";

function readMessage(message) {
  const commit = { sha: "a".repeat(40), parents: [], name: "A", email: "", paths: [], ...parseMessage(message) };
  const [group] = groupCommits([commit], commit.sha, new Map());
  authorsOf(group, peopleAmong([commit]), null);
  findCancelled([group], new Map());
  const { title } = classify({
    title: group.title,
    body: message,
    messages: [commit],
    labels: [],
    paths: [],
    author: null,
  });
  readable(message, title);
  unfounded({ text: "Twice as fast, with no XSS", changes: [], section: "security" }, message, message);
  return toRst(escapeMarkdown(withoutCredits(withoutReferences(title))));
}

async function readChangelog(text, path) {
  const [bytes, release] = [Buffer.from(text), releaseOf()];
  const reading = await readFor(release, bytes, await readOutline(path, bytes), async () => null);
  await inPlainText(passagesIn(reading.written));
  return spliceRelease(reading, release, FIX, "2026-03-04");
}

async function readNews(source, path) {
  const { text } = (await readFragment(
    { path, bytes: Buffer.from(source) },
    path.endsWith(".yaml") ? { tool: "changie" } : null,
  )) ?? { text: "" };
  partsOf(text);
  await inPlainText([{ text, kind: null, changes: [] }]);
  const form = learnForm([`- ${text}`], { before: "", after: "", spellings: PLAIN, width: 80 });
  return writeEntry(text, { issue: ["1"] }, form, "- ");
}

function readVersionFile(text, path) {
  versionInPython(text);
  declaredIn(path, text);
  declaresVersion(path, text);
  for (const line of linesIn(text)) {
    wordsOf(line.text);
    slotsIn(path, line.text, parseVersion("1.2.0"));
  }
  return mentionsOf("1.2.0", path, text);
}

function readReportText(text, name, dir) {
  writeFileSync(join(dir, name), text);
  return readReport(join(dir, name), { exitCode: 1 });
}

const HERE = "§";
const OLD = "## 1.2.0 - 2026-01-02\n\n- Old\n";

/** Each frame is a file's name and its text, in which `§` marks the place. */
export const READERS = {
  "titles and messages": {
    read: readMessage,
    frames: [
      "feat: a§",
      'Revert "§"',
      "Merge pull request #1 from a/b\n\n§",
      "Fix\n\nBREAKING CHANGE: §",
      "Fix\n\n> [!NOTE]\n> - [x] §",
    ],
  },
  commands: {
    read: (text) => parseCommand(text, ["acme/widgets"]) ?? guessCommand(text, ["acme/widgets"]),
    frames: ["§", "prepare §", "approve 1 §", "drop §", "remember§", "memory §"],
  },
  markdown: {
    read: (text) => [
      toRst(escapeMarkdown(withoutCredits(withoutReferences(text)))),
      shortenMarkdown(text, text.length - 1, "…"),
    ],
    frames: ["a§"],
  },
  changelogs: {
    read: readChangelog,
    frames: [
      ["CHANGELOG.md", `# Changelog\n\n§\n\n${OLD}`],
      ["CHANGELOG.md", `## Unreleased\n\n- a§\n\n${OLD}`],
      ["CHANGELOG.md", "## 1.2.0 §\n\n### Fixed\n\n- Old\n"],
      ["CHANGELOG.md", "## [1.2.0]\n\n§\n\n[1.2.0]: https://a.example/§\n"],
      ["NEWS.rst", "Unreleased\n----------\n\n§\n\n1.2.0\n-----\n\n- Old\n"],
      ["NEWS", "== §\n\n1.2.0 2026-01-02\n  * Old\n"],
    ],
  },
  fragments: {
    read: readNews,
    frames: [
      ["1.bugfix.md", "a§"],
      ["1.bugfix.rst", ".. a\n§"],
      ["a.yaml", "kind: Fixed\nbody: §"],
    ],
  },
  manifests: {
    read: (text, path) => readManifest(path, text),
    frames: [
      ["package.json", '{"version": "1.2.0", "a": §}'],
      ["Cargo.toml", '[package]\nversion = "1.2.0"\n§'],
      ["pyproject.toml", "[project]\ndependencies = ['''a§''']\na = §"],
      ["pom.xml", "<project><version>§</version></project>"],
      ["Chart.yaml", "version: 1.2.0\n§"],
      ["setup.cfg", "[metadata]\n§"],
      ["gradle.properties", "version§"],
      ["go.mod", "require (\n§"],
      ["requirements.txt", "a>§"],
    ],
  },
  "version files": { read: readVersionFile, frames: [["about.py", "version§ 1.2.0"]] },
  "test reports": {
    read: readReportText,
    frames: [
      ["any", "§"],
      ["junit", '<testsuite><testcase name="a"><failure><![CDATA[a§]]></failure></testcase>§</testsuite>'],
      ["tap", "TAP version 13\nnot ok 1 §\n  ---\n  error: §\n  ...\n1..1\n"],
      ["json", '{"numTotalTests": 1, "testResults": [§]}'],
      ["go", '{"Action":"run","Package":"a","Test":"A"}\n§'],
      ["cargo", "running 1 test\ntest §\n     Running §\n"],
    ],
  },
};

/** Reads `odd` in one frame. `dir` is for the readers that take a file. */
export async function readIn({ read }, frame, odd, dir) {
  const [name, text] = Array.isArray(frame) ? frame : ["", frame];
  return read(text.split(HERE).join(odd), name, dir);
}
