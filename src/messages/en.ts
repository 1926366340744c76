// What Slipway says, in English. Ids and their arguments are stored, so never reuse an id. The words may change freely.
// A `reply.` message is Markdown, and escapes what it is given. Every other one is plain text.

import { AFTER } from "./after.ts";
import { ANSWERS } from "./answers.ts";
import { API } from "./api.ts";
import { CARD } from "./card.ts";
import { FILES } from "./files.ts";
import { HISTORY } from "./history.ts";
import { NOTICES } from "./notices.ts";
import { POLICY } from "./policy.ts";
import { PROPOSAL } from "./proposal.ts";
import { PUBLISHING } from "./publishing.ts";
import { READING } from "./reading.ts";
import { REPLIES } from "./replies.ts";
import { TESTS } from "./tests.ts";
import { UPKEEP } from "./upkeep.ts";

export const EN = {
  // V8 then keeps a hash table from the start. Without it, each message that is added copies all the earlier ones.
  __proto__: null,
  ...AFTER,
  ...ANSWERS,
  ...API,
  ...CARD,
  ...FILES,
  ...HISTORY,
  ...NOTICES,
  ...POLICY,
  ...PROPOSAL,
  ...PUBLISHING,
  ...READING,
  ...REPLIES,
  ...TESTS,
  ...UPKEEP,
};

export type MessageId = Exclude<keyof typeof EN, "__proto__">;

/** Another language's messages, which take the same arguments. */
export type Messages = { [Id in MessageId]?: (...args: Parameters<(typeof EN)[Id]>) => string };
