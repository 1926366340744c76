// What people can do. Each move says when it is possible, does it, and tells the model.

import { applyPatch } from "diff";
import semver from "semver";
import type { Action } from "../../src/slack/blocks.ts";
import { APPROVER, WRITER } from "./remote.ts";
import { type Consent, cardIn, changedBetween, pullInto, type Scene, type Thread } from "./scene.ts";
import type { Card } from "./stage.ts";

/** `on` is a branch, or a tag that someone pushed. Gives what to do, or nothing if the move is not possible now. */
type Move = (scene: Scene, on: string) => (() => unknown) | false | null | undefined;

const RELEASE_FILES = ["CHANGELOG.md", "package.json"];
const [NOTES_START, NOTES_END] = [/<!-- slipway:notes .*-->/, "<!-- slipway:end -->"];

const onBranch =
  (move: Move): Move =>
  (scene, on) =>
    scene.remote.branches.has(on) && move(scene, on);

const say = (text: (on: string) => string): Move =>
  onBranch(({ stage, threads }, on) => async () => {
    const thread = threads.get(on) ?? { name: on, cards: [] };
    threads.set(on, Object.assign(thread, { run: await stage.mention(on, text(on)), calledOff: false }));
  });

/** A button on the card, which is out of date while inputs are queued. */
const press =
  (action: Action, act: (scene: Scene, thread: Thread, card: Card) => Promise<void>, find = cardIn): Move =>
  (scene, on) => {
    const thread = scene.threads.get(on);
    const card = find(thread);
    return card?.buttons[action] && (() => act(scene, thread, card));
  };

const askAgain = (action: Action): Move =>
  press(action, ({ stage }, thread, { buttons }) => {
    thread.calledOff = false;
    return stage.click(action, buttons[action]);
  });

function consent({ consents }: Scene, thread: Thread, to: Omit<Consent, "thread" | "cancelled">): void {
  consents.push({ ...to, thread, cancelled: thread.calledOff });
}

function consentToCard(scene: Scene, thread: Thread, { proposal }: Card, override: boolean): void {
  const { release, documents, edits } = proposal;
  const tested = release.commit;
  const files = Object.fromEntries(
    edits.map(({ path, diff }) => [path, applyPatch(scene.remote.read(tested, path), diff)]),
  );
  consent(scene, thread, { tag: documents[0].tag, notes: documents[0].notes.markdown, tested, files, override });
}

function approve(scene: Scene, thread: Thread, card: Card): Promise<void> {
  const target = card.buttons.approve;
  consentToCard(scene, thread, card, target.override === true);
  return scene.stage.click("approve", target, target.override && { reason: { text: { value: "It is urgent." } } });
}

const olderCard = (thread: Thread | undefined): Card | undefined =>
  thread?.cards.findLast(({ buttons }) => buttons.approve?.revision < cardIn(thread).proposal?.revision);

function cancel({ stage, consents }: Scene, thread: Thread, { buttons }: Card): Promise<void> {
  thread.calledOff = true;
  for (const given of consents) if (given.thread === thread) given.cancelled = true;
  return stage.click("cancel", buttons.cancel);
}

function editNotes({ stage, next }: Scene, thread: Thread, { buttons, proposal }: Card): Promise<void> {
  thread.calledOff = false;
  const value = `${proposal.documents[0].notes.markdown}\nSaid in Slack, ${next()}.`;
  return stage.click("edit", buttons.edit, { "0:0": { text: { value } } });
}

/** Commits something that holds a word of its own, by which the model finds it again. */
function commit(scene: Scene, branch: string, type: string, files: (word: string) => Record<string, string>): void {
  const number = scene.next();
  scene.committed.push(`kept${number}x`);
  scene.remote.commit(branch, `${type}: handle case ${number}`, files(`kept${number}x`));
}

const code = (word: string): Record<string, string> => ({ [`src/${word}.js`]: `// ${word}\n` });

const push = (scene: Scene, on: string): void => commit(scene, on, on === "main" ? "feat" : "fix", code);

const withPull =
  (state: "open" | "closed" | "merged", act: (scene: Scene, pull, thread: Thread) => unknown): Move =>
  (scene, on) => {
    const pull = pullInto(scene, on);
    return pull && (pull.merged ? "merged" : pull.state) === state && (() => act(scene, pull, scene.threads.get(on)));
  };

const describe = ({ remote, next }: Scene, { number, body }): Promise<void> =>
  remote.hosted.editPull(number, body.replace(NOTES_END, `\nSaid on GitHub, ${next()}.\n${NOTES_END}`), WRITER);

function editChangelog(scene: Scene, { head }): void {
  const text = scene.remote.read(head.ref, "CHANGELOG.md");
  commit(scene, head.ref, "docs", (word) => ({ "CHANGELOG.md": text.replace("\n- ", `\n- Mention ${word}\n- `) }));
}

function redate({ remote, next }: Scene, { head }): void {
  const text = remote.read(head.ref, "CHANGELOG.md").replace(/\d{4}(?=-\d\d-\d\d)/, `${2100 + next()}`);
  remote.commit(head.ref, "docs: set the date", { "CHANGELOG.md": text });
}

