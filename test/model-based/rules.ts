// What must hold, whatever people do. Each message starts with the name of its rule.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import semver from "semver";
import { FIRST_TAG } from "./remote.ts";
import { type Consent, cardIn, changedBetween, pullInto, type Scene, type Thread } from "./scene.ts";

const published = ({ remote }: Scene) => remote.hosted.releases.filter(({ draft }) => !draft);

/** After each turn of the worker, so that what it wrote is judged by how things stood at that moment. */
export function checkWrites(scene: Scene, pushed: boolean): void {
  const { remote, known, foreign, reached } = scene;
  if (pushed) checkCommitsKept(scene);
  for (const [tag, commit] of known.tags) assert.equal(remote.tags.get(tag), commit, `once: ${tag} was moved`);
  for (const tag of remote.tags.keys()) if (!known.tags.has(tag) && !foreign.has(tag)) checkTag(scene, tag);
  known.tags = remote.tags;

  const tags = remote.hosted.releases.map(({ tag_name }) => tag_name);
  assert.equal(new Set(tags).size, tags.length, `once: there are releases for ${tags}`);
  for (const { tag_name: tag, body } of published(scene)) {
    if (known.notes.get(tag) === body) continue;
    const { override } = consentFor(scene, tag, body);
    const highest = [...remote.tags.keys()].every((other) => semver.lte(other, tag));
    if (highest && !known.notes.has(tag)) known.latest = tag;
    known.notes.set(tag, body);
    reached.add("published");
    if (override) reached.add("published by override");
    if (!highest) reached.add("published, but not as Latest");
    if (foreign.has(tag)) reached.add("published for a foreign tag");
    if (body.includes("Said ")) reached.add("published with edited notes");
  }
  assert.equal(remote.hosted.latest, known.latest, `latest: it is ${remote.hosted.latest}, not ${known.latest}`);
}

function checkTag(scene: Scene, tag: string): void {
  const { git, read } = scene.remote;
  consentFor(scene, tag);
  const contained = git("tag", "--merged", tag).split("\n");
  const higher = contained.find((other) => semver.gt(other, tag));
  assert.ok(!higher, `order: ${tag} was tagged on top of ${higher}`);

  const { version } = JSON.parse(read(tag, "package.json"));
  // A foreign tag bumps nothing, and Slipway leaves alone a manifest that the last release did.
  if (!contained.some((other) => scene.foreign.has(other)))
    assert.equal(`v${version}`, tag, `version: the manifest of ${tag} says ${version}`);
  const lines = read(tag, "CHANGELOG.md").split("\n");
  const heading = lines.find((line) => line.startsWith("## "));
  // A person may ask for a release of no changes, which gets no section.
  const isEmpty = (): boolean =>
    !git("rev-list", tag, "--not", ...contained.filter((other) => other !== tag), "--", "src");
  assert.ok(
    heading.includes(tag.slice(1)) || isAbandoned(scene, tag) || isEmpty(),
    `version: the changelog of ${tag} starts with "${heading}"`,
  );
  const twice = lines.find((line, index) => /^(- |## )/.test(line) && lines.indexOf(line) < index);
  assert.ok(!twice, `once: the changelog of ${tag} says "${twice}" twice`);
}

/** A changelog that two foreign releases have passed by is left alone, with a warning. */
function isAbandoned({ remote, foreign }: Scene, tag: string): boolean {
  const contained = remote.git("tag", "--merged", tag).split("\n");
  return contained.filter((other) => foreign.has(other)).length >= 2;
}

/** The approval that allows this tag, with these notes if it has a release. */
function consentFor({ remote, consents }: Scene, tag: string, notes?: string): Consent {
  let left = consents;
  const keep = (allows: (given: Consent) => boolean, problem: string): void => {
    left = left.filter(allows);
    assert.ok(left.length > 0, problem);
  };
  const filesSince = (tested: string): Record<string, string> =>
    Object.fromEntries(changedBetween(remote, tested, tag).map((path) => [path, remote.read(tag, path)]));

  keep((given) => given.tag === tag, `approved: nobody approved ${tag}`);
  if (notes) keep((given) => given.notes.trim() === notes.trim(), `approved: nobody approved the words of ${tag}`);
  const trees = new Map([...new Set(left.map(({ tested }) => tested))].map((tested) => [tested, filesSince(tested)]));
  keep(({ tested, files }) => isDeepStrictEqual(trees.get(tested), files), `approved: nobody approved ${tag}'s tree`);
  keep(({ cancelled }) => !cancelled, `cancelled: ${tag} was published all the same`);
  keep(({ tested, override }) => override || !remote.isRed(tested), `evidence: ${tag} was published on a red check`);
  return left.at(-1);
}

function checkCommitsKept({ remote, committed }: Scene): void {
  if (committed.length === 0) return;
  // The first heading is in every tree, so that git finds something.
  const found = remote.git("grep", "-hoE", "kept[0-9]+x|# Changelog", ...remote.branches.values());
  const lost = committed.filter((word) => !found.includes(word));
  assert.deepEqual(lost, [], `kept: no branch holds ${lost} any more`);
}

/** Whenever the worker has nothing left to do. */
export function checkCards(scene: Scene): void {
  const cards = [...scene.threads.values()].flatMap(({ cards }) => cards);
  for (const tag of new Set([...scene.remote.tags.keys(), ...scene.known.notes.keys()])) {
    if (tag === FIRST_TAG || (scene.foreign.has(tag) && !scene.known.notes.has(tag))) continue;
    const told = cards.some(({ says, proposal }) => says === "published" && proposal.documents[0].tag === tag);
    assert.ok(told, `card: none says that ${tag} is published`);
  }
  for (const thread of scene.threads.values()) checkCard(scene, thread);
}

function checkCard(scene: Scene, thread: Thread): void {
  const { remote, known, foreign, late, lostAny } = scene;
  const { says, proposal, text, sentElsewhere } = cardIn(thread);
  const claim = `card: that of ${thread.name} says "${says}", but`;
  assert.ok(!["preparing", "publishing"].includes(says), `${claim} nothing is at work`);
  if (!proposal) return;
  const [{ tag, notes, changelog }] = proposal.documents;

  if (says === "published") {
    assert.ok(known.notes.has(tag), `${claim} ${tag} has no release`);
    // A foreign tag has a card of its own, which may have given the release other notes since.
    if (foreign.has(tag)) return;
    assert.equal(known.notes.get(tag).trim(), notes.markdown.trim(), `${claim} the release has other notes`);
    const shown = !changelog || remote.read(tag, changelog.path).includes(changelog.section.trim());
    assert.ok(shown || isAbandoned(scene, tag), `${claim} the changelog of ${tag} has another section`);
  }
  const waits = says === "waiting for its pull request";
  if (waits && proposal.verdict === "blocked") assert.ok(text.includes("overriding"), `${claim} it is blocked`);

  const pull = pullInto(scene, thread.name);
  if (!pull || lostAny || late.length > 0) return;
  if (waits) assert.ok(pull.state === "open" || pull.merged, `${claim} #${pull.number} is closed`);
  if (says === "cancelled" && !thread.calledOff && !sentElsewhere)
    assert.ok(pull.state === "closed" && !pull.merged, `${claim} #${pull.number} is open or merged`);
}
