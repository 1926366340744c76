import type { Button } from "@slack/web-api";
import type { Said, Speak } from "../base/said.ts";
import { say } from "../messages/say.ts";
import type { Offer } from "../record/publishing.ts";
import type { State } from "../record/states.ts";
import { offersOf, type RunView } from "../record/view.ts";
import { majorOffer } from "../views/api.ts";
import { type Action, button, type Target } from "./blocks.ts";

/** What people can decide about a run now. */
export function buttonsFor(run: string, view: RunView, speak: Speak, frozen: boolean): Button[] {
  const { state, proposal, approval, publication } = view;
  const make = (action: Action, label: Said, more?: Partial<Target>, style?: Button["style"]): Button =>
    button(action, speak(label), { run, revision: proposal?.revision ?? 0, ...more }, style);
  const plain = (action: "edit" | "refresh" | "retry" | "cancel"): Button => make(action, say(`button.${action}`));
  const [edit, refresh, retry, cancel] = [plain("edit"), plain("refresh"), plain("retry"), plain("cancel")];

  const approve =
    proposal?.verdict === "ready"
      ? make("approve", say("button.approve"), {}, "primary")
      : make("approve", say("button.approve_anyway"), { override: true }, "danger");
  // Without webhooks, nothing else tells Slipway of the merge.
  const release = make("approve", say("button.merged"));
  const thaw = frozen ? [make("despite-freeze", say("button.despite_freeze"), { despiteFreeze: true }, "danger")] : [];
  const tag = proposal && majorOffer(proposal.release);
  const major = tag ? [make("major", say("button.major", { tag }), { tag })] : [];
  const route = publication?.offer;
  const reroute = route ? [make("reroute", say(`button.${route}`), { route })] : [];
  const buttons: Partial<Record<State, Button[]>> = {
    preparing: [cancel],
    waiting_for_checks: [cancel],
    proposed: [approve, ...thaw, ...major, edit, refresh, cancel],
    awaiting_merge: [approval ? release : approve, ...thaw, ...major, edit, refresh, cancel],
    stalled: [...reroute, ...thaw, retry, publication?.tagPushed ? edit : refresh, cancel],
    nothing_to_release: [refresh],
    failed: publication?.pr ? [retry, cancel] : [retry],
    cancelled: [retry],
  };
  if (state === "published") return offerButtons(run, view, offersOf(view), speak);
  // A withdrawal has no notes to edit, and does not go stale.
  return (buttons[state] ?? []).filter((each) => !proposal?.withdrawal || (each !== edit && each !== refresh));
}

export function offerButtons(run: string, { proposal, follow }: RunView, offers: Offer[], speak: Speak): Button[] {
  const labels: Record<Offer, Said> = {
    rerun: say(follow?.stage === "late" ? "button.watch" : "button.rerun"),
    announce: say("button.announce"),
    carry: say("button.carry", { branch: proposal?.after?.carry ?? "" }),
  };
  return offers.map((offer) => button(offer, speak(labels[offer]), { run, revision: proposal?.revision ?? 0 }));
}