function renumber({ remote }: Scene, { head }): void {
  const { version } = JSON.parse(remote.read(head.ref, "package.json"));
  const renumbered = (path: string): string =>
    remote.read(head.ref, path).replace(version, semver.inc(version, "major"));
  remote.commit(head.ref, "chore: renumber", Object.fromEntries(RELEASE_FILES.map((path) => [path, renumbered(path)])));
}

const merge = (login: string, method: string): Move =>
  withPull("open", async (scene, { number, title, head, base, body }, thread) => {
    const { remote } = scene;
    const tested = remote.git("merge-base", head.ref, base.ref);
    const merged = await remote.hosted.merge(number, login, method).catch((error) => {
      if (!error.stdout?.includes("CONFLICT")) throw error;
    });
    if (!merged) return scene.reached.add("a pull request with conflicts");
    remote.sync(login);
    const changed = changedBetween(remote, tested, merged);
    // Code that no check has seen is not approved by merging it.
    if (login !== APPROVER || changed.some((path) => !RELEASE_FILES.includes(path))) return;
    const files = Object.fromEntries(changed.map((path) => [path, remote.read(merged, path)]));
    // After a foreign tag the manifest is left alone, and only the title names the release.
    const tag = `v${files["package.json"] ? JSON.parse(files["package.json"]).version : title.match(/\d+\.\d+\.\d+/)}`;
    const notes = body.split(NOTES_START)[1].split(NOTES_END)[0];
    consent(scene, thread, { tag, notes, tested, files, override: false });
  });

/** GitHub reopens a pull request only if its branch was not rewritten, and has no other. */
const reopen: Move = (scene, on) => {
  const { hosted, branches } = scene.remote;
  const { head } = pullInto(scene, on) ?? {};
  const again = withPull("closed", (_, { number }, thread) => {
    thread.calledOff = false;
    return hosted.reopen(number, WRITER);
  });
  return head && branches.get(head.ref) === head.sha && again(scene, on);
};

const tagTip = (choose: (scene: Scene, on: string) => string | null | undefined): Move =>
  onBranch((scene, on) => {
    const { remote, foreign } = scene;
    const tag = choose(scene, on);
    if (!tag || remote.tags.has(tag)) return null;
    return () => {
      foreign.add(tag);
      remote.git("tag", tag, `refs/heads/${on}`);
      remote.sync(WRITER);
    };
  });

const rerunCheck =
  (conclusion: "success" | "failure"): Move =>
  ({ remote, threads }, on) => {
    const tested = cardIn(threads.get(on))?.proposal?.release.commit;
    return tested && remote.isRed(tested) === (conclusion === "success") && (() => remote.check(tested, conclusion));
  };

/** Each move, and how often it is chosen among those that are possible. */
export const MOVES = {
  prepare: [2, say((on) => `prepare from ${on}`)],
  "prepare a major": [1, (scene, on) => on === "main" && say(() => "prepare major from main")(scene, on)],
  "prepare a patch": [0, say((on) => `prepare patch from ${on}`)],
  push: [3, onBranch((scene, on) => () => push(scene, on))],
  "push with a red check": [
    1,
    onBranch((scene, on) => () => {
      push(scene, on);
      scene.remote.check(scene.remote.branches.get(on), "failure");
    }),
  ],
  approve: [10, press("approve", approve)],
  "approve an older card": [2, press("approve", approve, olderCard)],
  // This button goes on with the approval that stalled, and gives none of its own.
  "merge back": [10, press("reroute", ({ stage }, _, { buttons }) => stage.click("reroute", buttons.reroute))],
  "edit the notes": [2, press("edit", editNotes)],
  cancel: [3, press("cancel", cancel)],
  retry: [10, askAgain("retry")],
  refresh: [2, askAgain("refresh")],
  "edit the description": [3, withPull("open", describe)],
  "edit the merged description": [6, withPull("merged", describe)],
  "commit code to the pull request": [2, withPull("open", (scene, { head }) => commit(scene, head.ref, "fix", code))],
  "commit a changelog line": [2, withPull("open", editChangelog)],
  "commit another date": [1, withPull("open", redate)],
  "commit another version": [1, withPull("open", renumber)],
  merge: [5, merge(APPROVER, "squash")],
  "merge with a merge commit": [2, merge(APPROVER, "merge")],
  "merge as a writer": [3, merge(WRITER, "squash")],
  close: [3, withPull("open", ({ remote }, { number }) => remote.hosted.close(number, WRITER))],
  reopen: [12, reopen],
  "tag the proposed version": [1, tagTip(({ threads }, on) => cardIn(threads.get(on))?.proposal?.documents[0].tag)],
  "tag a higher version": [
    2,
    tagTip(({ remote }, on) => on === "main" && `v${semver.inc(semver.rsort([...remote.tags.keys()])[0], "major")}`),
  ],
  "turn the check red": [3, rerunCheck("failure")],
  "turn the check green": [3, rerunCheck("success")],
  "deliver late webhooks": [
    3,
    ({ remote, late }, on) => on === "main" && late.length > 0 && (() => remote.outbox.push(...late.splice(0))),
  ],
} satisfies Record<string, [weight: number, move: Move]>;

export type MoveName = keyof typeof MOVES;
