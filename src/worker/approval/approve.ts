import { allowsTool, coversServer } from "../../catalog/rules.ts";
import { callerWithKey } from "../access/authenticate.ts";
import type { Caller } from "../access/caller.ts";
import { askObject } from "../ask-object.ts";
import type { ConfirmationState, Proposal } from "../confirmations/confirmation.ts";
import type { Env } from "../env.ts";
import { Refusal } from "../http/refusal.ts";
import { readOwnForm } from "../pages/form.ts";
import { showingRefusals } from "../pages/page.tsx";
import { isRandomId } from "../random-id.ts";
import { type Approval, answerApprovalPage } from "./approval-page.tsx";

const unknownLink = () =>
  new Refusal(404, "This link has expired, or is not complete. Ask for the call to be made again.");

/** The link shows what its caller has already seen. Deciding takes an approver's key. */
export function approve(token: string, request: Request, env: Env): Promise<Response> {
  return showingRefusals("Nothing was decided", async () => {
    const form = request.method === "POST" ? await readOwnForm(request) : undefined;
    if (!isRandomId(token)) throw unknownLink();
    const confirmation = () => env.CONFIRMATIONS.getByName(token);
    const approval = await approvalFrom(() => confirmation().state());
    if (!form) return answerApprovalPage(approval);

    const decision = form.get("decision");
    if (decision !== "approve" && decision !== "decline")
      throw new Refusal(400, `The decision must be "approve" or "decline".`);
    const approver = await callerWithKey(form.get("key")?.trim() ?? "", env);
    if (!approver || !mayDecide(approver, approval.proposal))
      return answerApprovalPage(approval, {
        status: 403,
        text: "That is not the key of an approver for this call.",
      });

    const isApproved = decision === "approve";
    const decided = await approvalFrom(() => confirmation().decide(isApproved, approver.name));
    if (decided.decidedBy !== approver.name || isApproved === (decided.status === "declined"))
      return answerApprovalPage(decided, {
        status: 409,
        text: "This was already decided, and the first decision stands.",
      });
    const { server, tool, caller } = decided.proposal;
    if (approval.status === "waiting")
      console.log(JSON.stringify({ event: `${decision}d`, server, tool, caller, approver: approver.name }));
    return answerApprovalPage(decided);
  });
}

async function approvalFrom(ask: () => Promise<ConfirmationState | null>): Promise<Approval> {
  const state = await askObject(ask);
  if (state === undefined) throw new Refusal(503, "Confirmations could not be reached. Try again shortly.");
  if (!state?.proposal) throw unknownLink();
  return { ...state, proposal: state.proposal };
}

/** An approver's rules say which calls it may decide. */
function mayDecide({ rules }: Caller, { server, tool }: Proposal): boolean {
  return (
    Boolean(rules.approver) &&
    coversServer(rules, server) &&
    allowsTool({ ...rules, approver: false }, tool, false)
  );
}
