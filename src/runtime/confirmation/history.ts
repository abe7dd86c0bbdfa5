import type { Call } from "../core/call.ts";
import { askConfirmation } from "./ask.ts";
import { bindingOf, callIdOf } from "./binding.ts";
import type { History } from "./state.ts";
import { Token } from "./token.ts";

/** What came of asking a person about this call, within the last hour. */
export interface PromptStatus {
  declined?: boolean;
  /** This client was given the question, and never replied. */
  unanswered?: boolean;
  /** A link that was offered for it, and can still lead to the call. */
  approval?: { token: Token; isApproved: boolean };
}

const objectOf = async (call: Call) => `call:${await callIdOf(call)}`;

export async function promptStatusOf(call: Call): Promise<PromptStatus> {
  const history = await askConfirmation<History>(call, await objectOf(call), (object) => object.history());
  const token = history.approval ? new Token(call, history.approval) : undefined;
  const state = await token?.state();
  const isOpen =
    (state?.status === "waiting" || state?.status === "ready") &&
    state.binding === (await bindingOf(call, "approval"));
  return {
    declined: history.declined || state?.status === "declined",
    unanswered: history.unansweredAt === call.request.url,
    approval: token && isOpen ? { token, isApproved: state.status === "ready" } : undefined,
  };
}

export async function remember(call: Call, change: History): Promise<void> {
  await askConfirmation(call, await objectOf(call), (object) => object.remember(change));
}

/** A person's yes settles whatever went before. */
export const forget = (call: Call): Promise<void> =>
  remember(call, { declined: false, unansweredAt: undefined, approval: undefined });
