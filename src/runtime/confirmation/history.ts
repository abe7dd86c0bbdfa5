import { timeSince } from "../../formats/text/format.ts";
import type { Call } from "../core/call.ts";
import { askConfirmation } from "./ask.ts";
import { bindingOf, callIdOf } from "./binding.ts";
import type { Shown } from "./proposal.ts";
import type { Ending, History } from "./state.ts";
import { Token } from "./token.ts";

/** What came of asking about this call, within the last hour. */
export interface PromptStatus {
  declined?: boolean;
  /** This client was given the question, and never replied. */
  unanswered?: boolean;
  /** The latest link that was offered for it. It is "stale" once it cannot lead to this call. */
  link?: { token: Token; status: "waiting" | "approved" | "declined" | "stale"; decidedBy?: string };
  /** The token that last made this call. */
  madeWith?: string;
}

const ENDINGS: Record<Ending["result"], string> = {
  succeeded: "and succeeded",
  refused: "and the API refused it",
  failed: "and failed, perhaps after it had changed something",
  unknown: "and may have taken effect",
};

const objectOf = async (call: Call) => `call:${await callIdOf(call)}`;

export async function promptStatusOf(call: Call): Promise<PromptStatus> {
  const history = await askConfirmation<History & { link?: string }>(call, await objectOf(call), (object) =>
    object.history(),
  );
  const link = history.link ? await linkOf(call, new Token(call, history.link)) : undefined;
  return {
    declined: history.declined || link?.status === "declined",
    unanswered: history.unansweredAt === call.request.url,
    link,
    madeWith: history.madeWith,
  };
}

async function linkOf(call: Call, token: Token): Promise<PromptStatus["link"]> {
  const { status, binding, decidedBy } = (await token.state()) ?? {};
  const isBound = binding === (await bindingOf(call, "approval"));
  // A no outlasts a deploy. The same script, though, may have queued other calls.
  if (status === "declined" && (isBound || !call.batch)) return { token, status, decidedBy };
  if (!isBound || (status !== "waiting" && status !== "ready")) return { token, status: "stale" };
  return { token, status: status === "ready" ? "approved" : status };
}

export async function remember(call: Call, change: History): Promise<void> {
  await askConfirmation(call, await objectOf(call), (object) => object.remember(change));
}

/** One link for one call, however many ask at once. Approving each of two would make it twice. */
export async function linkFor(call: Call, { link }: PromptStatus, shown: Shown): Promise<Token> {
  if (link?.status === "waiting" || link?.status === "approved") return link.token;
  // Issued first, so that whoever finds it can read it. One that loses the race is known to nobody, and expires.
  const { id } = await Token.issue(call, "approval", shown);
  return new Token(call, (await replaceLink(call, link?.token, id)) ?? id);
}

/** A yes settles whatever went before, and no link is left that could make the call once more. */
export async function noteGoAhead(call: Call, { link }: PromptStatus, token: Token): Promise<void> {
  if (link && link.token.id !== token.id) await replaceLink(call, link.token, undefined);
  await remember(call, { declined: false, unansweredAt: undefined, madeWith: token.id });
}

async function replaceLink(call: Call, old: Token | undefined, id: string | undefined) {
  await old?.cancel();
  return askConfirmation<string | undefined>(call, await objectOf(call), async (object) =>
    object.replaceLink(old?.id, id),
  );
}

/** For whoever is asked about a call that has just been made. */
export async function repeatWarning(call: Call, { madeWith }: PromptStatus): Promise<string[]> {
  const { spentBy, ending } = (madeWith && (await new Token(call, madeWith).state())) || {};
  if (!spentBy?.at) return [];
  return [
    `The same call was made ${timeSince(spentBy.at)} earlier, ${ENDINGS[ending?.result ?? "unknown"]}. This would make it again.`,
  ];
}
