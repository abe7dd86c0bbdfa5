import { allowsTool, coversServer } from "../../catalog/rules.ts";
import type { Caller } from "../access/caller.ts";
import { ifInForce } from "../access/in-force.ts";
import { callerWithKeyHash } from "../access/keys.ts";
import { askObjectWithRetry } from "../ask-object.ts";
import type { Confirmation } from "../confirmations/confirmation.ts";
import type { ConfirmationState, Proposal } from "../confirmations/state.ts";
import { sha256 } from "../digest.ts";
import type { Env } from "../env.ts";
import { Refusal } from "../http/refusal.ts";
import { readOwnForm } from "../pages/form.ts";
import { showingRefusals } from "../pages/page.tsx";
import { isRandomId } from "../random-id.ts";
import { type Approval, answerApprovalPage, answerKeyPage } from "./approval-page.tsx";

type AskLink = <T>(ask: (confirmation: DurableObjectStub<Confirmation>) => Promise<T>) => Promise<T>;

const unknownLink = () =>
  new Refusal(404, "This link has expired, or is not complete. Ask for the call to be made again.");

/** The link asks for a key, the key shows the call, and a decision takes the key or the page's pass. */
export function approve(token: string, request: Request, env: Env): Promise<Response> {
  const askLink: AskLink = async (ask) => {
    const answer = await askObjectWithRetry(() => ask(env.CONFIRMATIONS.getByName(token)));
    if (answer === undefined)
      throw new Refusal(503, "Confirmations could not be reached. Try again shortly.");
    return answer;
  };
  return showingRefusals("Nothing was decided", async () => {
    const form = request.method === "POST" ? await readOwnForm(request) : undefined;
    if (!isRandomId(token)) throw unknownLink();
    const approval = approvalIn(await askLink<ConfirmationState | null>((link) => link.state()));
    if (!form) return answerKeyPage(approval);

    const decision = form.get("decision");
    if (decision !== null && decision !== "approve" && decision !== "decline")
      throw new Refusal(400, `The decision must be "approve" or "decline".`);
    const keyHash = await keyHashIn(form, askLink);
    const approver = keyHash && (await ifInForce(await callerWithKeyHash(keyHash, env), env));
    if (!approver || !mayDecide(approver, approval.proposal))
      return answerKeyPage(approval, {
        status: 403,
        text: "That is not the key of an approver for this call.",
      });

    if (decision) return decide(approval, decision, approver, askLink);
    if (approval.status !== "waiting") return answerApprovalPage(approval);
    return answerApprovalPage(approval, { pass: await askLink((link) => link.issuePass(keyHash)) });
  });
}

async function keyHashIn(form: URLSearchParams, askLink: AskLink): Promise<string | null> {
  const key = form.get("key")?.trim();
  if (key) return sha256(key);
  const pass = form.get("pass") ?? "";
  return isRandomId(pass) ? askLink((link) => link.keyHashOf(pass)) : null;
}

async function decide(
  approval: Approval,
  decision: string,
  { name }: Caller,
  askLink: AskLink,
): Promise<Response> {
  const isApproved = decision === "approve";
  const decided = approvalIn(
    await askLink<ConfirmationState | null>((link) => link.decide(isApproved, name)),
  );
  if (decided.decidedBy !== name || isApproved === (decided.status === "declined")) {
    const problem = { status: 409, text: "This was already decided, and the first decision stands." };
    return answerApprovalPage(decided, { problem });
  }
  const { server, tool, caller } = decided.proposal;
  if (approval.status === "waiting")
    console.log(JSON.stringify({ event: `${decision}d`, server, tool, caller, approver: name }));
  return answerApprovalPage(decided);
}

function approvalIn(state: ConfirmationState | null): Approval {
  if (!state?.proposal) throw unknownLink();
  return { ...state, proposal: state.proposal };
}

/** An approver's rules say which calls it may decide. */
function mayDecide({ id, rules }: Caller, { server, tool, callerId }: Proposal): boolean {
  if (id === callerId) return true;
  return (
    Boolean(rules.approver) &&
    coversServer(rules, server) &&
    allowsTool({ ...rules, approver: false }, tool, false)
  );
}
